#include "api/sycl/accessor.hpp"

#include <cstring>

#include "api/sycl/group.hpp"

namespace weft::sycl {
namespace {

core::Access access_for(const abi::Access& given, const abi::Properties& properties,
                        std::size_t buffer_bytes) {
  const bool has_no_init = (properties.flags & abi::no_init) != 0;
  require(given.writes || !has_no_init, errc::invalid,
          "an accessor that only reads cannot have the property no_init");
  if (!given.writes) return core::Access::read;
  const auto [row, rows, slices] = given.region.extent;
  const bool is_whole = row * rows * slices == buffer_bytes;
  return is_whole && (given.discards || has_no_init) ? core::Access::overwrite
                                                     : core::Access::modify;
}

/// A closure that is being copied. No other trick finds every accessor in a type of the program's.
struct Watch {
  std::span<const std::byte> copy;
  core::Launch::Arguments& bytes;
  std::vector<Capture> found;
};

thread_local Watch* watch = nullptr;

}  // namespace

Answer Accessor::ask(std::string_view name, Object* other) {
  if (name == "properties") return properties_.list();
  return Object::ask(name, other);
}

BufferAccessor::BufferAccessor(Buffer& buffer, const abi::Access& given,
                               const abi::Properties& properties, bool is_placeholder)
    : Accessor(properties),
      kind(given.kind),
      storage(buffer.storage),
      memory(buffer.memory()),
      view(buffer.range),
      access(access_for(given, properties, view.size)),
      is_placeholder_(is_placeholder && kind != abi::Access::Kind::host) {
  if (given.writes) storage->is_written = true;
  if (kind != abi::Access::Kind::device) show_to_host();
  if (kind == abi::Access::Kind::host) take_for_host(buffer);
}

BufferAccessor::~BufferAccessor() {
  if (!release_) return;
  --host_holds;
  release_->settle(core::Outcome::succeeded);
}

void BufferAccessor::take_for_host(Buffer& buffer) {
  require(storage->recordings == 0, errc::invalid,
          "the host cannot access a buffer while commands that use it are being recorded");
  auto release = std::make_shared<core::UserEvent>("a host accessor");
  Users::Use mine = use();
  mine.thread = std::this_thread::get_id();
  Events earlier;
  {
    const auto hold = Users::lock();
    storage->users.find_earlier(mine, earlier);
    storage->users.add(mine, release);
  }
  try {
    for (const std::shared_ptr<core::Event>& each : earlier) {
      require(each->wait() == core::Outcome::succeeded, errc::runtime,
              "a command that uses the buffer has failed. Its queue has the cause");
    }
    bring(*memory, core::host, {0, view.size}, access);
  } catch (...) {
    release->settle(core::Outcome::failed);
    throw;
  }
  release_ = std::move(release);
  held_ = &buffer;
  ++host_holds;
}

void BufferAccessor::show_to_host() {
  // Host tasks may be reading it, so it is written only once.
  std::call_once(is_shown_, [&] { head.address = memory->address_in(core::host); });
}

Answer BufferAccessor::ask(std::string_view name, Object* other) {
  if (name == "is_placeholder") return is_placeholder_;
  return Accessor::ask(name, other);
}

std::vector<Capture> capture(const abi::Launch& launch, core::Launch::Arguments& bytes) {
  const auto* const closure = static_cast<const std::byte*>(launch.closure);
  if (launch.copy == nullptr) {
    bytes.assign(closure, closure + launch.bytes);
    return {};
  }
  std::size_t room = launch.bytes + launch.alignment;
  std::vector<std::byte> storage(room);
  void* start = storage.data();
  std::align(launch.alignment, launch.bytes, start, room);
  Watch mine{{static_cast<std::byte*>(start), launch.bytes}, bytes, {}};
  const std::unique_ptr<Watch, void (*)(Watch*)> watching(watch = &mine,
                                                          [](Watch*) { watch = nullptr; });
  launch.copy(closure, start, [] { watch->bytes.assign(watch->copy.begin(), watch->copy.end()); });
  return std::move(mine.found);
}

extern "C" {

abi::Result weft_sycl_make_accessor(abi::Object* buffer, abi::Object* group,
                                    const abi::Access* access, const abi::Properties* properties,
                                    abi::Accessor** accessor) noexcept {
  return boundary([&] {
    auto made =
        make<BufferAccessor>(unwrap<Buffer>(buffer), *access, *properties, group == nullptr);
    if (group != nullptr) unwrap<Group>(group).need(*made);
    *accessor = &made.hand_over()->head;
  });
}

abi::Result weft_sycl_make_local_accessor(abi::Object* group, std::size_t bytes,
                                          std::size_t alignment, const abi::Properties* properties,
                                          abi::Accessor** accessor) noexcept {
  return boundary([&] {
    const std::uint64_t offset = unwrap<Group>(group).reserve_local(bytes, alignment);
    *accessor = &make<LocalAccessor>(*properties, offset).hand_over()->head;
  });
}

void weft_sycl_copy_accessor(abi::Accessor* const* word) noexcept {
  auto* const accessor = static_cast<Accessor*>((*word)->object);
  accessor->retain();
  if (watch == nullptr) return;
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(word) - reinterpret_cast<std::uintptr_t>(watch->copy.data());
  if (offset < watch->copy.size()) {
    watch->found.push_back({static_cast<std::uint32_t>(offset), accessor});
  }
}

}  // extern "C"
}  // namespace weft::sycl
