#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <vector>

namespace weft::test {

/// By Kolmogorov's test, at a level that a right sample fails once in thousands.
inline testing::AssertionResult is_poisson(const std::vector<unsigned>& sample, double lambda) {
  std::map<unsigned, double> seen;
  for (const unsigned count : sample) {
    seen[count] += 1.0 / static_cast<double>(sample.size());
  }
  const double reach = 9 * std::sqrt(lambda) + 9;
  const auto least = static_cast<unsigned>(std::max(0.0, lambda - reach));
  const auto most = static_cast<unsigned>(lambda + reach);
  if (seen.begin()->first < least || seen.rbegin()->first > most) {
    return testing::AssertionFailure() << "a count is absurd for lambda " << lambda;
  }
  double excess = 0;
  for (unsigned count = least; count <= most; ++count) {
    excess += seen[count] - std::exp(count * std::log(lambda) - lambda - std::lgamma(count + 1.0));
    if (std::abs(excess) > 2 / std::sqrt(sample.size())) {
      return testing::AssertionFailure()
             << "for lambda " << lambda << ", the share of counts up to " << count << " is out by "
             << excess;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace weft::test
