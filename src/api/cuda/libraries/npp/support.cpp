#include "api/cuda/libraries/npp/npp.hpp"

#include <atomic>
#include <climits>

#include "api/cuda/libraries/entry.hpp"

namespace weft::cuda::npp {

const char* Npp::name_of(Status status) {
  switch (status) {
#define __WEFT_STATUS(name, value) /* NOLINT(readability-identifier-naming) */ \
  case name:                                                                   \
    return #name;
#include <detail/npp_statuses.def>
#undef __WEFT_STATUS
  }
  return "an unknown status";
}

namespace {

using library::check;

std::atomic<cudaStream_t> managed_stream = nullptr;

void set_stream(cudaStream_t stream) { managed_stream = stream; }

void get_stream_context(NppStreamContext* place) {
  require_pointer(place, "the place for the context");
  NppStreamContext context{.hStream = managed_stream};
  check(cudaGetDevice(&context.nCudaDeviceId));
  check(cudaStreamGetFlags(context.hStream, &context.nStreamFlags));
  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, context.nCudaDeviceId));
    return value;
  };
  context.nMultiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  context.nMaxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  context.nMaxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  context.nSharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  context.nCudaDevAttrComputeCapabilityMajor = attribute(cudaDevAttrComputeCapabilityMajor);
  context.nCudaDevAttrComputeCapabilityMinor = attribute(cudaDevAttrComputeCapabilityMinor);
  *place = context;
}

/// The boundary of a call that has no status.
template <class Allocate>
void* allocate_or_log(const char* entry, Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (const std::exception& error) {
    log(LogLevel::error, "{} returns null: {}", entry, error.what());
    return nullptr;
  }
}

void* allocate_image(const char* entry, int width, int height, std::size_t pixel_bytes, int* step) {
  return allocate_or_log(entry, [&] {
    require_pointer(step, "the place for the step");
    // Half of the range leaves room for any padding.
    require(width > 0 && height > 0 && width * pixel_bytes <= INT_MAX / 2, NPP_SIZE_ERROR,
            "an image cannot be {} by {} pixels", width, height);
    void* image = nullptr;
    std::size_t pitch = 0;
    check(cudaMallocPitch(&image, &pitch, width * pixel_bytes, height));
    *step = static_cast<int>(pitch);
    return image;
  });
}

void* allocate_signal(const char* entry, std::size_t count, std::size_t sample_bytes) {
  return allocate_or_log(entry, [&] {
    require(count <= SIZE_MAX / sample_bytes, NPP_SIZE_ERROR, "a signal cannot have {} samples",
            count);
    void* signal = nullptr;
    check(cudaMalloc(&signal, count * sample_bytes));
    return signal;
  });
}

}  // namespace

extern "C" const NppLibraryVersion* nppGetLibVersion() {
  static constexpr NppLibraryVersion version{NPP_VER_MAJOR, NPP_VER_MINOR, NPP_VER_PATCH};
  return &version;
}

extern "C" cudaStream_t nppGetStream() { return managed_stream; }
WEFT_ENTRY(Npp, own, nppSetStream, 1, set_stream)
WEFT_ENTRY(Npp, own, nppGetStreamContext, 1, get_stream_context)

#define WEFT_IMAGE_ALLOCATOR(type, channels)                                                \
  extern "C" Npp##type* nppiMalloc_##type##_C##channels(int width, int height, int* step) { \
    return static_cast<Npp##type*>(                                                         \
        allocate_image(__func__, width, height, channels * sizeof(Npp##type), step));       \
  }
__WEFT_NPP_PIXELS(WEFT_IMAGE_ALLOCATOR)

#define WEFT_SIGNAL_ALLOCATOR(type)                                                      \
  extern "C" Npp##type* nppsMalloc_##type(std::size_t count) {                           \
    return static_cast<Npp##type*>(allocate_signal(__func__, count, sizeof(Npp##type))); \
  }
__WEFT_NPP_SAMPLES(WEFT_SIGNAL_ALLOCATOR)

extern "C" void nppiFree(void* image) { cudaFree(image); }
extern "C" void nppsFree(void* signal) { cudaFree(signal); }

}  // namespace weft::cuda::npp
