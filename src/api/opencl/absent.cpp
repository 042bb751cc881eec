#include "api/opencl/absent.hpp"

#include <tuple>
#include <type_traits>

#include "api/opencl/context.hpp"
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

}  // namespace

void add_absent_features(cl_icd_dispatch& table) {
#define WEFT_LACKS(entry, feature, code) \
  fill(table.entry, [] { return Lack{#entry, feature, code}; })
  WEFT_LACKS(clCreatePipe, "pipes", CL_INVALID_OPERATION);
  WEFT_LACKS(clGetPipeInfo, "pipes", CL_INVALID_MEM_OBJECT);
  WEFT_LACKS(clCreateSubDevicesEXT, "cl_ext_device_fission", CL_INVALID_VALUE);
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
