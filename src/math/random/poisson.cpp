#include "math/random/poisson.hpp"

#include <cmath>
#include <numeric>

namespace weft::math::random {
namespace {

double probability_of(unsigned count, double lambda) {
  int sign = 0;  // Plain lgamma writes this to a global.
  return std::exp(count * std::log(lambda) - lambda - lgamma_r(count + 1.0, &sign));
}

unsigned first_possible(double lambda) {
  auto count = static_cast<unsigned>(lambda);
  while (count > 0 && probability_of(count - 1, lambda) > 0) {
    --count;
  }
  return count;
}

/// Tops up each cell that holds less than its part, from the last that holds more. Any order would
/// give the right distribution, and this one gives cuRAND's values.
void choose_aliases(std::vector<double> shares, PoissonTable& table) {
  const auto cells = static_cast<unsigned>(shares.size());
  for (unsigned cell = 0; cell < cells; ++cell) {
    shares[cell] *= cells;
    table.thresholds.push_back((cell + 1.0) / cells);
    table.aliases.push_back(cell);
  }
  unsigned donor = cells - 1;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (unsigned cell = 0; cell < cells; ++cell) {
      if (shares[cell] >= 1 || table.aliases[cell] != cell) {
        continue;
      }
      for (; shares[donor] < 1; --donor) {
        if (donor == 0) {
          return;  // What is still wanting is rounding error.
        }
      }
      table.thresholds[cell] = (cell + shares[cell]) / cells;
      table.aliases[cell] = donor;
      shares[donor] -= 1 - shares[cell];
      has_changed = true;
    }
  }
}

}  // namespace

PoissonTable::PoissonTable(double mean) : lambda(mean), first_count(first_possible(mean)) {
  std::vector<double> probabilities;
  for (unsigned count = first_count;; ++count) {
    const double probability = probability_of(count, lambda);
    if (probability == 0) {
      break;
    }
    probabilities.push_back(probability);
  }
  cumulative.resize(probabilities.size());
  std::partial_sum(probabilities.begin(), probabilities.end(), cumulative.begin());
  // Were the total short of 1 by rounding, what is missing would go to absurd counts.
  const double total = cumulative.back();
  for (std::size_t cell = 0; cell < cumulative.size(); ++cell) {
    probabilities[cell] /= total;
    cumulative[cell] /= total;
  }
  choose_aliases(std::move(probabilities), *this);
}

}  // namespace weft::math::random
