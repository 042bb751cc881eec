#include "api/sycl/usm.hpp"

#include <algorithm>

#include "api/sycl/queue.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "core/accelerator.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/host_faults.hpp"
#include "core/device_key.hpp"
#include "core/pointer_memory.hpp"
#include "core/shared_pages.hpp"

namespace weft::sycl {
namespace {

using namespace std::chrono_literals;
using Kind = core::Block::Kind;

/// A block that has been freed, and that commands in flight may still use.
class Lingering {
 public:
  explicit Lingering(std::shared_ptr<core::Block> block) : block_(std::move(block)) { ++count; }
  Lingering(const Lingering&) = delete;
  Lingering& operator=(const Lingering&) = delete;
  ~Lingering() {
    block_.reset();
    --count;
  }

  static bool are_all_gone() { return count == 0; }
  /// Their commands may be waiting for this very thread, so it gives up in time.
  static void await_all() {
    const core::Clock::time_point deadline = core::Clock::now() + 10s;
    while (!are_all_gone() && core::Clock::now() <= deadline) std::this_thread::sleep_for(200us);
  }

 private:
  static inline std::atomic<std::size_t> count = 0;

  std::shared_ptr<core::Block> block_;
};

struct UsmBlock final : core::Block {
  UsmBlock(Kind kind, void* start, std::size_t bytes, core::Device& device, Context& context,
           core::Allocation storage)
      : Block(kind, start, bytes, &device), context(&context), storage(std::move(storage)) {}

  const core::SharedPages* share() override;

  Ref<Context> context;
  core::Allocation storage;
  std::mutex sharing;
  std::optional<core::SharedPages> shared;
};

/// Nothing may write to the block while its pages are replaced. But a queue may be waiting for a
/// message that is sent only once this call has returned.
const core::SharedPages* UsmBlock::share() {
  if (kind != Kind::device || device->place() != core::host) return nullptr;
  const std::scoped_lock hold(sharing);
  if (shared) return &*shared;
  if (!runtime::wait_until(pending_work(), core::Clock::now() + 2s)) return nullptr;
  const core::DeviceKey key;
  return &shared.emplace(start, size);
}

/// Null if there is no room.
core::Allocation try_storage_for(Kind kind, core::Device& device, std::size_t bytes,
                                 std::size_t alignment) {
  try {
    const char* const call = kind == Kind::device   ? "sycl::malloc_device"
                             : kind == Kind::pinned ? "sycl::malloc_host"
                                                    : "sycl::malloc_shared";
    return core::allocate_for_pointers(kind, device, bytes, alignment, call);
  } catch (const Error& error) {
    if (error.cause() != Cause::out_of_memory) throw;
    log(LogLevel::warning, "{}", error.what());
    return {};
  }
}

void release(void* memory, const Context& context) {
  core::AddressTable& table = core::AddressTable::instance();
  auto block = std::dynamic_pointer_cast<UsmBlock>(table.find(memory));
  require(block != nullptr, errc::invalid,
          "cannot free {}: SYCL did not allocate it, or it has been freed already", memory);
  require(block->start == memory, errc::invalid,
          "cannot free {}: it is {} bytes into its allocation", memory,
          block->size - block->bytes_from(memory));
  require(block->context->devices.front()->platform.kind == context.devices.front()->platform.kind,
          errc::invalid, "cannot free {}: it belongs to a context of another platform", memory);
  require(table.remove(*block), errc::invalid, "another thread has freed the same memory");
  runtime::keep_until_done(pending_work(), std::make_shared<Lingering>(std::move(block)));
}

/// The memory counts as freed at once, even for commands that are still to use it.
void release_and_tell(void* memory, const Context& context) {
  try {
    release(memory, context);
  } catch (const Refusal& refusal) {
    check::report_bad_free(memory, "sycl::free", refusal.what());
    throw;
  }
  check::note_free(memory, "sycl::free");
  check::mark_freed(memory);
}

/// Other languages' memory belongs to every context that has its device.
std::shared_ptr<core::Block> find_in(const Context& context, const void* memory) {
  std::shared_ptr<core::Block> block = core::AddressTable::instance().find_allocation(memory);
  if (!block) return nullptr;
  if (const auto* const own = dynamic_cast<UsmBlock*>(block.get())) {
    return own->context.get() == &context ? block : nullptr;
  }
  return block->device == nullptr || context.has(Device::of(*block->device)) ? block : nullptr;
}

/// The GPU that would move `range`, if any.
core::Accelerator* mover_of(Device& device, std::span<const std::byte> range) {
  require_inside_allocation(reinterpret_cast<std::uintptr_t>(range.data()), range.size());
  const auto block = core::AddressTable::instance().find(range.data());
  return block && block->kind == Kind::managed && !range.empty() ? device.core.accelerator()
                                                                 : nullptr;
}

}  // namespace

void* allocate_usm(Kind kind, std::size_t bytes, std::size_t alignment, const Device& on,
                   Context& context) {
  context.require_member(on);
  core::Device& device = on.core;
  constexpr std::size_t beyond_any_memory = std::size_t{1} << 47;
  const std::size_t most = kind == Kind::device ? device.limits().memory_bytes : beyond_any_memory;
  if (bytes == 0 || bytes > most || alignment > core::huge_page_bytes) return nullptr;
  const bool may_gain_room = !Lingering::are_all_gone();
  core::Allocation storage = try_storage_for(kind, device, bytes, alignment);
  if (!storage && may_gain_room) {
    Lingering::await_all();
    storage = try_storage_for(kind, device, bytes, alignment);
  }
  if (!storage) return nullptr;
  void* const start = storage.get();
  core::AddressTable::instance().add(
      std::make_shared<UsmBlock>(kind, start, bytes, device, context, std::move(storage)));
  return start;
}

void free_usm(void* memory, const Context& context) {
  (check::is_on() ? release_and_tell : release)(memory, context);
}

void require_inside_allocation(std::uintptr_t start, std::size_t bytes) {
  const void* const address = reinterpret_cast<const void*>(start);
  if (check::is_on()) check::inspect_transfer(address, bytes, "range");
  const auto block = core::AddressTable::instance().find_allocation(address);
  if (block && bytes > block->bytes_from(address)) {
    refuse(errc::invalid, "{} bytes at {} run past the end of their allocation, which has {} left",
           bytes, address, block->bytes_from(address));
  }
}

core::Command prefetch(Device& device, std::span<const std::byte> range) {
  if (mover_of(device, range) == nullptr) return core::Marker{};
  return core::Prefetch{range, device.core.place()};
}

core::Command advise(Device& device, std::span<const std::byte> range, int advice) {
  using Advice = core::Accelerator::Advice;
  struct Meaning {
    int bit;  ///< Of oneAPI's flag that gives the advice. The next one withdraws it.
    Advice advice;
    bool names_host;
  };
  static constexpr Meaning meanings[] = {{1, Advice::read_mostly, true},
                                         {3, Advice::preferred_place, false},
                                         {9, Advice::accessed_from, false},
                                         {11, Advice::accessed_from, true},
                                         {13, Advice::preferred_place, true}};
  core::Accelerator* const gpu = mover_of(device, range);
  if (gpu == nullptr) return core::Marker{};
  return core::Call{[=, place = device.core.place()] {
    for (const auto& [bit, kind, names_host] : meanings) {
      if (const int given = (advice >> bit) & 3; given != 0) {
        gpu->advise(range, kind, given == 1, names_host ? core::host : place);
      }
    }
    return nullptr;
  }};
}

extern "C" {

abi::Result weft_sycl_allocate(abi::Usm kind, std::size_t bytes, std::size_t alignment,
                               abi::Object* device, abi::Object* context, void** memory) noexcept {
  return boundary([&] {
    auto& in = unwrap<Context>(context);
    require(kind != abi::Usm::unknown, errc::invalid,
            "memory of usm::alloc::unknown cannot be allocated");
    const Device& on = kind == abi::Usm::host ? *in.devices.front() : unwrap<Device>(device);
    const Kind sort = kind == abi::Usm::host     ? Kind::pinned
                      : kind == abi::Usm::device ? Kind::device
                                                 : Kind::managed;
    *memory = allocate_usm(sort, bytes, alignment, on, in);
  });
}

abi::Result weft_sycl_free(void* memory, abi::Object* context) noexcept {
  return boundary([&] {
    if (memory != nullptr) free_usm(memory, unwrap<Context>(context));
  });
}

abi::Result weft_sycl_find_memory(const void* memory, abi::Object* context, abi::Usm* kind,
                                  abi::Object** device) noexcept {
  return boundary([&] {
    const auto& in = unwrap<Context>(context);
    const std::shared_ptr<core::Block> block = find_in(in, memory);
    *kind = !block                         ? abi::Usm::unknown
            : block->is_host_memory()      ? abi::Usm::host
            : block->kind == Kind::managed ? abi::Usm::shared
                                           : abi::Usm::device;
    if (device == nullptr) return;
    require(block != nullptr, errc::invalid, "{} is not in an allocation of this context", memory);
    *device = *kind == abi::Usm::host || block->device == nullptr ? in.devices.front()
                                                                  : &Device::of(*block->device);
  });
}

}  // extern "C"
}  // namespace weft::sycl
