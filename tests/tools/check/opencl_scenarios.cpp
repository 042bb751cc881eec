#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>

#include "scenarios.hpp"

namespace {

constexpr std::size_t count = 100;
constexpr std::size_t bytes = count * sizeof(int);

struct Session {
  Session() {
    cl_platform_id platform = nullptr;
    MUST(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
    const char* source = "kernel void twice(global int* a) { a[get_global_id(0)] *= 2; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    MUST(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);
    kernel = clCreateKernel(program, "twice", nullptr);
    clReleaseProgram(program);
  }
  ~Session() {
    clFinish(queue);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }

  cl_mem make(cl_mem_flags flags = 0, void* host = nullptr) const {
    cl_mem buffer = clCreateBuffer(context, flags, bytes, host, nullptr);  // here: buffer
    MUST(buffer != nullptr);
    return buffer;
  }

  void run_on(cl_mem buffer, std::size_t items = count) const {
    MUST(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) == CL_SUCCESS);
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr) ==
         CL_SUCCESS);
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
};

}  // namespace

SCENARIO(clean) {
  const Session cl;
  std::array<int, count> host{21};
  const std::array buffers{cl.make(CL_MEM_COPY_HOST_PTR, host.data()), cl.make(), cl.make(),
                           cl.make(CL_MEM_USE_HOST_PTR, host.data())};
  clEnqueueCopyBuffer(cl.queue, buffers[0], buffers[1], 0, 0, bytes, 0, nullptr, nullptr);
  void* const mapped = clEnqueueMapBuffer(cl.queue, buffers[2], CL_TRUE, CL_MAP_WRITE, 0, bytes, 0,
                                          nullptr, nullptr, nullptr);
  *static_cast<std::array<int, count>*>(mapped) = host;
  clEnqueueUnmapMemObject(cl.queue, buffers[2], mapped, 0, nullptr, nullptr);
  for (cl_mem buffer : buffers) {
    clRetainMemObject(buffer);
    cl.run_on(buffer);
    int first = 0;
    clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, sizeof first, &first, 0, nullptr, nullptr);
    MUST(first == 42);
    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
  }
}

SCENARIO(double_release) {
  const Session cl;
  cl_mem buffer = cl.make();
  clReleaseMemObject(buffer);
  MUST(clReleaseMemObject(buffer) == CL_INVALID_MEM_OBJECT);  // here: second release
}

SCENARIO(bad_commands) {
  const Session cl;
  cl_mem buffer = cl.make();
  std::array<int, count> host{};
  clEnqueueWriteBuffer(cl.queue, buffer, 1, 4, bytes, &host, 0, {}, {});  // here: long write
  clSetKernelArg(cl.kernel, 0, sizeof buffer, &buffer);
  clReleaseMemObject(buffer);
  clEnqueueReadBuffer(cl.queue, buffer, 1, 0, bytes, &host, 0, {}, {});       // here: late read
  clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, {}, &count, {}, 0, {}, {});  // here: late launch
}

SCENARIO(leaks) {
  const Session cl;
  cl_mem buffer = cl.make();
  clRetainMemObject(buffer);
  clReleaseMemObject(buffer);
}

SCENARIO(shared_memory) {
  const Session cl;
  auto* const values = static_cast<int*>(clSVMAlloc(cl.context, 0, bytes, 0));
  values[0] = 21;
  clSetKernelArgSVMPointer(cl.kernel, 0, values);
  clEnqueueNDRangeKernel(cl.queue, cl.kernel, 1, {}, &count, {}, 0, {}, {});
  clFinish(cl.queue);
  MUST(values[0] == 42);
  clSVMFree(cl.context, values);
  clSVMFree(cl.context, values);                         // here: second free
  MUST(clSVMAlloc(cl.context, 0, bytes, 0) != nullptr);  // here: forgotten
}

SCENARIO(kernel_overrun) {
  const Session cl;
  std::array<int, count> host{};
  cl_mem buffer = cl.make(CL_MEM_COPY_HOST_PTR, host.data());
  cl.run_on(buffer, count + 1);
  clReleaseMemObject(buffer);
}

int main(int count, char** words) { return run_scenarios(count, words); }
