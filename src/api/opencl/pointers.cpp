#include "api/opencl/pointers.hpp"

#include <algorithm>
#include <bit>

#include "api/opencl/commands.hpp"
#include "base/units.hpp"
#include "core/accelerator.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/host_faults.hpp"
#include "core/pointer_memory.hpp"

namespace weft::opencl {
namespace {

using Kind = core::Block::Kind;

/// `weft check` takes such a use for a fault, as a GPU would.
bool uses_system_memory(core::Device& device) {
  return device.accelerator() == nullptr && !check::is_on();
}

/// Memory for several devices must come from a GPU, if one of them is.
core::Device& provider_of(const Context& context, const PointerRequest& request) {
  if (request.kind == Kind::device) {
    return *request.device->core;
  }
  cl_device_id preferred = request.device != nullptr ? request.device : context.devices().front();
  const auto is_gpu = [](cl_device_id device) { return device->core->accelerator() != nullptr; };
  const auto gpu = std::ranges::find_if(context.devices(), is_gpu);
  return *(is_gpu(preferred) || gpu == context.devices().end() ? preferred : *gpu)->core;
}

void remove(const Context& context, void* pointer) {
  const std::shared_ptr<Allocation> block = find_allocation(context, pointer);
  require(block != nullptr, CL_INVALID_VALUE,
          "cannot free {}: this context did not allocate it, or it has been freed already",
          pointer);
  require(block->start == pointer, CL_INVALID_VALUE,
          "cannot free {}: it is {} bytes into its allocation", pointer,
          block->size - block->bytes_from(pointer));
  require(core::AddressTable::instance().remove(*block), CL_INVALID_VALUE,
          "another thread has freed the same memory");
  runtime::keep_until_done(context.pending_work(), block);
}

}  // namespace

cl_device_svm_capabilities svm_abilities_of(core::Device& device) {
  return CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
         (device.accelerator() == nullptr ? CL_DEVICE_SVM_ATOMICS : 0) |
         (uses_system_memory(device) ? CL_DEVICE_SVM_FINE_GRAIN_SYSTEM : 0);
}

cl_bitfield usm_abilities_of(core::Device& device, cl_device_info query) {
  if (query == CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL && !uses_system_memory(device)) {
    return 0;
  }
  const cl_bitfield alone =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
  if (device.accelerator() == nullptr) {
    return alone | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
           CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  }
  return query == CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL
             ? alone
             : alone | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
}

void* allocate_pointer(Ref<Context> context, const PointerRequest& request, const char* call) {
  require(request.size != 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
  for (cl_device_id device : context->devices()) {
    const Size limit{device->core->limits().buffer_bytes};
    if (request.size > limit.bytes && (request.device == nullptr || request.device == device)) {
      refuse(CL_INVALID_BUFFER_SIZE, "{} bytes is more than the largest allocation of {}, {}",
             request.size, device->core->name(), to_string(limit));
    }
  }
  const std::size_t alignment = request.alignment != 0 ? request.alignment : sizeof(cl_long16);
  require(std::has_single_bit(alignment) && alignment <= core::huge_page_bytes, CL_INVALID_VALUE,
          "the alignment, {}, is not a power of two up to 2 MiB", alignment);

  core::Device& provider = provider_of(*context, request);
  const core::Accelerator* const gpu = provider.accelerator();
  // On such a GPU, any running kernel would shut the host out of all managed memory.
  const bool must_pin =
      request.kind == Kind::managed && gpu != nullptr && !gpu->properties().shares_managed_memory;
  const Kind kind = must_pin ? Kind::pinned : request.kind;
  const auto block = std::make_shared<Allocation>(
      std::move(context), request, kind, provider,
      core::allocate_for_pointers(kind, provider, request.size, alignment, call));
  core::AddressTable::instance().add(block);
  return block->start;
}

void free_pointer(const Context& context, void* pointer, const char* call) {
  if (pointer == nullptr) {
    return;
  }
  if (!check::is_on()) {
    remove(context, pointer);
    return;
  }
  const std::shared_ptr<Allocation> kept = find_allocation(context, pointer);
  try {
    remove(context, pointer);
  } catch (const Refusal& refusal) {
    check::report_bad_free(pointer, call, refusal.what());
    throw;
  }
  check::note_free(pointer, call);
  check::mark_freed(pointer);
}

std::shared_ptr<Allocation> find_allocation(const Context& context, const void* pointer) {
  auto block = std::dynamic_pointer_cast<Allocation>(core::AddressTable::instance().find(pointer));
  return block && &*block->context == &context ? block : nullptr;
}

std::shared_ptr<core::Block> require_in_reach(const Queue& queue, const void* start,
                                              std::size_t size, const char* role) {
  if (size == 0) {
    return nullptr;
  }
  require(start != nullptr, CL_INVALID_VALUE, "the {} is null", role);
  if (check::is_on()) {
    check::inspect_transfer(start, size, role);
  }
  std::shared_ptr<core::Block> block = core::AddressTable::instance().find_allocation(start);
  if (!block) {
    return nullptr;
  }
  require(size <= block->bytes_from(start), CL_INVALID_VALUE,
          "the {}'s {} bytes run past the end of its allocation, which has {} left", role, size,
          block->bytes_from(start));
  const bool is_on_gpu = !block->is_host_memory() && block->kind != Kind::managed &&
                         block->device != nullptr && block->device->accelerator() != nullptr;
  if (is_on_gpu && queue.device->core->accelerator() == nullptr) {
    refuse(CL_INVALID_VALUE, "the {} is in the memory of {}. Use a queue of that device", role,
           block->device->name());
  }
  return block;
}

core::Command migrate_memory(const Queue& queue, const void* start, std::size_t size,
                             cl_mem_migration_flags flags) {
  require_migration_flags(flags);
  require(start != nullptr, CL_INVALID_VALUE, "a pointer is null");
  const auto block = require_in_reach(queue, start, std::max<std::size_t>(size, 1), "range");
  core::Device& device = *queue.device->core;
  if (!block || block->kind != Kind::managed || device.accelerator() == nullptr) {
    return core::Marker{};
  }
  using Bytes = std::span<const std::byte>;
  return core::Prefetch{size != 0 ? Bytes(static_cast<const std::byte*>(start), size)
                                  : Bytes(block->start, block->size),
                        (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 ? core::host : device.place()};
}

}  // namespace weft::opencl
