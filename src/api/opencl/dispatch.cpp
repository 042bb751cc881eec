#include "api/opencl/absent.hpp"
#include "api/opencl/cl.hpp"

namespace weft::opencl {
namespace {

/// All but Direct3D's entry points, which exist only on Windows.
cl_icd_dispatch make_table() {
  cl_icd_dispatch table{
      .clGetPlatformIDs = clGetPlatformIDs,
      .clGetPlatformInfo = clGetPlatformInfo,
      .clGetDeviceIDs = clGetDeviceIDs,
      .clGetDeviceInfo = clGetDeviceInfo,
      .clCreateContext = clCreateContext,
      .clCreateContextFromType = clCreateContextFromType,
      .clRetainContext = clRetainContext,
      .clReleaseContext = clReleaseContext,
      .clGetContextInfo = clGetContextInfo,
      .clCreateCommandQueue = clCreateCommandQueue,
      .clRetainCommandQueue = clRetainCommandQueue,
      .clReleaseCommandQueue = clReleaseCommandQueue,
      .clGetCommandQueueInfo = clGetCommandQueueInfo,
      .clCreateBuffer = clCreateBuffer,
      .clRetainMemObject = clRetainMemObject,
      .clReleaseMemObject = clReleaseMemObject,
      .clGetMemObjectInfo = clGetMemObjectInfo,
      .clCreateProgramWithSource = clCreateProgramWithSource,
      .clCreateProgramWithBinary = clCreateProgramWithBinary,
      .clRetainProgram = clRetainProgram,
      .clReleaseProgram = clReleaseProgram,
      .clBuildProgram = clBuildProgram,
      .clUnloadCompiler = clUnloadCompiler,
      .clGetProgramInfo = clGetProgramInfo,
      .clGetProgramBuildInfo = clGetProgramBuildInfo,
      .clCreateKernel = clCreateKernel,
      .clCreateKernelsInProgram = clCreateKernelsInProgram,
      .clRetainKernel = clRetainKernel,
      .clReleaseKernel = clReleaseKernel,
      .clSetKernelArg = clSetKernelArg,
      .clGetKernelInfo = clGetKernelInfo,
      .clGetKernelWorkGroupInfo = clGetKernelWorkGroupInfo,
      .clWaitForEvents = clWaitForEvents,
      .clGetEventInfo = clGetEventInfo,
      .clRetainEvent = clRetainEvent,
      .clReleaseEvent = clReleaseEvent,
      .clGetEventProfilingInfo = clGetEventProfilingInfo,
      .clFlush = clFlush,
      .clFinish = clFinish,
      .clEnqueueReadBuffer = clEnqueueReadBuffer,
      .clEnqueueWriteBuffer = clEnqueueWriteBuffer,
      .clEnqueueCopyBuffer = clEnqueueCopyBuffer,
      .clEnqueueMapBuffer = clEnqueueMapBuffer,
      .clEnqueueUnmapMemObject = clEnqueueUnmapMemObject,
      .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel,
      .clEnqueueTask = clEnqueueTask,
      .clEnqueueMarker = clEnqueueMarker,
      .clEnqueueWaitForEvents = clEnqueueWaitForEvents,
      .clEnqueueBarrier = clEnqueueBarrier,
      .clGetExtensionFunctionAddress = clGetExtensionFunctionAddress,
      .clSetEventCallback = clSetEventCallback,
      .clCreateSubBuffer = clCreateSubBuffer,
      .clSetMemObjectDestructorCallback = clSetMemObjectDestructorCallback,
      .clCreateUserEvent = clCreateUserEvent,
      .clSetUserEventStatus = clSetUserEventStatus,
      .clEnqueueReadBufferRect = clEnqueueReadBufferRect,
      .clEnqueueWriteBufferRect = clEnqueueWriteBufferRect,
      .clEnqueueCopyBufferRect = clEnqueueCopyBufferRect,
      .clRetainDeviceEXT = clRetainDevice,
      .clReleaseDeviceEXT = clReleaseDevice,
      .clRetainDevice = clRetainDevice,
      .clReleaseDevice = clReleaseDevice,
      .clCreateProgramWithBuiltInKernels = clCreateProgramWithBuiltInKernels,
      .clCompileProgram = clCompileProgram,
      .clLinkProgram = clLinkProgram,
      .clUnloadPlatformCompiler = clUnloadPlatformCompiler,
      .clGetKernelArgInfo = clGetKernelArgInfo,
      .clEnqueueFillBuffer = clEnqueueFillBuffer,
      .clEnqueueMigrateMemObjects = clEnqueueMigrateMemObjects,
      .clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList,
      .clEnqueueBarrierWithWaitList = clEnqueueBarrierWithWaitList,
      .clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform,
      .clCreateCommandQueueWithProperties = clCreateCommandQueueWithProperties,
      .clSVMAlloc = clSVMAlloc,
      .clSVMFree = clSVMFree,
      .clEnqueueSVMFree = clEnqueueSVMFree,
      .clEnqueueSVMMemcpy = clEnqueueSVMMemcpy,
      .clEnqueueSVMMemFill = clEnqueueSVMMemFill,
      .clEnqueueSVMMap = clEnqueueSVMMap,
      .clEnqueueSVMUnmap = clEnqueueSVMUnmap,
      .clSetKernelArgSVMPointer = clSetKernelArgSVMPointer,
      .clSetKernelExecInfo = clSetKernelExecInfo,
      .clCloneKernel = clCloneKernel,
      .clEnqueueSVMMigrateMem = clEnqueueSVMMigrateMem,
      .clGetDeviceAndHostTimer = clGetDeviceAndHostTimer,
      .clGetHostTimer = clGetHostTimer,
      .clCreateBufferWithProperties = clCreateBufferWithProperties,
      .clSetContextDestructorCallback = clSetContextDestructorCallback,
  };
  add_absent_features(table);
  return table;
}

}  // namespace

const cl_icd_dispatch* dispatch_table() {
  static const cl_icd_dispatch table = make_table();
  return &table;
}

}  // namespace weft::opencl
