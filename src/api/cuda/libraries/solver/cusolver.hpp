#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <cusolverDn.h>
#pragma GCC visibility pop

#include <atomic>
#include <complex>

#include "api/cuda/libraries/entry.hpp"
#include "api/cuda/libraries/handles.hpp"

/// cuSOLVER's dense API.
namespace weft::cuda::solver {

inline constexpr cusolverStatus_t invalid_value = CUSOLVER_STATUS_INVALID_VALUE;
inline constexpr cusolverStatus_t not_supported = CUSOLVER_STATUS_NOT_SUPPORTED;

struct Cusolver {
  using Status = cusolverStatus_t;

  static constexpr library::Original original{
      "cuSOLVER", {"libcusolver.so.11", "libcusolver.so.12"}, "cusolverDnSetStream"};
  static constexpr library::Statuses<Status> statuses{
      .not_initialised = CUSOLVER_STATUS_NOT_INITIALIZED,
      .invalid_value = invalid_value,
      .not_supported = not_supported,
      .out_of_memory = CUSOLVER_STATUS_ALLOC_FAILED,
      .execution_failed = CUSOLVER_STATUS_EXECUTION_FAILED,
      .internal = CUSOLVER_STATUS_INTERNAL_ERROR,
  };

  static const char* name_of(Status status);
};

struct Context {
  using Handle = cusolverDnHandle_t;
  static constexpr const char* noun = "cuSOLVER handle";
  static constexpr cusolverStatus_t invalid = CUSOLVER_STATUS_NOT_INITIALIZED;

  std::atomic<cudaStream_t> stream = nullptr;
  std::atomic<cusolverDeterministicMode_t> determinism = CUSOLVER_DETERMINISTIC_RESULTS;
};

/// It only chooses among algorithms for a GPU, so on the CPU it holds nothing.
struct Params {
  using Handle = cusolverDnParams_t;
  static constexpr const char* noun = "cusolverDnParams_t";
  static constexpr cusolverStatus_t invalid = invalid_value;
};

}  // namespace weft::cuda::solver

#define WEFT_SOLVER_ENTRY(role, name, count, ...) \
  WEFT_ENTRY(Cusolver, role, cusolverDn##name, count, __VA_ARGS__)

/// Applies a macro to each type: its letter, itself, and its words for "symmetric" and for the
/// routines that multiply by Q and form it.
#define WEFT_EACH_SOLVER_TYPE(apply)                                          \
  apply(S, float, sy, ormqr, orgqr) apply(D, double, sy, ormqr, orgqr) apply( \
      C, std::complex<float>, he, unmqr, ungqr) apply(Z, std::complex<double>, he, unmqr, ungqr)
