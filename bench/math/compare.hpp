#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <limits>
#include <string>
#include <thread>

namespace bench {

/// For a status of CUDA's or a library's.
inline void check(int status, const char* what) {
  if (status != 0) {
    std::fprintf(stderr, "%s failed with status %d\n", what, status);
    std::exit(1);
  }
}

/// The best time of one run in a short spell of them, in seconds.
inline double best_time(const std::function<void()>& run) {
  using Clock = std::chrono::steady_clock;
  // The other side's threads stop spinning meanwhile.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  double best = std::numeric_limits<double>::infinity();
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(100);
  for (int runs = 0; runs < 2 || Clock::now() < end; ++runs) {
    const Clock::time_point start = Clock::now();
    run();
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

inline void print_heading(const char* peer) {
  std::printf("\n| Case | Weft (ms) | %s (ms) | Speed-up |\n|---|--:|--:|--:|\n", peer);
}

/// Times the two by turns, so that both meet the same noise. Each must wait for its work.
inline void compare(const std::string& name, const std::function<void()>& weft,
                    const std::function<void()>& peer) {
  double ours = std::numeric_limits<double>::infinity();
  double theirs = ours;
  for (int round = 0; round < 3; ++round) {
    ours = std::min(ours, best_time(weft));
    theirs = std::min(theirs, best_time(peer));
  }
  std::printf("| %s | %.3f | %.3f | %.2f |\n", name.c_str(), ours * 1e3, theirs * 1e3,
              theirs / ours);
  std::fflush(stdout);
}

}  // namespace bench
