#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "support/device.hpp"

namespace weft::test {

using Words = std::vector<unsigned>;

/// Gives `launch` so many words of zeros, and returns what it has left in them.
template <class Launch>
Words words_after(std::size_t count, Launch launch) {
  unsigned* words = nullptr;
  EXPECT_EQ(cudaMallocManaged(&words, count * sizeof *words), cudaSuccess);
  const std::unique_ptr<unsigned, decltype(&cudaFree)> owner(words, cudaFree);
  std::fill_n(words, count, 0);
  launch(words);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  return {words, words + count};
}

template <class Function>
Words words_of(std::size_t count, Function value_of) {
  Words words(count);
  for (unsigned i = 0; i < count; ++i) words[i] = value_of(i);
  return words;
}

__host__ __device__ constexpr unsigned mix(unsigned value) {
  value = (value ^ (value >> 15)) * 0x2c1b3c6dU;
  return value ^ (value >> 13);
}

/// Polling puts a kernel on fibres, even if the wait is over before it begins.
template <bool on_fibres>
__device__ void choose_execution() {
  static volatile unsigned gate = 0;
  while (on_fibres && gate != 0) {
  }
}

__device__ inline unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ inline unsigned rank_in_grid() {
  return blockIdx.x * blockDim.x * blockDim.y * blockDim.z + rank_in_block();
}

}  // namespace weft::test
