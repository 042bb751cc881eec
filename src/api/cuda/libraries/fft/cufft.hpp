#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <cufftXt.h>
#pragma GCC visibility pop

#include "api/cuda/libraries/library.hpp"

namespace weft::cuda::fft {

struct Cufft {
  using Status = cufftResult;

  static constexpr library::Original original{
      "cuFFT", {"libcufft.so.11", "libcufft.so.12"}, "cufftSetStream"};
  static constexpr library::Statuses<Status> statuses{
      .not_initialised = CUFFT_SETUP_FAILED,
      .invalid_value = CUFFT_INVALID_VALUE,
      .not_supported = CUFFT_NOT_SUPPORTED,
      .out_of_memory = CUFFT_ALLOC_FAILED,
      .execution_failed = CUFFT_EXEC_FAILED,
      .internal = CUFFT_INTERNAL_ERROR,
  };

  /// Of those that Weft returns.
  static const char* name_of(Status status);
};

}  // namespace weft::cuda::fft
