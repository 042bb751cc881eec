// The step as a graph of kernel, put, wait and kernel.

#include <weft/comm.hpp>

#include "step.hpp"

namespace {

__global__ void make_edge(const unsigned* values, unsigned* edge) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  edge[index] = (values[index] >> 7) + index;
}

__global__ void mix_in(unsigned* values, const unsigned* halo) {
  const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
  values[index] = (values[index] * 5) + halo[index];
}

void check(cudaError_t code) { step::require(code == cudaSuccess, cudaGetErrorString(code)); }

void measure(unsigned count) {
  using namespace weft::comm;
  const std::size_t bytes = count * sizeof(unsigned);
  const unsigned threads = std::min(count, step::largest_group);
  Communicator world(MPI_COMM_WORLD);
  // The partner may be a step ahead, so steps use the two halves in turn.
  auto halos = Window<unsigned>::allocate(world, 2 * count);
  unsigned* values = nullptr;
  unsigned* edge = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&values, bytes));
  check(cudaMalloc(&edge, bytes));
  check(cudaStreamCreate(&stream));

  std::array<cudaGraphExec_t, 2> steps{};
  for (const unsigned half : {0, 1}) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    make_edge<<<count / threads, threads, 0, stream>>>(values, edge);
    halos.put({edge, count}, step::partner(), half * count, Notice{}, stream);
    halos.wait(step::partner(), Notice{}, stream);
    mix_in<<<count / threads, threads, 0, stream>>>(values, &halos.local()[half * count]);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&steps[half], graph, 0));
    check(cudaGraphDestroy(graph));
  }

  for (const bool waits_for_each : {false, true}) {
    std::vector<unsigned> on_host = step::first_values(world.rank(), count);
    check(cudaMemcpy(values, on_host.data(), bytes, cudaMemcpyHostToDevice));
    const double time = step::time_rounds([&] {
      for (int done = 0; done < step::steps_per_round; ++done) {
        check(cudaGraphLaunch(steps[done % 2], stream));
        if (waits_for_each) {
          check(cudaStreamSynchronize(stream));
        }
      }
      check(cudaStreamSynchronize(stream));
    });
    check(cudaMemcpy(on_host.data(), values, bytes, cudaMemcpyDeviceToHost));
    step::report(waits_for_each ? "graph, waiting for each" : "graph, running ahead", on_host,
                 time);
  }
  check(cudaDeviceReset());
}

}  // namespace

int main() { step::for_each_size(measure); }
