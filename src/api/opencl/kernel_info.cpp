// Queries on kernels.

#include <array>
#include <numeric>

#include "api/opencl/answer.hpp"
#include "api/opencl/kernel.hpp"
#include "image/opencl_features.hpp"

namespace weft::opencl {
namespace {

cl_kernel_arg_address_qualifier address_qualifier(const image::Argument& argument) {
  switch (argument.kind) {
    case image::ArgumentKind::global_pointer:
    case image::ArgumentKind::texture:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case image::ArgumentKind::constant_pointer:
      return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case image::ArgumentKind::local_pointer:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_qualifier(const image::Argument& argument) {
  if (argument.is_read) {
    return argument.is_written ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_READ_ONLY;
  }
  return argument.is_written ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_NONE;
}

cl_kernel_arg_type_qualifier type_qualifier(const image::Argument& argument) {
  return (argument.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (argument.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (argument.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

/// With only one device, the application need not name it.
const core::Kernel& code_on(const Kernel& kernel, cl_device_id& device) {
  if (device == nullptr && kernel.program()->devices().size() == 1) {
    device = kernel.program()->devices().front();
  }
  unwrap_device(device);
  const core::Kernel* const code = kernel.code_for(device);
  require(code != nullptr, CL_INVALID_DEVICE, "the kernel was not built for that device");
  return *code;
}

std::size_t largest_group(const core::Kernel& code, cl_device_id device) {
  const auto [x, y, z] = code.signature().required_group_shape.value_or(image::GroupShape{});
  const size_t limit = std::min(device->core->limits().group_items, code.traits().group_items);
  return x != 0 ? std::min(size_t{x} * y * z, limit) : limit;
}

std::size_t sub_groups_in(std::size_t items) {
  return (items + image::sub_group_items - 1) / image::sub_group_items;
}

/// From one to three sizes, as a query's input or its answer.
std::size_t count_sides(std::size_t bytes) {
  require(bytes % sizeof(size_t) == 0 && bytes != 0 && bytes <= 3 * sizeof(size_t),
          CL_INVALID_VALUE, "{} bytes are not the sides of a work-group", bytes);
  return bytes / sizeof(size_t);
}

std::size_t product_of_input(const void* input, std::size_t bytes) {
  require(input != nullptr, CL_INVALID_VALUE, "input_value is null");
  const auto* const sides = static_cast<const size_t*>(input);
  return std::accumulate(sides, sides + count_sides(bytes), size_t{1}, std::multiplies());
}

/// All zeros if there is no such group.
std::vector<size_t> shape_with_sub_groups(const core::Kernel& code, cl_device_id device,
                                          std::size_t count, std::size_t dimensions) {
  const std::size_t largest = largest_group(code, device);
  std::vector<size_t> shape(dimensions, 0);
  if (const auto& required = code.signature().required_group_shape) {
    if (count == sub_groups_in(largest)) {
      std::copy_n(required->begin(), dimensions, shape.begin());
    }
  } else if (count != 0 && count <= sub_groups_in(largest)) {
    shape.assign(dimensions, 1);
    shape[0] = std::min(count * image::sub_group_items, largest);
  }
  return shape;
}

}  // namespace
}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t capacity, void* value,
                       size_t* size) {
  return boundary(__func__, handle, [&] {
    const Kernel& kernel = unwrap<Kernel>(handle);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_KERNEL_FUNCTION_NAME:
        return answer.text(kernel.signature().name);
      case CL_KERNEL_NUM_ARGS:
        return answer.value<cl_uint>(kernel.signature().arguments.size());
      case CL_KERNEL_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Kernel>(handle));
      case CL_KERNEL_CONTEXT:
        return answer.value<cl_context>(kernel.program()->owner().handle());
      case CL_KERNEL_PROGRAM:
        return answer.value<cl_program>(kernel.program().handle());
      case CL_KERNEL_ATTRIBUTES:
        return answer.text(kernel.signature().attributes);
      default:
        refuse_query(name);
    }
  });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void* value, size_t* size) {
  return boundary(__func__, handle, [&] {
    const Kernel& kernel = unwrap<Kernel>(handle);
    const image::Argument& argument = kernel.parameter(index);
    const Program& program = *kernel.program();
    require(program.origin() != Program::Origin::source ||
                has_option(program.executable()->options, "-cl-kernel-arg-info"),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without -cl-kernel-arg-info");
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer.value<cl_kernel_arg_address_qualifier>(address_qualifier(argument));
      case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer.value<cl_kernel_arg_access_qualifier>(access_qualifier(argument));
      case CL_KERNEL_ARG_TYPE_NAME:
        return answer.text(argument.type_name);
      case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer.value<cl_kernel_arg_type_qualifier>(type_qualifier(argument));
      case CL_KERNEL_ARG_NAME:
        return answer.text(argument.name);
      default:
        refuse_query(name);
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void* value,
                                size_t* size) {
  return boundary(__func__, handle, [&] {
    const Kernel& kernel = unwrap<Kernel>(handle);
    const core::Kernel& code = code_on(kernel, device);
    const auto [x, y, z] = kernel.signature().required_group_shape.value_or(image::GroupShape{});
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_KERNEL_WORK_GROUP_SIZE:
        return answer.value<size_t>(largest_group(code, device));
      case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer.list(std::array<size_t, 3>{x, y, z});
      case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer.value<cl_ulong>(kernel.local_bytes(code));
      case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer.value<size_t>(code.traits().group_multiple);
      case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer.value<cl_ulong>(code.traits().private_bytes);
      default:
        refuse_query(name);
    }
  });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_bytes, const void* input, size_t capacity, void* value,
                               size_t* size) {
  return boundary(__func__, handle, [&] {
    const core::Kernel& code = code_on(unwrap<Kernel>(handle), device);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        product_of_input(input, input_bytes);
        return answer.value<size_t>(image::sub_group_items);
      case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return answer.value<size_t>(sub_groups_in(product_of_input(input, input_bytes)));
      case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        require(input_bytes == sizeof(size_t), CL_INVALID_VALUE, "the input is one size_t");
        return answer.list(shape_with_sub_groups(code, device, product_of_input(input, input_bytes),
                                                 value != nullptr ? count_sides(capacity) : 3));
      case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return answer.value<size_t>(sub_groups_in(largest_group(code, device)));
      case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return answer.value<size_t>(0);
      default:
        refuse_query(name);
    }
  });
}
