#pragma once

#include <vector>

namespace weft::math::random {

/// A Poisson distribution, with a cell for each count whose probability a double can hold.
struct PoissonTable {
  /// The tables grow as the root of lambda, which is positive and no more than this.
  static constexpr double most_lambda = 400000;

  explicit PoissonTable(double mean);

  double lambda;
  unsigned first_count;
  /// For the alias method, which is the quicker.
  std::vector<double> thresholds;
  std::vector<unsigned> aliases;
  /// For inversion, which keeps quasirandom points evenly spread.
  std::vector<double> cumulative;
};

}  // namespace weft::math::random
