#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <npp.h>
#pragma GCC visibility pop

#include "api/cuda/libraries/library.hpp"
#include "api/cuda/refusal.hpp"

namespace weft::cuda::npp {

/// Of NPP's many libraries, only that of the filters takes calls. The helpers are Weft's own.
struct Npp {
  using Status = NppStatus;

  static constexpr library::Original original{"NPP", {"libnppif.so.12", "libnppif.so.13"}};
  static constexpr library::Statuses<Status> statuses{
      .not_initialised = NPP_NOT_SUFFICIENT_COMPUTE_CAPABILITY,
      .invalid_value = NPP_BAD_ARGUMENT_ERROR,
      .not_supported = NPP_NOT_SUPPORTED_MODE_ERROR,
      .out_of_memory = NPP_NO_MEMORY_ERROR,
      .execution_failed = NPP_CUDA_KERNEL_EXECUTION_ERROR,
      .internal = NPP_ERROR,
  };

  static const char* name_of(Status status);
};

template <class T>
void require_pointer(T* pointer, const char* name) {
  require(pointer != nullptr, NPP_NULL_POINTER_ERROR, "{} is null", name);
}

}  // namespace weft::cuda::npp
