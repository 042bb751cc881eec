// What the programs here share. Each prints a line "NAME<tab>FIGURE" for each thing that it
// measures.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#define CHECK(call) check(call, #call)

inline void check(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s gives %s\n", call, cudaGetErrorName(code));
  std::exit(EXIT_FAILURE);
}

/// With --small, the problems suit a CPU.
inline bool wants_small(int argc, char** argv) {
  return std::find(argv, argv + argc, std::string_view("--small")) != argv + argc;
}

inline void report(const char* name, double figure, bool is_right = true) {
  if (is_right) {
    std::printf("%s\t%.6g\n", name, figure);
  } else {
    std::printf("%s\tWRONG\n", name);
  }
  std::fflush(stdout);
}

/// The median of what `sample` returns, after a call that warms up.
template <class Sample>
double median_of(int count, Sample sample) {
  sample();
  std::vector<double> samples(count);
  std::generate(samples.begin(), samples.end(), sample);
  std::sort(samples.begin(), samples.end());
  return samples[count / 2];
}

constexpr int timed_batches = 7;
constexpr int runs_in_batch = 5;

/// The device's time for one `enqueue` on the default stream. A run ahead of the first event keeps
/// the device busy, so that the host's time is left out.
template <class Enqueue>
double milliseconds_by_events(Enqueue enqueue) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&end));
  const double median = median_of(timed_batches, [&] {
    enqueue();
    CHECK(cudaEventRecord(start));
    for (int run = 0; run < runs_in_batch; ++run) enqueue();
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaGetLastError());
    float elapsed = 0;
    CHECK(cudaEventElapsedTime(&elapsed, start, end));
    return elapsed / runs_in_batch;
  });
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(end));
  return median;
}
