#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <cublasLt.h>
#include <cublas_api.h>
#pragma GCC visibility pop

#include "api/cuda/libraries/entry.hpp"
#include "api/cuda/libraries/handles.hpp"
#include "math/dense/views.hpp"

namespace weft::cuda::blas {

namespace dense = math::dense;
using dense::Index;
using library::enqueue;
using library::require_array;

struct Cublas {
  using Status = cublasStatus_t;
  static constexpr library::Original original{
      "cuBLAS", {"libcublas.so.12", "libcublas.so.13"}, "cublasSetStream_v2"};
  static constexpr library::Statuses<Status> statuses{
      .not_initialised = CUBLAS_STATUS_NOT_INITIALIZED,
      .invalid_value = CUBLAS_STATUS_INVALID_VALUE,
      .not_supported = CUBLAS_STATUS_NOT_SUPPORTED,
      .out_of_memory = CUBLAS_STATUS_ALLOC_FAILED,
      .execution_failed = CUBLAS_STATUS_EXECUTION_FAILED,
      .internal = CUBLAS_STATUS_INTERNAL_ERROR,
  };
  static const char* name_of(Status status) { return cublasGetStatusName(status); }
};

struct CublasLt : Cublas {
  static constexpr library::Original original{"cuBLASLt",
                                              {"libcublasLt.so.12", "libcublasLt.so.13"}};
};

inline constexpr cublasStatus_t invalid_value = CUBLAS_STATUS_INVALID_VALUE;
inline constexpr cublasStatus_t not_supported = CUBLAS_STATUS_NOT_SUPPORTED;

struct Context {
  using Handle = cublasHandle_t;
  static constexpr const char* noun = "cuBLAS handle";
  static constexpr cublasStatus_t invalid = CUBLAS_STATUS_NOT_INITIALIZED;

  [[nodiscard]] bool has_device_pointers() const {
    return pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
  }

  template <class T>
  library::Scalar<T> scalar(const T* value, const char* name) const {
    return {value, has_device_pointers(), name};
  }

  /// Whether what a factor multiplies may be read, as far as the call can tell.
  template <class T>
  bool may_be_nonzero(const library::Scalar<T>& factor) const {
    return has_device_pointers() || *factor != T(0);
  }

  /// For work that writes scalars. The call waits for those that go to the host.
  void deliver(math::Time time, std::function<void()> work) const;

  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  int multiprocessors = 0;
};

/// A cuBLAS handle will do too.
void require_live(cublasLtHandle_t handle);

}  // namespace weft::cuda::blas

/// Defines a routine, and its form with sizes of 64 bits.
#define WEFT_BLAS(name, count, ...)                          \
  WEFT_ENTRY(Cublas, work, cublas##name, count, __VA_ARGS__) \
  WEFT_ENTRY(Cublas, work, cublas##name##_64, count, __VA_ARGS__)

/// Apply a macro to the letters and types of routines.
#define WEFT_REAL_ROUTINES(apply) apply(S, float) apply(D, double)
#define WEFT_COMPLEX_ROUTINES(apply) apply(C, std::complex<float>) apply(Z, std::complex<double>)
#define WEFT_ALL_ROUTINES(apply) WEFT_REAL_ROUTINES(apply) WEFT_COMPLEX_ROUTINES(apply)
