// Heat spreads through a square plate whose edges are kept cold. The plate starts in a sum of two
// sine waves, so the answer is known exactly, and the program checks its result against that.
//
//   weftcc -O2 heat.cu -o heat && ./heat

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

constexpr int side = 512;  // Cells inside the cold edge.
constexpr int tile = 32;
constexpr int steps = 400;
constexpr float rate = 0.24F;

struct Wave {
  int across, down;
  float height;
};

constexpr Wave waves[] = {{1, 1, 1.0F}, {5, 3, 0.6F}};

/// Each step scales a sine wave by the same factor, which is smaller for a shorter wave.
__host__ __device__ float exact_heat(int x, int y, int step) {
  double heat = 0;
  for (const Wave& wave : waves) {
    const double across = double(wave.across) / (side + 1);
    const double down = double(wave.down) / (side + 1);
    const double factor = 1 + (2 * rate * (cospi(across) + cospi(down) - 2));
    heat += wave.height * pow(factor, step) * sinpi(across * (x + 1)) * sinpi(down * (y + 1));
  }
  return float(heat);
}

__global__ void start(float* plate) {
  const int x = (blockIdx.x * tile) + threadIdx.x;
  const int y = (blockIdx.y * tile) + threadIdx.y;
  plate[(y * side) + x] = exact_heat(x, y, 0);
}

__global__ void diffuse(const float* before, float* after) {
  const int x = (blockIdx.x * tile) + threadIdx.x;
  const int y = (blockIdx.y * tile) + threadIdx.y;
  const int at = (y * side) + x;
  const float around = (x > 0 ? before[at - 1] : 0) + (x < side - 1 ? before[at + 1] : 0) +
                       (y > 0 ? before[at - side] : 0) + (y < side - 1 ? before[at + side] : 0);
  after[at] = before[at] + (rate * (around - (4 * before[at])));
}

__managed__ unsigned worst_error;  // The bits of a float, which order as it does when positive.

/// Each row of a block is a warp, which agrees on its worst cell by shuffles.
__global__ void compare(const float* plate) {
  const int x = (blockIdx.x * tile) + threadIdx.x;
  const int y = (blockIdx.y * tile) + threadIdx.y;
  unsigned error = __float_as_uint(fabsf(plate[(y * side) + x] - exact_heat(x, y, steps)));
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    error = max(error, __shfl_xor_sync(0xffffffff, error, distance));
  }
  if (threadIdx.x == 0) atomicMax(&worst_error, error);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "heat: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

void draw(const float* plate) {
  constexpr char shades[] = " .:-=+*#%@";
  for (int y = 16; y < side; y += 32) {
    for (int x = 4; x < side; x += 8) {
      std::putchar(shades[std::clamp(int(plate[(y * side) + x] * 7), 0, 9)]);
    }
    std::putchar('\n');
  }
}

int main() {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  float* plate = nullptr;
  float* spare = nullptr;
  check(cudaMallocManaged(&plate, sizeof(float) * side * side));
  check(cudaMallocManaged(&spare, sizeof(float) * side * side));
  cudaEvent_t began = nullptr;
  cudaEvent_t ended = nullptr;
  check(cudaEventCreate(&began));
  check(cudaEventCreate(&ended));

  const dim3 grid(side / tile, side / tile);
  const dim3 block(tile, tile);
  start<<<grid, block>>>(plate);
  check(cudaEventRecord(began));
  for (int step = 0; step < steps; ++step) {
    diffuse<<<grid, block>>>(plate, spare);
    std::swap(plate, spare);
  }
  check(cudaEventRecord(ended));
  compare<<<grid, block>>>(plate);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());

  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, began, ended));
  float error = 0;
  std::memcpy(&error, &worst_error, sizeof error);
  const bool is_right = error < 1e-4F;
  draw(plate);
  std::printf("%d steps on %d x %d cells took %.1f ms on %s.\n", steps, side, side, milliseconds,
              device.name);
  std::printf("The largest error is %.1e, which is %s.\n", error, is_right ? "right" : "WRONG");
  check(cudaFree(plate));
  check(cudaFree(spare));
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
