// What the CUDA runtime itself costs: a chain of tiny kernels, and allocations.
// Prints the median of each case as "NAME MICROSECONDS".
//
//   weftcc -O2 -std=c++20 overhead.cu -o overhead

#include <cstdio>
#include <cstdlib>

#include "overhead.hpp"

namespace {

using namespace overhead;

void check(cudaError_t code) {
  if (code != cudaSuccess) {
    std::fprintf(stderr, "a CUDA call failed: %s\n", cudaGetErrorName(code));
    std::exit(EXIT_FAILURE);
  }
}

__global__ void advance(unsigned* state, unsigned step) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  state[index] = (state[index] * 69069U) + step;
}

/// `submit` puts one whole chain into the stream.
void time_chain(const char* name, unsigned* state, cudaStream_t stream, auto submit) {
  check(cudaMemset(state, 0, state_bytes));
  report(name, [&] {
    submit();
    check(cudaStreamSynchronize(stream));
  });
  State result{};
  check(cudaMemcpy(result.data(), state, state_bytes, cudaMemcpyDeviceToHost));
  verify(result);
}

}  // namespace

int main() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  unsigned* state = nullptr;
  check(cudaMalloc(&state, state_bytes));
  const auto launch_each = [&] {
    for (unsigned step = 0; step < chain_length; ++step) {
      advance<<<items / group_items, group_items, 0, stream>>>(state, step);
    }
    check(cudaGetLastError());
  };
  time_chain("chain_of_launches", state, stream, launch_each);

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_each();
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph));
  time_chain("chain_as_graph", state, stream, [&] { check(cudaGraphLaunch(executable, stream)); });

  constexpr size_t bytes = size_t{1} << 20;
  constexpr unsigned pairs = 200;  // In each sample, as one is too brief for the clock.
  void* block = nullptr;
  report(
      "plain_pair",
      [&] {
        check(cudaMalloc(&block, bytes));
        check(cudaFree(block));
      },
      pairs);
  report(
      "pooled_pair",
      [&] {
        check(cudaMallocAsync(&block, bytes, stream));
        check(cudaFreeAsync(block, stream));
      },
      pairs);
}
