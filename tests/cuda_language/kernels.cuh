#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <vector>

namespace weft::test {

/// Zeroed memory that the host and kernels share.
template <class T>
class Managed : public std::span<T> {
 public:
  explicit Managed(std::size_t count) : std::span<T>(allocate(count), count) {}
  explicit Managed(const std::vector<T>& values) : Managed(values.size()) {
    std::copy(values.begin(), values.end(), this->begin());
  }
  Managed(const Managed&) = delete;
  Managed& operator=(const Managed&) = delete;
  ~Managed() { cudaFree(this->data()); }

  [[nodiscard]] std::vector<T> values() const { return {this->begin(), this->end()}; }

 private:
  static T* allocate(std::size_t count) {
    void* memory = nullptr;
    if (cudaMallocManaged(&memory, count * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
    return static_cast<T*>(memset(memory, 0, count * sizeof(T)));
  }
};

template <class Body>
__global__ void call_with_rank(Body body) {
  const unsigned in_block = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  body(blockIdx.x * (blockDim.x * blockDim.y * blockDim.z) + in_block);
}

/// Runs `body(rank)` on each thread of a row of blocks.
template <class Body>
void run(unsigned blocks, dim3 block, Body body) {
  call_with_rank<<<blocks, block>>>(body);
  ASSERT_EQ(cudaGetLastError(), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

template <class Body, class T>
__global__ void fill_with(Body body, T* results, std::size_t count) {
  const std::size_t index = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (index < count) results[index] = body(index);
}

/// `body(index)` for each index below `count`.
template <class T, class Body>
std::vector<T> tabulate(std::size_t count, Body body) {
  const Managed<T> results(count);
  fill_with<<<(count + 127) / 128, 128>>>(body, results.data(), count);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  return results.values();
}

/// The line of the last REQUIRE that failed in a kernel.
__managed__ static int failed_line;

#define REQUIRE(...) (void)((__VA_ARGS__) || (::weft::test::failed_line = __LINE__))

/// Runs `body(rank)`, which makes its own checks with REQUIRE.
template <class Body>
void check(unsigned blocks, dim3 block, Body body) {
  const Managed<unsigned> finished(1);
  failed_line = 0;
  run(blocks, block, [body, count = finished.data()] __device__(unsigned rank) {
    body(rank);
    atomicAdd(count, 1);
  });
  EXPECT_EQ(failed_line, 0);
  EXPECT_EQ(finished[0], blocks * block.x * block.y * block.z);
}

}  // namespace weft::test
