// A kernel with two faults, for `weft check` to find. See docs/checking.md.
#include <cstdio>
#include <numeric>
#include <vector>

__global__ void reverse(int* data, int count) {
  __shared__ int staged[128];
  const int i = threadIdx.x;
  if (i < count) staged[i] = data[i];
  if (i <= count) data[i] = staged[count - 1 - i];
}

int main() {
  constexpr int count = 100;
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::vector<int> expected(numbers.rbegin(), numbers.rend());

  int* data = nullptr;
  cudaMalloc(&data, count * sizeof(int));
  cudaMemcpy(data, numbers.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  reverse<<<1, 128>>>(data, count);
  cudaMemcpy(numbers.data(), data, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(data);
  std::puts(numbers == expected ? "right" : "wrong");
}
