#include <alloca.h>

#include "compiler/cuda_model/words.cuh"

namespace weft::test {
namespace {

struct Wide {
  unsigned words[9];
};

struct Shape {
  __device__ virtual Wide measure(Wide wide) const = 0;
  __device__ virtual ~Shape() = default;
};

struct Plain : Shape {
  __device__ Wide measure(Wide wide) const override { return wide; }
};

struct Placed : Shape {
  __device__ Wide measure(Wide wide) const override {
    extern __shared__ unsigned given[];
    wide.words[8] += given[threadIdx.x] + blockIdx.x;
    return wide;
  }
};

__device__ Shape* shapes[2];

__global__ void make_shapes() {
  shapes[0] = new Plain;
  shapes[1] = new Placed;
}

__global__ void measure_shapes(unsigned* out) {
  extern __shared__ unsigned same_memory[];
  __shared__ unsigned own[50];
  same_memory[threadIdx.x] = 100 * threadIdx.x;
  own[threadIdx.x] = 7;
  __syncthreads();
  Wide wide{};
  wide.words[8] = own[49 - threadIdx.x];
  out[rank_in_grid()] = shapes[threadIdx.x % 2]->measure(wide).words[8];
}

__global__ void delete_shapes() { delete shapes[threadIdx.x]; }

TEST(Calls, AnObjectOfOneKernelIsCalledInAnother) {
  const Words out = words_after(100, [](unsigned* out) {
    make_shapes<<<1, 1>>>();
    measure_shapes<<<2, 50, 200>>>(out);
    delete_shapes<<<1, 2>>>();
  });

  EXPECT_EQ(out, words_of(100, [](unsigned i) { return i % 2 ? 7 + i % 50 * 100 + i / 50 : 7; }));
}

__device__ unsigned tree_sum(unsigned gap) {
  __shared__ unsigned sums[64];
  if (gap == blockDim.x) {
    sums[threadIdx.x] = threadIdx.x;
  } else {
    tree_sum(2 * gap);
    if (threadIdx.x < gap) sums[threadIdx.x] += sums[threadIdx.x + gap];
  }
  __syncthreads();
  const unsigned first = sums[0];
  __syncthreads();
  return first;
}

__global__ void sum_recursively(unsigned* out) { out[rank_in_grid()] = tree_sum(1); }

TEST(Calls, ARecursiveFunctionMayHaveBarriers) {
  EXPECT_EQ(words_after(128, [](unsigned* out) { sum_recursively<<<2, 64>>>(out); }),
            Words(128, 63 * 32));
}

__global__ void use_stack(unsigned* out) {
  const unsigned count = 1 + 50 * threadIdx.x;
  auto* words = static_cast<unsigned*>(alloca(count * sizeof(unsigned)));
  for (unsigned i = 0; i < count; ++i) words[i] = threadIdx.x;
  __syncthreads();
  for (unsigned i = 0; i < count; ++i) out[threadIdx.x] += words[i];
}

TEST(Calls, MemoryFromAllocaSurvivesABarrier) {
  ASSERT_EQ(cudaDeviceSetLimit(cudaLimitStackSize, 9 << 10), cudaSuccess);
  EXPECT_EQ(words_after(40, [](unsigned* out) { use_stack<<<1, 40>>>(out); }),
            words_of(40, [](unsigned i) { return i * (1 + 50 * i); }));
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 10), cudaSuccess);
}

__global__ void exhaust_heap(unsigned* out) {
  void* first = malloc(5 << 20);
  out[0] = first != nullptr && malloc(5 << 20) == nullptr;
  free(first);
  void* second = malloc(5 << 20);
  out[1] = second != nullptr;
  free(second);
}

TEST(Calls, TheHeapHasALimitAndReusesWhatIsFreed) {
  EXPECT_EQ(words_after(2, [](unsigned* out) { exhaust_heap<<<1, 1>>>(out); }), (Words{1, 1}));
}

}  // namespace
}  // namespace weft::test
