#pragma once

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

/// The median times of two jobs in milliseconds. They take turns, so both meet the same noise.
template <class First, class Second>
std::pair<double, double> time_in_turns(First first, Second second, int rounds = 31) {
  const auto time = [](auto& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  };
  std::vector<double> firsts;
  std::vector<double> seconds;
  for (int round = 0; round < rounds; ++round) {
    firsts.push_back(time(first));
    seconds.push_back(time(second));
  }
  std::ranges::sort(firsts);
  std::ranges::sort(seconds);
  return {firsts[rounds / 2], seconds[rounds / 2]};
}
