#include <cstdio>

extern __constant__ int factor;
__device__ int scale(int value);
void launch_in_library(int* out);

// The library has private names like these.
static __device__ int own = 1;
static __global__ void read_own(int* out) { *out = scale(own); }

__managed__ int results[2];

int main() {
  const int five = 5;
  const int seven = 7;
  cudaMemcpyToSymbol(factor, &five, sizeof five);
  cudaMemcpyToSymbol(own, &seven, sizeof seven);
  read_own<<<1, 1>>>(&results[0]);
  launch_in_library(&results[1]);
  cudaDeviceSynchronize();
  std::printf("%d %d\n", results[0], results[1]);
}
