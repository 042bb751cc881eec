#pragma once

#include <cuda_runtime.h>

#include <cstddef>

/// Launches of the tests' kernels, so that the tests themselves are plain C++.
namespace weft::test {

/// values[i] = first + i
void launch_count_from(cudaStream_t stream, int* values, std::size_t count, int first);
void launch_add(cudaStream_t stream, int* values, std::size_t count, int amount);
void launch_trap(cudaStream_t stream);

/// What a rank keeps between the replays of a step.
struct StepState {
  static constexpr int edge_size = 32;

  long round;
  long wrong;  ///< Elements and sums that were not what that round should have had.
  long share;
  long sum;
  long edge[edge_size];
};

/// Checks the last round's sum, and makes the next round's edge.
void launch_begin_step(cudaStream_t stream, StepState* state, int rank, int ranks);
/// Checks the halo, and takes this rank's share of the sum from it.
void launch_end_step(cudaStream_t stream, StepState* state, const long* halo, int source);

/// In `round`, of the first elements of all edges.
__host__ __device__ inline long sum_of_round(long round, int ranks) {
  return round * ranks * (ranks + 1) / 2;
}

}  // namespace weft::test
