// The step in OpenCL and MPI, which has to drain its queue before each exchange.
//
// It takes every short cut that a CPU device allows. MPI works in the buffers' own memory, with no
// copy and no map, and one clFinish serves both kernels.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "step.hpp"

namespace {

const char* source = R"(
kernel void make_edge(global const uint* values, global uint* edge) {
  uint index = get_global_id(0);
  edge[index] = (values[index] >> 7) + index;
}

kernel void mix_in(global uint* values, global const uint* halo) {
  uint index = get_global_id(0);
  values[index] = values[index] * 5 + halo[index];
})";

void check(cl_int code) { step::require(code == CL_SUCCESS, "an OpenCL call has failed"); }

/// What `create(arguments..., &code)` makes.
template <class Create, class... Arguments>
auto make(Create create, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  const auto made = create(arguments..., &code);
  check(code);
  return made;
}

struct alignas(4096) Array {
  unsigned elements[step::element_counts.back()];
};

void measure(unsigned count) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  cl_context context = make(clCreateContext, nullptr, 1, &device, nullptr, nullptr);
  cl_command_queue queue = make(clCreateCommandQueue, context, device, 0);
  cl_program program = make(clCreateProgramWithSource, context, 1, &source, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));

  Array values{};
  Array edge{};
  Array halo{};
  std::ranges::copy(step::first_values(step::own_rank(), count), values.elements);
  const auto wrap = [&](Array& array) {
    return make(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof array, &array);
  };
  const std::array buffers{wrap(values), wrap(edge), wrap(halo)};
  const auto kernel_for = [&](const char* name, cl_mem second) {
    cl_kernel kernel = make(clCreateKernel, program, name);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffers.data()));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &second));
    return kernel;
  };
  cl_kernel make_edge = kernel_for("make_edge", buffers[1]);
  cl_kernel mix_in = kernel_for("mix_in", buffers[2]);
  const std::size_t items = count;
  const std::size_t group = std::min(count, step::largest_group);
  const auto launch = [&](cl_kernel kernel) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
  };

  const int partner = step::partner();
  const double time = step::time_rounds([&] {
    for (int done = 0; done < step::steps_per_round; ++done) {
      launch(make_edge);
      check(clFinish(queue));
      MPI_Sendrecv(&edge, count, MPI_UNSIGNED, partner, 0, &halo, count, MPI_UNSIGNED, partner, 0,
                   MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      launch(mix_in);
    }
    check(clFinish(queue));
  });
  step::report("clFinish and MPI", {values.elements, values.elements + count}, time);

  std::ranges::for_each(buffers, clReleaseMemObject);
  std::ranges::for_each(std::array{make_edge, mix_in}, clReleaseKernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

}  // namespace

int main() { step::for_each_size(measure); }
