#include "comm/queues/kernels.hpp"

namespace weft::test {
namespace {

constexpr unsigned threads = 128;

unsigned blocks_for(std::size_t count) { return (count / threads) + 1; }

__global__ void count_from(int* values, unsigned count, int first) {
  if (const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x; index < count) {
    values[index] = first + index;
  }
}

__global__ void add(int* values, unsigned count, int amount) {
  if (const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x; index < count) {
    values[index] += amount;
  }
}

__global__ void trap() { __trap(); }

__device__ long edge_value(long round, int rank, int index) { return (round * (rank + 1)) + index; }

__global__ void begin_step(StepState* state, int rank, int ranks) {
  state->wrong += state->sum != sum_of_round(state->round, ranks);
  ++state->round;
  for (int index = 0; index < StepState::edge_size; ++index) {
    state->edge[index] = edge_value(state->round, rank, index);
  }
}

__global__ void end_step(StepState* state, const long* halo, int source) {
  for (int index = 0; index < StepState::edge_size; ++index) {
    state->wrong += halo[index] != edge_value(state->round, source, index);
  }
  state->share = halo[0];
}

}  // namespace

void launch_count_from(cudaStream_t stream, int* values, std::size_t count, int first) {
  count_from<<<blocks_for(count), threads, 0, stream>>>(values, count, first);
}

void launch_add(cudaStream_t stream, int* values, std::size_t count, int amount) {
  add<<<blocks_for(count), threads, 0, stream>>>(values, count, amount);
}

void launch_trap(cudaStream_t stream) { trap<<<1, 1, 0, stream>>>(); }

void launch_begin_step(cudaStream_t stream, StepState* state, int rank, int ranks) {
  begin_step<<<1, 1, 0, stream>>>(state, rank, ranks);
}

void launch_end_step(cudaStream_t stream, StepState* state, const long* halo, int source) {
  end_step<<<1, 1, 0, stream>>>(state, halo, source);
}

}  // namespace weft::test
