#include <cstdio>

__constant__ int base = 10;
__managed__ int total = 1;

__global__ void sum() {
  extern __shared__ int values[];
  values[threadIdx.x] = base + int(threadIdx.x);
  __syncthreads();
  const int mirrored = values[blockDim.x - 1 - threadIdx.x];
  atomicAdd(&total, __shfl_xor_sync(0xffffffff, mirrored, 1));
  if (threadIdx.x == 0) printf("%s %.1f ", "first", sqrtf(float(mirrored + 8)));
}

int main() {
  sum<<<1, 32, 32 * sizeof(int)>>>();
  cudaDeviceSynchronize();
  std::printf("%d\n", total);
}
