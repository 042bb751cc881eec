// Memory and events that are shared between processes.

#include <unistd.h>

#include <array>
#include <bit>
#include <cstring>
#include <map>

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/memory.hpp"
#include "base/error.hpp"

namespace weft::cuda {
namespace {

using Name = core::SharedPages::Name;
using Tag = std::array<char, 8>;

constexpr Tag memory_tag{"weftm-1"};
constexpr Tag event_tag{"wefte-1"};

/// What the bytes of a handle say.
struct Contents {
  Tag tag;
  Name name;
};

template <class Handle>
Handle make_handle(const Tag& tag, const Name& name) {
  static_assert(sizeof(Contents) <= sizeof(Handle::reserved));
  const Contents contents{tag, name};
  Handle handle{};
  std::memcpy(handle.reserved, &contents, sizeof contents);
  return handle;
}

template <class Handle>
Name name_in(const Handle& handle, const Tag& tag) {
  Contents contents;
  std::memcpy(&contents, handle.reserved, sizeof contents);
  require(contents.tag == tag, cudaErrorInvalidValue,
          "this is not a handle of that kind from Weft");
  require(contents.name.process != getpid(), cudaErrorDeviceUninitialized,
          "a process cannot open its own handle");
  return contents.name;
}

/// A handle whose maker has ended or let go is not a bad value, but a dead handle.
template <class Open>
auto open_shared(Open open) {
  try {
    return open();
  } catch (const Error& error) {
    require(error.cause() != Cause::invalid_state, cudaErrorDeviceUninitialized, "{}",
            error.what());
    refuse(error.cause() == Cause::invalid_value ? cudaErrorInvalidResourceHandle
                                                 : cudaErrorMapBufferObjectFailed,
           "{}", error.what());
  }
}

/// A GPU's handle is its driver's, which leaves no room for a tag.
using HandleBytes = core::Accelerator::SharedName;

core::Accelerator::Opened open_memory(const cudaIpcMemHandle_t& handle, const Context& context) {
  if (context.gpu() != nullptr) {
    const auto bytes = std::bit_cast<HandleBytes>(handle);
    require(bytes != HandleBytes{}, cudaErrorInvalidValue, "the handle is blank");
    return open_shared([&] { return context.gpu()->open(bytes); });
  }
  const Name name = name_in(handle, memory_tag);
  const auto pages = open_shared([&] { return std::make_shared<core::SharedPages>(name); });
  return {{pages->data(), [pages](std::byte*) {}}, name.bytes};
}

struct ImportedBlock final : core::Block {
  ImportedBlock(const HandleBytes& handle, core::Accelerator::Opened opened, core::Device& device)
      : Block(Kind::imported, opened.memory.get(), opened.bytes, &device),
        handle(handle),
        memory(std::move(opened.memory)) {}

  HandleBytes handle;
  core::Allocation memory;
  unsigned opens = 0;
};

/// A device that opens a handle again gets the same address, which lasts until the last close.
class Imports {
 public:
  static Imports& instance() {
    static auto* const imports = new Imports;
    return *imports;
  }

  void* open(const cudaIpcMemHandle_t& handle, const Context& context) {
    const std::scoped_lock hold(mutex_);
    const Key key{std::bit_cast<HandleBytes>(handle), &context.device()};
    const auto found = blocks_.find(key);
    std::shared_ptr<ImportedBlock> block = found != blocks_.end() ? found->second.lock() : nullptr;
    if (!block) {
      block = std::make_shared<ImportedBlock>(key.first, open_memory(handle, context),
                                              context.device());
      core::AddressTable::instance().add(block);
      blocks_[key] = block;
    }
    ++block->opens;
    return block->start;
  }

  void close(void* pointer) {
    const auto block = std::dynamic_pointer_cast<ImportedBlock>(find_block(pointer));
    std::unique_lock hold(mutex_);
    require(block && block->start == pointer && block->opens > 0, cudaErrorInvalidValue,
            "{} did not come from cudaIpcOpenMemHandle, or has been closed", pointer);
    if (--block->opens == 0) {
      blocks_.erase({block->handle, block->device});
      hold.unlock();
      release_block(block);
    }
  }

 private:
  using Key = std::pair<HandleBytes, core::Device*>;

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<ImportedBlock>> blocks_;  ///< The address table owns them.
};

cudaIpcMemHandle_t export_block(DeviceBlock& block) {
  if (core::Accelerator* const gpu = block.device->accelerator()) {
    return std::bit_cast<cudaIpcMemHandle_t>(gpu->share(block.start));
  }
  const auto drain = [](Context& context) {
    context.synchronize();
    return true;
  };
  return make_handle<cudaIpcMemHandle_t>(memory_tag, block.share_after(drain)->name());
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return boundary(__func__, [&] {
    cudaIpcMemHandle_t& made = out(handle, "the place for the handle");
    current_context();
    const auto block = std::dynamic_pointer_cast<DeviceBlock>(find_block(pointer));
    require(block != nullptr, cudaErrorInvalidValue, "{} did not come from cudaMalloc", pointer);
    made = export_block(*block);
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags) {
  return boundary(__func__, [&] {
    void*& made = out(pointer, "the place for the pointer");
    require_flags(flags, cudaIpcMemLazyEnablePeerAccess);
    made = Imports::instance().open(handle, current_context());
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return boundary(__func__, [&] {
    current_context();
    Imports::instance().close(pointer);
  });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return boundary(__func__, [&] {
    const std::shared_ptr<SharedEvent>& shared = unwrap<Event>(event).shared();
    require(shared != nullptr, cudaErrorInvalidResourceHandle,
            "the event was not made with cudaEventInterprocess");
    out(handle, "the place for the handle") =
        make_handle<cudaIpcEventHandle_t>(event_tag, shared->name());
  });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return boundary(__func__, [&] {
    cudaEvent_t& made = out(event, "the place for the event");
    const Name name = name_in(handle, event_tag);
    made = publish(
        std::make_shared<Event>(current_context(), cudaEventInterprocess | cudaEventDisableTiming,
                                open_shared([&] { return std::make_shared<SharedEvent>(name); })));
  });
}
