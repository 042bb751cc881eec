// The entry points that launch a kernel.

#include <algorithm>
#include <array>
#include <span>

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/launch.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

Stream& launch(const LaunchRequest& request, cudaStream_t handle) {
  Stream& stream = stream_of(handle);
  Context& context = selected_context();
  require(&stream.context() == &context, cudaErrorInvalidResourceHandle,
          "the stream is of device {}, and the current device is {}", stream.context().ordinal(),
          context.ordinal());
  if (stream.capture().is_active()) {
    stream.capture().add(request);
  } else {
    stream.submit(make_launch(context, request), {},
                  {.priority = request.priority ? std::optional(to_core_priority(*request.priority))
                                                : std::nullopt});
  }
  return stream;
}

/// The attributes that only permit or hint are met by running the launch in its plain order.
void launch_with_attributes(const cudaLaunchConfig_t& config, const void* kernel, void** values) {
  require(config.numAttrs == 0 || config.attrs != nullptr, cudaErrorInvalidValue, "attrs is null");
  LaunchRequest request{kernel, config.gridDim, config.blockDim, config.dynamicSmemBytes, values};
  std::vector<Event*> events;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    const cudaLaunchAttributeValue& value = attribute.val;
    switch (attribute.id) {
      case cudaLaunchAttributeCooperative:
        request.is_cooperative = value.cooperative != 0;
        break;
      case cudaLaunchAttributePriority:
        request.priority = std::clamp(value.priority, greatest_priority, least_priority);
        break;
      case cudaLaunchAttributeClusterDimension:
        require(value.clusterDim.x <= 1 && value.clusterDim.y <= 1 && value.clusterDim.z <= 1,
                cudaErrorNotSupported, "thread block clusters are not supported");
        break;
      case cudaLaunchAttributeDeviceUpdatableKernelNode:
        require(value.deviceUpdatableKernelNode.deviceUpdatable == 0, cudaErrorNotSupported,
                "device-updatable kernel nodes are not supported");
        break;
      case cudaLaunchAttributeProgrammaticEvent:
        events.push_back(&unwrap<Event>(value.programmaticEvent.event));
        break;
      case cudaLaunchAttributeLaunchCompletionEvent:
        events.push_back(&unwrap<Event>(value.launchCompletionEvent.event));
        break;
      default:
        require(attribute.id <= cudaLaunchAttributePreferredSharedMemoryCarveout,
                cudaErrorInvalidValue, "{} is not a launch attribute", unsigned{attribute.id});
    }
  }
  Stream& stream = launch(request, config.stream);
  for (Event* const event : events) {
    event->record(stream);
  }
}

/// What <<<...>>> says, until the stub takes it. Evaluating a kernel's arguments may launch others.
struct Configurations {
  struct Entry {
    uint3 grid;
    uint3 block;
    std::size_t shared_bytes;
    cudaStream_t stream;
  };

  /// A ring, since an argument that throws leaves its entry behind.
  std::array<Entry, 16> entries;
  std::size_t count;
};

thread_local Configurations configurations;

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  auto& [entries, count] = configurations;
  entries[count++ % entries.size()] = {grid, block, shared_bytes, spell_out(stream)};
  return 0;
}

/// A kernel that is called like a plain function gets an empty grid, and so is refused.
WEFT_CUDA_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                        size_t* shared_bytes,
                                                        cudaStream_t* stream) {
  auto& [entries, count] = configurations;
  const bool is_missing = count == 0;
  const auto entry = is_missing ? Configurations::Entry{} : entries[--count % entries.size()];
  *grid = entry.grid;
  *block = entry.block;
  *shared_bytes = entry.shared_bytes;
  *stream = entry.stream;
  return is_missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return boundary(__func__,
                  [&] { launch({kernel, grid, block, shared_bytes, arguments}, stream); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return boundary(__func__,
                  [&] { launch({kernel, grid, block, shared_bytes, arguments, true}, stream); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return boundary(__func__,
                  [&] { launch_with_attributes(out(config, "config"), kernel, arguments); });
}
