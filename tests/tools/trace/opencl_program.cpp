// An OpenCL program to trace. It fills a buffer, runs a kernel, reads the buffer, and then does
// what its argument names.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr std::size_t items = 1024;

void check(cl_int code) {
  if (code != CL_SUCCESS) {
    std::fprintf(stderr, "OpenCL returned %d\n", code);
    std::exit(99);
  }
}

cl_kernel build(cl_context context) {
  const char* source = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "twice", nullptr);
  clReleaseProgram(program);
  return kernel;
}

void work(cl_context context, cl_command_queue queue) {
  std::array<int, items> values{};
  const int pattern = 21;
  const std::size_t group = 64;
  cl_kernel kernel = build(context);
  cl_mem buffer = clCreateBuffer(context, 0, sizeof values, nullptr, nullptr);
  check(clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, sizeof values, 0, {}, {}));
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, {}, {}));
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values.data(), 0, {}, {}));
  // On a GPU, this takes the buffer to the host.
  void* const mapped =
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof values, 0, {}, {}, nullptr);
  check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, {}, {}));
  check(clFinish(queue));
  std::printf("%d\n", values.back());
  std::fflush(stdout);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
}

void flush_from_threads(cl_command_queue queue) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([queue] {
      for (int call = 0; call < 2000; ++call) {
        check(clFlush(queue));
      }
    });
  }
}

/// The signal comes while the thread is inside clBuildProgram.
void raise_in_a_call(cl_context context, int signal) {
  const char* source = "kernel void nothing() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  const auto raise = [](cl_program, void* number) {
    const int signal = *static_cast<int*>(number);
    kill(signal == SIGINT ? getppid() : getpid(), signal);
    pause();
  };
  clBuildProgram(program, 0, nullptr, nullptr, raise, &signal);
}

}  // namespace

int main(int argc, char** argv) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  work(context, queue);

  const std::string_view then = argc > 1 ? argv[1] : "";
  if (then == "_exit") {
    _exit(7);
  } else if (then == "die" || then == "interrupt") {
    raise_in_a_call(context, then == "die" ? SIGKILL : SIGINT);
  } else if (then == "threads") {
    flush_from_threads(queue);
  } else if (then == "fork") {
    if (fork() == 0) {
      check(clRetainContext(context));
      _exit(0);
    }
    wait(nullptr);
  } else if (then == "close") {
    closefrom(STDERR_FILENO + 1);
    check(chdir("/"));
    flush_from_threads(queue);
  }
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}
