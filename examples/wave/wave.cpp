// A wave dies away on a ring of string, which is cut into a piece for each rank. Each step is a
// halo exchange, a SYCL kernel, an OpenCL kernel and a CUDA kernel. They share one queue and one
// allocation, and run as one graph. The answer is known exactly.
//
//   weftcc -O2 -c move.cu
//   weftcc -fsycl -std=c++20 -O2 wave.cpp move.o -lweft-comm -lweft-interop -lOpenCL -o wave
//   mpirun -n 2 ./wave

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <cuda_runtime_api.h>

#include <numbers>
#include <sycl/sycl.hpp>
#include <weft/comm.hpp>
#include <weft/interop.hpp>

namespace comm = weft::comm;
using weft::interop::view_as;

void launch_move(float* height, const float* speed, int cells, cudaStream_t stream);

namespace {

constexpr int cells = 1024;  // Of one piece.
constexpr int crests = 8;    // On one piece, and there is one more on the whole ring.
constexpr int steps = 500;
constexpr float tension = 0.5F;
constexpr float drag = 0.999F;

constexpr const char* opencl_source = R"(
  kernel void slow(global float* speed, float drag) { speed[get_global_id(0)] *= drag; }
)";

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

cl_kernel build_slow(cl_command_queue queue) {
  cl_context context = nullptr;
  check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr));
  const char* source = opencl_source;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "slow", nullptr);
  check(clReleaseProgram(program));
  return kernel;
}

/// A sine wave keeps its shape, so one number follows all of it.
double exact_amplitude(double angle) {
  double height = 1;
  double speed = 0;
  for (int step = 0; step < steps; ++step) {
    speed = drag * (speed + (tension * ((2 * std::cos(angle)) - 2) * height));
    height += speed;
  }
  return height;
}

bool simulate() {
  auto world = comm::Communicator::world();
  const int left = (world.rank() + world.size() - 1) % world.size();
  const int right = (world.rank() + 1) % world.size();

  // One queue...
  sycl::queue queue{sycl::property::queue::in_order()};
  auto* const stream = view_as<cudaStream_t>(queue);
  auto* const commands = view_as<cl_command_queue>(queue);

  // ...and one allocation: the speeds, then the heights between the two cells of their halo.
  auto* const speed = sycl::malloc_device<float>((2 * cells) + 2, queue);
  float* const height = speed + cells + 1;
  auto* const speed_buffer = view_as<cl_mem>(speed, sizeof(float) * cells, commands);

  cl_kernel slow = build_slow(commands);
  check(clSetKernelArg(slow, 0, sizeof(cl_mem), &speed_buffer));
  check(clSetKernelArg(slow, 1, sizeof drag, &drag));
  const std::size_t work_items = cells;

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  comm::together(queue, [&](comm::On all) {
    world.send({height, 1}, left, 0, all);
    world.send({height + cells - 1, 1}, right, 1, all);
    world.receive({height + cells, 1}, right, 0, all);
    world.receive({height - 1, 1}, left, 1, all);
  });
  queue.parallel_for(cells, [=](int at) {
    speed[at] += tension * (height[at - 1] + height[at + 1] - (2 * height[at]));
  });
  check(clEnqueueNDRangeKernel(commands, slow, 1, nullptr, &work_items, nullptr, 0, nullptr,
                               nullptr));
  launch_move(height, speed, cells, stream);
  check(cudaStreamEndCapture(stream, &graph));

  std::size_t nodes = 0;
  cudaGraphExec_t one_step = nullptr;
  check(cudaGraphGetNodes(graph, nullptr, &nodes));
  check(cudaGraphInstantiate(&one_step, graph, 0));

  const double angle = 2 * std::numbers::pi * (crests + (1.0 / world.size())) / cells;
  const auto shape = [&](int at) { return std::sin(angle * ((world.rank() * cells) + at)); };
  std::vector<float> heights(cells);
  for (int at = 0; at < cells; ++at) heights[at] = static_cast<float>(shape(at));
  queue.fill(speed, 0.0F, cells);
  queue.copy(heights.data(), height, cells);
  for (int step = 0; step < steps; ++step) check(cudaGraphLaunch(one_step, stream));
  queue.copy(height, heights.data(), cells).wait_and_throw();

  check(cudaGraphExecDestroy(one_step));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(stream));
  check(clReleaseKernel(slow));
  check(clReleaseMemObject(speed_buffer));
  check(clReleaseCommandQueue(commands));
  sycl::free(speed, queue);

  const double amplitude = exact_amplitude(angle);
  int wrong = 0;
  for (int at = 0; at < cells; ++at) {
    wrong += std::abs(heights[at] - (amplitude * shape(at))) < 1e-4 ? 0 : 1;
  }
  world.all_reduce(comm::one(wrong), comm::one(wrong), comm::Reduction::sum).wait();
  if (world.rank() == 0) {
    std::printf(
        "After %d runs of a graph of %zu nodes, the wave on %d cells has the amplitude "
        "%.4f.\n%s\n",
        steps, nodes, cells * world.size(), std::abs(amplitude),
        wrong == 0 ? "Every cell is right." : "Some cells are WRONG.");
  }
  return wrong == 0;
}

}  // namespace

int main() try {
  return simulate() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "wave: %s\n", error.what());
  return EXIT_FAILURE;
}
