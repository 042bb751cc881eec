#include <cassert>

#include "api/cuda/kernels.hpp"

namespace weft::test {
namespace kernels {

__device__ int counter = 7;
__constant__ int table[4] = {1, 2, 3, 4};
__managed__ int tally = 100;

__global__ void add(int* values, int amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

__global__ void write_shape(dim3* grid_and_block) {
  if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z == 0) {
    grid_and_block[0] = gridDim;
    grid_and_block[1] = blockDim;
  }
}

__global__ void sum_mixed(char first, Mixed second, float third, double* sum) {
  *sum = first + second.small + second.large + second.tail[2] + third;
}

__device__ void reverse(int* values, int* shared) {
  shared[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = shared[blockDim.x - 1 - threadIdx.x];
}

__global__ void reverse_in_static(int* values) {
  __shared__ int shared[256];
  reverse(values, shared);
}

__global__ void reverse_in_dynamic(int* values, unsigned shared_ints) {
  extern __shared__ int shared[];
  reverse(values, shared + shared_ints - blockDim.x);
}

__global__ void __launch_bounds__(64) at_most_64_threads() {}

__global__ void assert_positive([[maybe_unused]] int value) { assert(value > 0); }

__global__ void bump_variables() {
  counter += table[1];
  tally += table[1];
}

__global__ void count_blocks(int* done, const int* other) {
  for (const long long start = clock64(); clock64() - start < 100'000;) {
  }
  if (atomicAdd(done, 1) == static_cast<int>(gridDim.x) - 1) {
    done[1] = *static_cast<const volatile int*>(other);
  }
}

__device__ void* leaked;

__global__ void leak() { leaked = malloc(1); }

__global__ void try_malloc(size_t bytes, int* succeeded) {
  auto* const block = static_cast<volatile char*>(malloc(bytes));
  *succeeded = block != nullptr;
  if (block != nullptr) {
    block[bytes - 1] = 1;
    free(const_cast<char*>(block));
  }
}

}  // namespace kernels

void (*add)(int*, int) = kernels::add;
void (*append_digit)(int*, int) = kernels::append_digit;
void (*write_shape)(dim3*) = kernels::write_shape;
void (*sum_mixed)(char, Mixed, float, double*) = kernels::sum_mixed;
void (*reverse_in_static)(int*) = kernels::reverse_in_static;
void (*reverse_in_dynamic)(int*, unsigned) = kernels::reverse_in_dynamic;
void (*at_most_64_threads)() = kernels::at_most_64_threads;
void (*assert_positive)(int) = kernels::assert_positive;
void (*bump_variables)() = kernels::bump_variables;
void (*count_blocks)(int*, const int*) = kernels::count_blocks;
void (*leak)() = kernels::leak;
void (*try_malloc)(size_t, int*) = kernels::try_malloc;

const void* counter_symbol = &kernels::counter;
const void* table_symbol = &kernels::table;
int* tally = &kernels::tally;

}  // namespace weft::test
