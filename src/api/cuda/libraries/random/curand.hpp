#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <curand.h>
#pragma GCC visibility pop

#include "api/cuda/libraries/entry.hpp"
#include "api/cuda/libraries/handles.hpp"

namespace weft::cuda::random {

struct Curand {
  using Status = curandStatus_t;

  static constexpr library::Original original{
      "cuRAND", {"libcurand.so.10", "libcurand.so.10"}, "curandSetStream"};

  static constexpr library::Statuses<Status> statuses{
      .not_initialised = CURAND_STATUS_INITIALIZATION_FAILED,
      .invalid_value = CURAND_STATUS_OUT_OF_RANGE,
      .not_supported = CURAND_STATUS_TYPE_ERROR,
      .out_of_memory = CURAND_STATUS_ALLOCATION_FAILED,
      .execution_failed = CURAND_STATUS_LAUNCH_FAILURE,
      .internal = CURAND_STATUS_INTERNAL_ERROR,
  };

  static const char* name_of(Status status) {
    switch (status) {
#define __WEFT_STATUS(name, value) /* NOLINT(readability-identifier-naming) */ \
  case name:                                                                   \
    return #name;
#include <curand/statuses.def>
#undef __WEFT_STATUS
    }
    return "an unknown status";
  }
};

}  // namespace weft::cuda::random
