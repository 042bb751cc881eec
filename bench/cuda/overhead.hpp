// What overhead.cu and opencl_chain.cpp share, so that they time the same chain in the same way.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace overhead {

constexpr unsigned chain_length = 1000;
constexpr unsigned items = 256;
constexpr unsigned group_items = 64;
constexpr unsigned warm_ups = 5;
constexpr unsigned samples = 101;

using State = std::array<unsigned, items>;
constexpr std::size_t state_bytes = sizeof(State);

/// Prints the median time of `work`, which each sample does `repeats` times.
void report(const char* name, auto work, unsigned repeats = 1) {
  std::array<double, warm_ups + samples> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (unsigned repeat = 0; repeat < repeats; ++repeat) {
      work();
    }
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin() + warm_ups, times.end());
  std::printf("%-18s %10.3f\n", name, times[warm_ups + (samples / 2)] / repeats);
}

/// Ends the process unless `result` is what all the chains of one report make of zeros.
inline void verify(const State& result) {
  unsigned expected = 0;
  for (unsigned step = 0; step < (warm_ups + samples) * chain_length; ++step) {
    expected = (expected * 69069U) + (step % chain_length);
  }
  if (std::count(result.begin(), result.end(), expected) != items) {
    std::fprintf(stderr, "the chain's result is wrong\n");
    std::exit(EXIT_FAILURE);
  }
}

}  // namespace overhead
