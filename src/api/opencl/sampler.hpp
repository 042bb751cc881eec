#pragma once

#include <cstdint>
#include <vector>

#include "api/opencl/context.hpp"

namespace weft::opencl {

struct Sampler {
  using Handle = cl_sampler;
  static constexpr cl_int invalid = CL_INVALID_SAMPLER;
  static constexpr const char* noun = "sampler";

  [[nodiscard]] const Context& context() const { return *owner; }
  /// As OpenCL C would write it, which is how a kernel takes it.
  [[nodiscard]] std::uint64_t flags() const;

  Ref<Context> owner;
  cl_sampler_properties is_normalised = CL_TRUE;
  cl_sampler_properties addressing = CL_ADDRESS_CLAMP;
  cl_sampler_properties filter = CL_FILTER_NEAREST;
  std::vector<cl_sampler_properties> property_list;
};

}  // namespace weft::opencl
