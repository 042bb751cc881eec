// Times a grid-stride triad against an OpenMP loop on the same arrays, for grids of several sizes.
// Run it with OMP_WAIT_POLICY=passive, or OpenMP's idle threads spin while the kernel runs.
#include <cstdio>

#include "timing.hpp"

void openmp_triad(double* a, const double* b, const double* c, double scale, std::size_t n);

__global__ void triad(double* a, const double* b, const double* c, double scale, std::size_t n) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    a[i] = b[i] + scale * c[i];
  }
}

int main() {
  constexpr std::size_t n = std::size_t{1} << 25;
  double* a = nullptr;
  if (cudaMallocManaged(&a, 3 * n * sizeof(double)) != cudaSuccess) return 1;
  double* const b = a + n;
  double* const c = b + n;
  for (std::size_t i = 0; i < n; ++i) b[i] = c[i] = static_cast<double>(i);

  int processors = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  std::printf("%-14s %11s %13s %7s\n", "triad, blocks", "CUDA, GB/s", "OpenMP, GB/s", "share");
  for (const int blocks : {4 * processors, 32 * processors, 1024, 16384}) {
    const auto in_cuda = [&] {
      triad<<<blocks, 256>>>(a, b, c, 2, n);
      cudaDeviceSynchronize();
    };
    std::fill_n(a, n, -1);
    in_cuda();
    for (std::size_t i = 0; i < n; ++i) {
      if (a[i] == 3 * b[i]) continue;
      std::fprintf(stderr, "element %zu is wrong\n", i);
      return 1;
    }
    const auto [cuda, openmp] = time_in_turns(in_cuda, [&] { openmp_triad(a, b, c, 2, n); }, 11);
    constexpr double megabytes = 3 * n * sizeof(double) / 1e6;
    std::printf("%-14d %11.1f %13.1f %6.0f%%\n", blocks, megabytes / cuda, megabytes / openmp,
                100 * openmp / cuda);
  }
}
