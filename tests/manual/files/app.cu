// The manual's app.cu.
#include <cstdio>

__global__ void count(int* values) { values[threadIdx.x] = threadIdx.x; }

int main() {
  int* values = nullptr;
  cudaMallocManaged(&values, 32 * sizeof(int));
  count<<<1, 32>>>(values);
  const bool is_right = cudaDeviceSynchronize() == cudaSuccess && values[31] == 31;
  cudaFree(values);
  std::puts(is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
}
