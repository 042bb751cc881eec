// How time and memory grow when a program asks for ten times as much of one thing.
// Each size runs in processes of its own, with no kernel cache.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "../clbench/src/opencl.hpp"

namespace {

using Clock = std::chrono::steady_clock;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

__global__ void increment(int* counts) { counts[(blockIdx.x * blockDim.x) + threadIdx.x] += 1; }

int* zeros(std::size_t count) {
  int* counts = nullptr;
  require(cudaMalloc(&counts, count * sizeof(int)) == cudaSuccess, "out of memory");
  cudaMemset(counts, 0, count * sizeof(int));
  return counts;
}

void expect(const int* count, int wanted) {
  int found = 0;
  cudaMemcpy(&found, count, sizeof found, cudaMemcpyDeviceToHost);
  require(found == wanted, "a wrong result");
}

void work_items(int count) {
  int* counts = zeros(count);
  for (int launch = 0; launch < 4; ++launch) increment<<<count / 250, 250>>>(counts);
  expect(counts + count - 1, 4);
}

/// Four chains, each of which also waits for its neighbour.
void graph_nodes(int count) {
  constexpr int chains = 4;
  int* counts = zeros(chains);
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  std::vector<cudaGraphNode_t> nodes(count);
  for (int i = 0; i < count; ++i) {
    int* own = counts + (i % chains);
    void* arguments[] = {&own};
    const cudaKernelNodeParams launch{reinterpret_cast<void*>(increment), 1, 1, 0, arguments};
    const int before = i < chains ? 0 : 2;
    cudaGraphAddKernelNode(&nodes[i], graph, &nodes[std::max(i - chains, 0)], before, &launch);
  }
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph, 0);
  for (int launch = 0; launch < 2; ++launch) cudaGraphLaunch(executable, nullptr);
  expect(counts, 2 * count / chains);
  cudaGraphExecDestroy(executable);
  cudaGraphDestroy(graph);
}

void live_allocations(int count) {
  std::vector<int*> all(count);
  for (int*& each : all) each = zeros(32);
  for (int* each : all) increment<<<1, 32>>>(each);
  for (const int* each : all) expect(each, 1);
  for (int* each : all) cudaFree(each);
}

/// Runs each of so many kernels on each of so many buffers.
void in_opencl(int kernels, int buffers) {
  std::string source;
  for (int i = 0; i < kernels; ++i) {
    source += "kernel void k" + std::to_string(i) + "(global int* a) { int i = get_global_id(0);" +
              " if (a[i] >= " + std::to_string(i) + ") a[i] += 1; }\n";
  }
  const clbench::Device device;
  const clbench::Program program = device.build(source);
  int values[32] = {};
  std::vector<clbench::Buffer> all;
  for (int i = 0; i < buffers; ++i) {
    device.write(all.emplace_back(device.allocate(sizeof values)).get(), values, sizeof values);
  }
  for (int i = 0; i < kernels; ++i) {
    clbench::Kernel kernel(program, ("k" + std::to_string(i)).c_str());
    for (const clbench::Buffer& buffer : all) {
      kernel.bind(buffer.get());
      device.enqueue(kernel, {{32}, {32}});
    }
  }
  device.read(all.back().get(), values, sizeof values);
  require(values[31] == kernels, "a wrong result");
}

struct Cost {
  double milliseconds = 1e9;
  double megabytes = 0;  ///< Of the process or of its compiler, whichever is more.
};

/// The least time of three.
Cost cost_of(void (*job)(int), int count) {
  Cost cost;
  for (int round = 0; round < 3; ++round) {
    std::fflush(stdout);
    const Clock::time_point start = Clock::now();
    if (fork() == 0) {
      job(count);
      std::_Exit(0);
    }
    int status = 0;
    rusage usage{};
    require(wait3(&status, 0, &usage) > 0 && status == 0, "a case failed");
    const std::chrono::duration<double, std::milli> time = Clock::now() - start;
    cost = {std::min(cost.milliseconds, time.count()), usage.ru_maxrss / 1e3};
  }
  return cost;
}

void report(const char* name, int count, void (*job)(int)) {
  const Cost small = cost_of(job, count);
  const Cost large = cost_of(job, 10 * count);
  std::printf("%-18s %9d %8.1f %8.1f %6.1f %8.1f %8.1f %6.1f\n", name, count, small.milliseconds,
              large.milliseconds, large.milliseconds / small.milliseconds, small.megabytes,
              large.megabytes, large.megabytes / small.megabytes);
}

}  // namespace

int main() try {
  setenv("WEFT_CACHE_SIZE", "0", 1);
  std::printf("%-18s %9s %8s %8s %6s %8s %8s %6s\n", "growth", "N", "N, ms", "10N, ms", "ratio",
              "N, MB", "10N, MB", "ratio");
  report("work-items", 20'000'000, work_items);
  report("graph nodes", 20'000, graph_nodes);
  report("CUDA allocations", 20'000, live_allocations);
  report("OpenCL buffers", 20'000, [](int count) { in_opencl(1, count); });
  report("kernels", 200, [](int count) { in_opencl(count, 1); });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
