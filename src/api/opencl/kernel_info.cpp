// Queries on kernels.

#include <array>

#include "api/opencl/answer.hpp"
#include "api/opencl/kernel.hpp"

namespace weft::opencl {
namespace {

cl_kernel_arg_address_qualifier address_qualifier(const image::Argument& argument) {
  switch (argument.kind) {
    case image::ArgumentKind::global_pointer:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case image::ArgumentKind::constant_pointer:
      return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case image::ArgumentKind::local_pointer:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_type_qualifier type_qualifier(const image::Argument& argument) {
  return (argument.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (argument.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (argument.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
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
        return answer.value<cl_kernel_arg_access_qualifier>(CL_KERNEL_ARG_ACCESS_NONE);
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
    if (device == nullptr && kernel.program()->devices().size() == 1) {
      device = kernel.program()->devices().front();
    }
    const core::Kernel* const code = kernel.code_for(device);
    require(code != nullptr, CL_INVALID_DEVICE, "the kernel was not built for that device");
    const auto [x, y, z] = kernel.signature().required_group_shape.value_or(image::GroupShape{});
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_KERNEL_WORK_GROUP_SIZE: {
        const size_t limit =
            std::min(device->core->limits().group_items, code->traits().group_items);
        return answer.value<size_t>(x != 0 ? std::min(size_t{x} * y * z, limit) : limit);
      }
      case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer.list(std::array<size_t, 3>{x, y, z});
      case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer.value<cl_ulong>(kernel.local_bytes(*code));
      case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer.value<size_t>(code->traits().group_multiple);
      case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer.value<cl_ulong>(code->traits().private_bytes);
      default:
        refuse_query(name);
    }
  });
}
