// Device, pinned and registered memory.

#include "api/cuda/memory.hpp"

#include <sys/mman.h>

#include <cerrno>

#include "api/cuda/pool.hpp"
#include "base/round_up.hpp"
#include "core/check/host_faults.hpp"
#include "core/device_key.hpp"
#include "core/memory_tools.hpp"

namespace weft::cuda {
namespace {

using Kind = core::Block::Kind;

constexpr std::size_t pitch_alignment = 512;

struct HostBlock final : core::Block {
  HostBlock(Kind kind, void* start, std::size_t bytes, unsigned flags)
      : Block(kind, start, bytes, &current_context().device()), flags(flags) {}

  unsigned flags;
  core::Allocation storage;
};

void* add_to_table(const std::shared_ptr<core::Block>& block) {
  core::AddressTable::instance().add(block);
  return block->start;
}

void* allocate_on_device(std::size_t bytes) {
  Context& context = current_context();
  if (bytes == 0) {
    return nullptr;
  }
  refuse_if_unsafe_to("allocate device memory");
  return add_to_table(std::make_shared<DeviceBlock>(context, context.allocate(bytes), bytes));
}

cudaPitchedPtr allocate_rows(cudaExtent extent) {
  const std::size_t pitch = round_up(extent.width, pitch_alignment);
  std::size_t bytes = 0;
  require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
              !__builtin_mul_overflow(bytes, extent.depth, &bytes),
          cudaErrorMemoryAllocation, "{} x {} x {} bytes are more than can be addressed",
          extent.width, extent.height, extent.depth);
  return {allocate_on_device(bytes), pitch, extent.width, extent.height};
}

void* allocate_pinned(std::size_t bytes, unsigned flags) {
  require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
  core::Accelerator* const gpu = current_context().gpu();
  if (bytes == 0) {
    return nullptr;
  }
  refuse_if_unsafe_to("allocate pinned memory");
  core::Allocation storage =
      gpu != nullptr ? gpu->allocate_pinned(bytes)
                     : allocate_for_host(bytes, check::Storage::pinned, "cudaMallocHost");
  auto block = std::make_shared<HostBlock>(Kind::pinned, storage.get(), bytes, flags);
  block->storage = std::move(storage);
  return add_to_table(block);
}

const char* how_to_free(const core::Block& block) {
  switch (block.kind) {
    case Kind::pinned:
      return "it is for cudaFreeHost";
    case Kind::registered:
      return "it is for cudaHostUnregister";
    case Kind::imported:
      return "it is for cudaIpcCloseMemHandle";
    case Kind::mapped:
      return "it is for cuMemUnmap";
    case Kind::buffer:
      return "it belongs to a buffer";
    case Kind::variable:
      return "it is a variable";
    default:
      return block.device == nullptr ? "it is a variable, or belongs to a window"
                                     : "it is for cudaFree";
  }
}

/// Frees the block that starts at `pointer`, which must be of one of two kinds.
void free_block(void* pointer, Kind kind, Kind other_kind) {
  current_context();
  if (pointer == nullptr) {
    return;
  }
  refuse_if_unsafe_to("free memory");
  if (kind == Kind::device && free_if_stream_ordered(pointer)) {
    return;
  }
  const std::shared_ptr<core::Block> block = find_block(pointer);
  require(block != nullptr, cudaErrorInvalidValue,
          "{} was not allocated by CUDA, or has been freed already", pointer);
  require((block->kind == kind || block->kind == other_kind) && block->device != nullptr,
          cudaErrorInvalidValue, "cannot free {}: {}", pointer, how_to_free(*block));
  require(block->start == pointer, cudaErrorInvalidValue, "{} is {} bytes into its allocation",
          pointer, block->size - block->bytes_from(pointer));
  release_block(block);
}

bool is_mapped(void* pointer, std::size_t bytes) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(pointer) % core::page_bytes();
  std::byte* const first = static_cast<std::byte*>(pointer) - offset;
  if (bytes >= SIZE_MAX / 2) {
    return false;
  }
  if (core::is_under_valgrind) {  // It takes msync for a read of the whole pages.
    return madvise(first, offset + bytes, MADV_WILLNEED) == 0 || errno != ENOMEM;
  }
  return msync(first, offset + bytes, MS_ASYNC) == 0;
}

void register_with_devices(void* pointer, std::size_t bytes, unsigned flags) {
  const std::shared_ptr<core::Block> known = find_block(pointer);
  require(!core::HostHeap::reserves(pointer) &&
              (!known || known->kind == Kind::registered || known->device == nullptr),
          cudaErrorInvalidValue, "CUDA itself allocated {}", pointer);
  const auto block = std::make_shared<HostBlock>(Kind::registered, pointer, bytes, flags);
  require(core::AddressTable::instance().add(block), cudaErrorHostMemoryAlreadyRegistered,
          "some of the {} bytes at {} are registered", bytes, pointer);
  if (core::Accelerator* const gpu = current_context().gpu()) {
    try {
      block->storage = gpu->pin({block->start, bytes}, (flags & cudaHostRegisterReadOnly) != 0);
    } catch (...) {
      core::AddressTable::instance().remove(*block);
      throw;
    }
  }
}

cudaPointerAttributes attributes_of(void* pointer) {
  const std::shared_ptr<core::Block> block = find_block(pointer);
  if (!block) {
    return {.type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId};
  }
  const int device = block->device != nullptr ? context_of(*block->device).ordinal()
                                              : selected_context().ordinal();
  if (block->is_host_memory()) {
    return {cudaMemoryTypeHost, device, pointer, pointer};
  }
  if (block->kind == Kind::managed) {
    return {cudaMemoryTypeManaged, device, pointer, pointer};
  }
  return {cudaMemoryTypeDevice, device, pointer, nullptr};
}

}  // namespace

const core::SharedPages* DeviceBlock::share() {
  // A stream may be waiting for a message that is sent only once this call has returned.
  constexpr std::chrono::seconds patience{2};
  if (device->place() != core::host) {
    return nullptr;
  }
  const core::Clock::time_point deadline = core::Clock::now() + patience;
  return share_after([&](Context& context) { return context.drain_until(deadline); });
}

const core::SharedPages* DeviceBlock::share_after(const std::function<bool(Context&)>& drain) {
  const std::scoped_lock hold(export_mutex);
  if (!exported) {
    const int owner = context_of(*device).ordinal();
    for (const std::unique_ptr<Context>& context : contexts()) {
      if ((context->ordinal() == owner || context->can_access(owner)) && !drain(*context)) {
        return nullptr;
      }
    }
    const core::DeviceKey key;
    exported.emplace(start, size);
  }
  return &*exported;
}

std::shared_ptr<core::Block> find_block(const void* address) {
  return core::AddressTable::instance().find_allocation(address);
}

core::Allocation allocate_for_host(std::size_t bytes, check::Storage kind, const char* call) {
  if (check::is_on()) {
    return check::allocate(kind, bytes, call);
  }
  static auto* const heap = new core::HostHeap(core::HostHeap::Users::all);
  return heap->allocate(bytes);
}

void free_and_tell(void* pointer, const char* call, const std::function<void()>& free) {
  try {
    free();
  } catch (const Refusal& refusal) {
    if (refusal.code() == cudaErrorInvalidValue) {
      check::report_bad_free(pointer, call, refusal.what());
    } else {
      check::note_attempt_to_free(pointer);
    }
    throw;
  }
  check::note_free(pointer, call);
}

void release_block(const std::shared_ptr<core::Block>& block) {
  Context& owner = context_of(*block->device);
  owner.synchronize();
  require(core::AddressTable::instance().remove(*block), cudaErrorInvalidValue,
          "another thread has freed the same memory");
  // Other devices may be using it too. They are not waited for, so they keep the storage alive.
  for (const std::unique_ptr<Context>& context : contexts()) {
    if (context.get() != &owner) {
      runtime::keep_until_done(context->pending_work(), block);
    }
  }
}

}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    made = nullptr;
    made = allocate_on_device(bytes);
  });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    size_t& made_pitch = out(pitch, "the place for the pitch");
    const cudaPitchedPtr rows = allocate_rows({width, height, 1});
    made = rows.ptr;
    made_pitch = rows.pitch;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return boundary(__func__, [&] {
    cudaPitchedPtr& made = out(pointer, "the place for the pointer");
    made = allocate_rows(extent);
  });
}

cudaError_t cudaFree(void* pointer) {
  return boundary(__func__, [&] {
    watch_free(pointer, "cudaFree", [&] { free_block(pointer, Kind::device, Kind::managed); });
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return boundary(__func__, [&] {
    const Context& context = current_context();
    if (free != nullptr) {
      *free = context.free_bytes();
    }
    if (total != nullptr) {
      *total = context.total_bytes();
    }
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return boundary(
      __func__, [&] { out(attributes, "attributes") = attributes_of(const_cast<void*>(pointer)); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    made = allocate_pinned(bytes, cudaHostAllocDefault);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    made = allocate_pinned(bytes, flags);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return boundary(__func__, [&] {
    watch_free(pointer, "cudaFreeHost", [&] { free_block(pointer, Kind::pinned, Kind::pinned); });
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return boundary(__func__, [&] {
    require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                             cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    refuse_if_unsafe_to("register memory");
    require(bytes != 0 && is_mapped(pointer, bytes), cudaErrorInvalidValue,
            "the process has no {} bytes at {}", bytes, pointer);
    register_with_devices(pointer, bytes, flags);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return boundary(__func__, [&] {
    current_context();
    require(pointer != nullptr, cudaErrorInvalidValue, "the pointer is null");
    const std::shared_ptr<core::Block> block = find_block(pointer);
    require(block != nullptr, cudaErrorHostMemoryNotRegistered, "{} is not registered", pointer);
    require(block->kind == Kind::registered && block->start == pointer, cudaErrorInvalidValue,
            "{} is not an address that was given to cudaHostRegister", pointer);
    release_block(block);
  });
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  return boundary(__func__, [&] {
    current_context();
    require_flags(flags, 0);
    require(attributes_of(on_host).hostPointer != nullptr, cudaErrorInvalidValue,
            "{} is neither pinned nor registered", on_host);
    out(on_device, "the place for the pointer") = on_host;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return boundary(__func__, [&] {
    current_context();
    const auto block = std::dynamic_pointer_cast<HostBlock>(find_block(pointer));
    require(block != nullptr, cudaErrorInvalidValue, "{} is neither pinned nor registered",
            pointer);
    // With unified addressing, all of it is mapped.
    out(flags, "flags") = block->flags | cudaHostAllocMapped;
  });
}
