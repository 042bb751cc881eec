#include "api/opencl/absent.hpp"

#include <tuple>
#include <type_traits>

#include "api/opencl/context.hpp"
#include "api/opencl/kernel.hpp"
#include "api/opencl/memory.hpp"
#include "api/opencl/program.hpp"
#include "api/opencl/queue.hpp"

namespace weft::opencl {
namespace {

void check(cl_device_id device) { unwrap_device(device); }
void check(cl_context context) { unwrap<Context>(context); }
void check(cl_command_queue queue) { unwrap<Queue>(queue); }
void check(cl_mem memory) { unwrap<Memory>(memory); }
void check(cl_program program) { unwrap<Program>(program); }
void check(cl_kernel kernel) { unwrap<Kernel>(kernel); }
void check(const void* /*no handle of Weft's*/) {}

struct Lack {
  const char* entry;
  const char* feature;
  cl_int code;
};

template <class Handle>
cl_int report(const Lack& lack, Handle subject) {
  return boundary(lack.entry, subject, [&] {
    check(subject);
    refuse(lack.code, "Weft does not support {}", lack.feature);
  });
}

/// Points `slot` at a function of its own type. `Describe` is a lambda that returns its Lack.
template <class Describe, class Result, class Handle, class... Rest>
void fill(Result (*&slot)(Handle, Rest...), Describe /*describe*/) {
  slot = [](Handle subject, [[maybe_unused]] Rest... rest) -> Result {
    [[maybe_unused]] const cl_int code = report(Describe{}(), subject);
    if constexpr (std::is_same_v<Result, cl_int>) {
      return code;
    } else if constexpr (std::is_pointer_v<Result>) {
      auto last = std::get<sizeof...(Rest) - 1>(std::tuple(rest...));
      if constexpr (std::is_same_v<decltype(last), cl_int*>) {
        if (last != nullptr) {
          *last = code;
        }
      }
      return nullptr;
    }
  };
}

cl_int list_no_image_formats(cl_context context, cl_mem_flags /*flags*/, cl_mem_object_type type,
                             cl_uint room, cl_image_format* formats, cl_uint* count) {
  return boundary("clGetSupportedImageFormats", context, [&] {
    check(context);
    require(type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_VALUE,
            "{:#x} is not a type of image", type);
    require(room != 0 || formats == nullptr, CL_INVALID_VALUE, "num_entries is 0");
    if (count != nullptr) {
      *count = 0;
    }
  });
}

}  // namespace

void add_absent_features(cl_icd_dispatch& table) {
  table.clGetSupportedImageFormats = list_no_image_formats;
#define WEFT_LACKS(entry, feature, code) \
  fill(table.entry, [] { return Lack{#entry, feature, code}; })
  WEFT_LACKS(clCreateImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateImage2D, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateImage3D, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateImageWithProperties, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueReadImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueWriteImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueCopyImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueFillImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueCopyImageToBuffer, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueCopyBufferToImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueMapImage, "images", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetImageInfo, "images", CL_INVALID_MEM_OBJECT);
  WEFT_LACKS(clCreateSampler, "samplers", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateSamplerWithProperties, "samplers", CL_INVALID_OPERATION);
  WEFT_LACKS(clRetainSampler, "samplers", CL_INVALID_SAMPLER);
  WEFT_LACKS(clReleaseSampler, "samplers", CL_INVALID_SAMPLER);
  WEFT_LACKS(clGetSamplerInfo, "samplers", CL_INVALID_SAMPLER);
  WEFT_LACKS(clCreatePipe, "pipes", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetPipeInfo, "pipes", CL_INVALID_MEM_OBJECT);
  WEFT_LACKS(clGetKernelSubGroupInfo, "sub-groups", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetKernelSubGroupInfoKHR, "sub-groups", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateSubDevices, "sub-devices", CL_INVALID_VALUE);
  WEFT_LACKS(clCreateSubDevicesEXT, "sub-devices", CL_INVALID_VALUE);
  WEFT_LACKS(clCreateProgramWithIL, "SPIR-V", CL_INVALID_OPERATION);
  WEFT_LACKS(clSetProgramSpecializationConstant, "SPIR-V", CL_INVALID_OPERATION);
  WEFT_LACKS(clSetProgramReleaseCallback, "program-scope destructors", CL_INVALID_OPERATION);
  WEFT_LACKS(clSetDefaultDeviceCommandQueue, "queues on the device", CL_INVALID_OPERATION);
  WEFT_LACKS(clSetCommandQueueProperty, "changing a queue", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueNativeKernel, "native kernels", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromGLBuffer, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromGLTexture, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromGLTexture2D, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromGLTexture3D, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromGLRenderbuffer, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetGLObjectInfo, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetGLTextureInfo, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueAcquireGLObjects, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueReleaseGLObjects, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetGLContextInfoKHR, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateEventFromGLsyncKHR, "OpenGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateFromEGLImageKHR, "EGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueAcquireEGLObjectsKHR, "EGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clEnqueueReleaseEGLObjectsKHR, "EGL sharing", CL_INVALID_OPERATION);
  WEFT_LACKS(clCreateEventFromEGLSyncKHR, "EGL sharing", CL_INVALID_OPERATION);
#undef WEFT_LACKS
}

}  // namespace weft::opencl
