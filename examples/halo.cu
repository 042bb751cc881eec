// Heat spreads through a plate that is cut into strips, one for each rank. Each step puts a strip's
// edge rows into its neighbours' halos, and an all-reduce finds the hottest cell. All that is one
// CUDA graph, so the host never waits between steps. The answer is known exactly.
//
//   weftcc -std=c++20 -O2 halo.cu -lweft-comm -o halo && mpirun -n 2 ./halo

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <weft/comm.hpp>

namespace comm = weft::comm;

constexpr int width = 256;
constexpr int rows = 32;  // Of one strip. Rows 0 and rows + 1 are its halo.
constexpr int strip = (rows + 2) * width;
constexpr int steps = 200;
constexpr float rate = 0.24F;

/// The plate wraps round, and starts as one wave. Each step scales that by the same factor.
__host__ __device__ float exact_heat(int x, int y, int height, int step) {
  const double factor = 1 + (2 * rate * (cospi(2.0 / width) + cospi(2.0 / height) - 2));
  return float(pow(factor, step) * cospi(2.0 * x / width) * cospi(2.0 * y / height));
}

__global__ void start(float* cells, int first_row, int height) {
  cells[((blockIdx.x + 1) * width) + threadIdx.x] =
      exact_heat(threadIdx.x, first_row + blockIdx.x, height, 0);
}

__global__ void diffuse(const float* before, float* after) {
  const int x = threadIdx.x;
  const int row = (blockIdx.x + 1) * width;
  const float around = before[row + ((x + 1) % width)] + before[row + ((x + width - 1) % width)] +
                       before[row + x - width] + before[row + x + width];
  after[row + x] = before[row + x] + (rate * (around - (4 * before[row + x])));
}

__global__ void find_hottest(const float* cells, float* hottest) {
  float heat = 0;
  for (int row = 1; row <= rows; ++row) {
    for (int x = threadIdx.x; x < width; x += warpSize)
      heat = fmaxf(heat, cells[(row * width) + x]);
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    heat = fmaxf(heat, __shfl_xor_sync(0xffffffff, heat, distance));
  }
  if (threadIdx.x == 0) *hottest = heat;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Fills the halo of the strip at `offset`. Steps take turns between two strips, so a neighbour
/// that is a step ahead overwrites nothing that is still being read.
void exchange(comm::Communicator& world, comm::Window<float>& window, int offset,
              cudaStream_t stream) {
  const int above = (world.rank() + world.size() - 1) % world.size();
  const int below = (world.rank() + 1) % world.size();
  const comm::Notice upwards{0};
  const comm::Notice downwards{1};
  const auto row = [&](int y) { return window.local().subspan(offset + (y * width), width); };
  window.put(row(1), above, offset + ((rows + 1) * width), upwards, stream);
  window.put(row(rows), below, offset, downwards, stream);
  window.wait(below, upwards, stream);
  window.wait(above, downwards, stream);
}

bool simulate() {
  auto world = comm::Communicator::world();
  auto window = comm::Window<float>::allocate(world, (2 * strip) + 1);
  float* const even = window.local().data();
  float* const odd = even + strip;
  const std::span hottest = window.local().last(1);
  const int height = rows * world.size();
  const int first_row = rows * world.rank();

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t two_steps = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  exchange(world, window, 0, stream);
  diffuse<<<rows, width, 0, stream>>>(even, odd);
  exchange(world, window, strip, stream);
  diffuse<<<rows, width, 0, stream>>>(odd, even);
  find_hottest<<<1, 32, 0, stream>>>(even, hottest.data());
  world.all_reduce(hottest, hottest, comm::Reduction::max, stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&two_steps, graph));

  start<<<rows, width, 0, stream>>>(even, first_row, height);
  for (int step = 0; step < steps; step += 2) check(cudaGraphLaunch(two_steps, stream));
  check(cudaStreamSynchronize(stream));
  check(cudaGraphExecDestroy(two_steps));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(stream));

  const float peak = exact_heat(0, 0, height, steps);
  const auto is_close = [&](float a, float b) { return std::abs(a - b) < 1e-3F * peak; };
  int wrong = is_close(hottest[0], peak) ? 0 : 1;
  for (int at = 0; at < rows * width; ++at) {
    const float exact = exact_heat(at % width, first_row + (at / width), height, steps);
    wrong += is_close(even[width + at], exact) ? 0 : 1;
  }
  world.all_reduce(comm::one(wrong), comm::one(wrong), comm::Reduction::sum).wait();
  if (world.rank() == 0) {
    std::printf("After %d steps on %d x %d cells, with halos by %s, the hottest is at %.4f.\n",
                steps, width, height, world.route_to(world.size() - 1).windows.c_str(), hottest[0]);
    std::printf("%s\n", wrong == 0 ? "Every cell is right." : "Some cells are WRONG.");
  }
  return wrong == 0;
}

int main() try {
  return simulate() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "halo: %s\n", error.what());
  return EXIT_FAILURE;
}
