#include "api/opencl/sampler.hpp"

#include "api/opencl/answer.hpp"
#include "api/opencl/properties.hpp"

namespace weft::opencl {
namespace {

cl_sampler create_sampler(Sampler sampler) {
  require(sampler.is_normalised <= CL_TRUE, CL_INVALID_VALUE,
          "normalized_coords is neither CL_TRUE nor CL_FALSE");
  require(sampler.addressing >= CL_ADDRESS_NONE && sampler.addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "{:#x} is not an addressing mode", sampler.addressing);
  require(sampler.filter == CL_FILTER_NEAREST || sampler.filter == CL_FILTER_LINEAR,
          CL_INVALID_VALUE, "{:#x} is not a filter mode", sampler.filter);
  return create<Sampler>(std::move(sampler));
}

}  // namespace

std::uint64_t Sampler::flags() const {
  return is_normalised | (2 * (addressing - CL_ADDRESS_NONE)) |
         (filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_sampler clCreateSampler(cl_context context, cl_bool is_normalised, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* code) {
  return boundary(__func__, context, code, [&] {
    return create_sampler({Ref<Context>(context), is_normalised, addressing, filter});
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties* list,
                                         cl_int* code) {
  return boundary(__func__, context, code, [&] {
    Sampler sampler{Ref<Context>(context)};
    sampler.property_list = read_properties(list, CL_INVALID_VALUE, [&](auto name, auto value) {
      if (name == CL_SAMPLER_NORMALIZED_COORDS) {
        sampler.is_normalised = value;
      } else if (name == CL_SAMPLER_ADDRESSING_MODE) {
        sampler.addressing = value;
      } else {
        require(name == CL_SAMPLER_FILTER_MODE, CL_INVALID_VALUE,
                "{:#x} is not a sampler property that Weft supports", name);
        sampler.filter = value;
      }
    });
    return create_sampler(std::move(sampler));
  });
}

cl_int clRetainSampler(cl_sampler sampler) {
  return boundary(__func__, sampler, [&] { retain<Sampler>(sampler); });
}

cl_int clReleaseSampler(cl_sampler sampler) {
  return boundary(__func__, sampler, [&] { release<Sampler>(sampler); });
}

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t capacity, void* value,
                        size_t* size) {
  return boundary(__func__, handle, [&] {
    const Sampler& sampler = unwrap<Sampler>(handle);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_SAMPLER_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Sampler>(handle));
      case CL_SAMPLER_CONTEXT:
        return answer.value<cl_context>(sampler.owner.handle());
      case CL_SAMPLER_NORMALIZED_COORDS:
        return answer.value<cl_bool>(sampler.is_normalised);
      case CL_SAMPLER_ADDRESSING_MODE:
        return answer.value<cl_addressing_mode>(sampler.addressing);
      case CL_SAMPLER_FILTER_MODE:
        return answer.value<cl_filter_mode>(sampler.filter);
      case CL_SAMPLER_PROPERTIES:
        return answer.list(sampler.property_list);
      default:
        refuse_query(name);
    }
  });
}
