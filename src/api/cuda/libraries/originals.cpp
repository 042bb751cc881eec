#include "api/cuda/libraries/originals.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "api/cuda/libraries/work.hpp"
#include "core/native_access.hpp"
#include "runtime/language.hpp"
#include "runtime/runtime.hpp"

namespace weft::cuda::library {
namespace {

void* load(const Original& library) {
  const std::filesystem::path folder = config().nvidia_libraries;
  std::string reason;
  for (const char* const soname : library.sonames) {
    if (void* const loaded = dlopen((folder / soname).c_str(), RTLD_NOW | RTLD_LOCAL)) {
      return loaded;
    }
    reason += reason.empty() ? dlerror() : "";
  }
  refuse(cudaErrorSharedObjectInitFailed,
         "a GPU needs NVIDIA's own {}, which is missing ({}). Install it, name its folder in "
         "WEFT_NVIDIA_LIBRARIES, or set WEFT_DEVICE=cpu",
         library.name, reason);
}

core::NativeAccess& access_for(cudaStream_t stream) {
  return *runtime_api().device_of(stream).native_access();
}

struct Register {
  static Register& instance() {
    static auto* const handles = new Register;  // Static destructors destroy handles.
    return *handles;
  }

  std::mutex mutex;
  std::unordered_map<std::uintptr_t, HandleStreams> streams;
};

}  // namespace

bool devices_are_gpus() {
  static const bool are_gpus = [] {
    const auto devices = runtime::Runtime::instance().devices();
    return !devices.empty() && devices.front()->native_access() != nullptr;
  }();
  return are_gpus;
}

void* find_original(const Original& library, Entry& entry) {
  if (entry.original == nullptr) {
    void* const function = dlsym(load(library), entry.name);
    require(function != nullptr, cudaErrorNotSupported, "this release of NVIDIA's {} has no {}",
            library.name, entry.name);
    entry.original = function;
  }
  return entry.original;
}

void with_current_device(const std::function<void()>& call) {
  access_for(cudaStreamLegacy).with_current(call);
}

void in_stream(cudaStream_t stream, const std::function<bool(cudaStream_t)>& call) {
  if (is_capturing(stream)) {
    bool has_succeeded = false;
    core::Routine routine = access_for(stream).record(
        [&](void* drivers) { has_succeeded = call(static_cast<cudaStream_t>(drivers)); });
    if (has_succeeded) {
      submit(stream, std::move(routine));
    }
    return;
  }
  // The arguments are the caller's, and NVIDIA's library reads some as the call is made. Unless the
  // stream is waiting for the host, that is at once.
  std::atomic<bool> is_made = false;
  const std::shared_ptr<core::Task> task = submit(stream, {[&](void* drivers) {
                                                    call(static_cast<cudaStream_t>(drivers));
                                                    is_made = true;
                                                  }});
  if (!is_made) {
    task->wait();
  }
  require(is_made, cudaErrorLaunchFailure, "earlier work in the stream has failed");
}

HandleStreams& streams_of(std::uintptr_t handle) {
  Register& handles = Register::instance();
  const std::scoped_lock hold(handles.mutex);
  return handles.streams[handle];
}

void forget_streams_of(std::uintptr_t handle) {
  Register& handles = Register::instance();
  const std::scoped_lock hold(handles.mutex);
  handles.streams.erase(handle);
}

}  // namespace weft::cuda::library
