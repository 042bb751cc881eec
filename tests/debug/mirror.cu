#include <cstdio>

__constant__ int weights[2] = {3, 5};

__device__ int weigh(int value) {
  int weighted = value * weights[value % 2];
  return weighted;  // mark: helper
}

__device__ int swap_ends(const int* tile, int place) {
  __syncthreads();
  return tile[63 - place];  // mark: waiter
}

__global__ void mirror(int* values, int bias) {
  __shared__ int tile[64];
  extern __shared__ float halves[];
  int place = threadIdx.x;
  int2 pair = {place, bias};
  halves[place] = place / 2.0F;
  tile[place] = weigh(blockIdx.x * blockDim.x + place);  // mark: before
  __syncthreads();
  int other = swap_ends(tile, place);
  int neighbour = __shfl_xor_sync(~0U, place, 1);
  values[blockIdx.x * blockDim.x + place] = other + pair.y + (neighbour - 4);  // mark: after
}

int main() {
  int* values = nullptr;
  cudaMallocManaged(&values, 256 * sizeof(int));
  mirror<<<4, 64, 64 * sizeof(float)>>>(values, 7);
  cudaDeviceSynchronize();
  std::printf("result %d\n", values[69]);
}
