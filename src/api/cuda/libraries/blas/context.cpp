// Handles, their settings, and what the libraries say of themselves.

#include "api/cuda/libraries/blas/cublas.hpp"
#include "api/cuda/libraries/version.hpp"

namespace weft::cuda::blas {
namespace {

struct LtContext {
  using Handle = cublasLtHandle_t;
  static constexpr const char* noun = "cuBLASLt handle";
  static constexpr cublasStatus_t invalid = CUBLAS_STATUS_NOT_INITIALIZED;
};

struct StatusText {
  const char* name;
  const char* meaning;
};

StatusText text_of(cublasStatus_t status) {
#define WEFT_STATUS(name, meaning) \
  case CUBLAS_STATUS_##name:       \
    return {"CUBLAS_STATUS_" #name, meaning};
  switch (status) {
    WEFT_STATUS(SUCCESS, "success")
    WEFT_STATUS(NOT_INITIALIZED, "there is no device, or the handle is not live")
    WEFT_STATUS(ALLOC_FAILED, "memory ran out")
    WEFT_STATUS(INVALID_VALUE, "an argument is not valid")
    WEFT_STATUS(ARCH_MISMATCH, "the device lacks a feature")
    WEFT_STATUS(MAPPING_ERROR, "the device's memory could not be reached")
    WEFT_STATUS(EXECUTION_FAILED, "the work could not be run")
    WEFT_STATUS(INTERNAL_ERROR, "the library has a fault")
    WEFT_STATUS(NOT_SUPPORTED, "the operation is not supported")
    WEFT_STATUS(LICENSE_ERROR, "a licence is missing")
  }
#undef WEFT_STATUS
  return {"<unknown>", "unknown status"};
}

/// NVIDIA documents the wait, so programs may rely on it. A fault is no reason to keep the handle.
template <class T>
void destroy(typename T::Handle handle) {
  withdraw<T>(handle);
  cudaDeviceSynchronize();
}

void get_version(cublasHandle_t /*may be null*/, int* version) {
  library::get_version<CUBLAS_VERSION>(version);
}

constexpr auto get_property =
    library::get_property<CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH>;

template <class Value, Value Context::* Setting>
void get(cublasHandle_t handle, Value* value) {
  const Context& context = unwrap<Context>(handle);
  out(value, "the place for the setting") = context.*Setting;
}

void set_pointer_mode(cublasHandle_t handle, cublasPointerMode_t mode) {
  Context& context = unwrap<Context>(handle);
  require_enumerator(mode, CUBLAS_POINTER_MODE_DEVICE, "pointer mode");
  context.pointer_mode = mode;
}

void set_atomics_mode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  Context& context = unwrap<Context>(handle);
  require_enumerator(mode, CUBLAS_ATOMICS_ALLOWED, "mode for atomics");
  context.atomics_mode = mode;
}

void set_math_mode(cublasHandle_t handle, cublasMath_t mode) {
  Context& context = unwrap<Context>(handle);
  const unsigned flags =
      CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION | CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH;
  require((mode & ~flags) <= CUBLAS_FP32_EMULATED_BF16X9_MATH, invalid_value,
          "{} is not a math mode", static_cast<int>(mode));
  context.math_mode = mode;
}

void set_multiprocessors(cublasHandle_t handle, int count) {
  Context& context = unwrap<Context>(handle);
  require(count >= 0, invalid_value, "the count of multiprocessors is {}", count);
  context.multiprocessors = count;
}

/// The CPU needs none.
void set_workspace(cublasHandle_t handle, void* workspace, std::size_t /*bytes*/) {
  unwrap<Context>(handle);
  require(reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0, invalid_value,
          "the workspace, at {}, is not aligned to 256 bytes", workspace);
}

}  // namespace

void Context::deliver(math::Time time, std::function<void()> work) const {
  if (has_device_pointers()) {
    enqueue(stream, time, std::move(work));
  } else {
    library::run_now(stream, time, work);
  }
}

void require_live(cublasLtHandle_t handle) {
  if (find<Context>(handle) == nullptr) {
    unwrap<LtContext>(handle);
  }
}

WEFT_ENTRY(Cublas, host, cublasCreate_v2, 1, library::create_on_device<Context>)
WEFT_ENTRY(Cublas, destroy, cublasDestroy_v2, 1, destroy<Context>)
WEFT_ENTRY(Cublas, host, cublasGetVersion_v2, 2, get_version)
WEFT_ENTRY(Cublas, host, cublasGetProperty, 2, get_property)
WEFT_ENTRY(Cublas, set_stream, cublasSetStream_v2, 2, library::set_stream<Context>)
WEFT_ENTRY(Cublas, get_stream, cublasGetStream_v2, 2, get<cudaStream_t, &Context::stream>)
WEFT_ENTRY(Cublas, host, cublasSetPointerMode_v2, 2, set_pointer_mode)
WEFT_ENTRY(Cublas, host, cublasGetPointerMode_v2, 2,
           get<cublasPointerMode_t, &Context::pointer_mode>)
WEFT_ENTRY(Cublas, host, cublasSetAtomicsMode, 2, set_atomics_mode)
WEFT_ENTRY(Cublas, host, cublasGetAtomicsMode, 2, get<cublasAtomicsMode_t, &Context::atomics_mode>)
WEFT_ENTRY(Cublas, host, cublasSetMathMode, 2, set_math_mode)
WEFT_ENTRY(Cublas, host, cublasGetMathMode, 2, get<cublasMath_t, &Context::math_mode>)
WEFT_ENTRY(Cublas, host, cublasSetSmCountTarget, 2, set_multiprocessors)
WEFT_ENTRY(Cublas, host, cublasGetSmCountTarget, 2, get<int, &Context::multiprocessors>)
WEFT_ENTRY(Cublas, host, cublasSetWorkspace_v2, 3, set_workspace)

WEFT_ENTRY(CublasLt, host, cublasLtCreate, 1, library::create_on_device<LtContext>)
WEFT_ENTRY(CublasLt, host, cublasLtDestroy, 1, destroy<LtContext>)
WEFT_ENTRY(CublasLt, host, cublasLtGetProperty, 2, get_property)

extern "C" {
const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).meaning; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char* cublasLtGetStatusString(cublasStatus_t status) { return text_of(status).meaning; }
std::size_t cublasGetCudartVersion() { return CUDART_VERSION; }
std::size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
std::size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
}

}  // namespace weft::cuda::blas
