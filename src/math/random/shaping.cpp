#include "math/random/shaping.hpp"

#include <curand/conversions.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "math/vectorised.hpp"

namespace weft::math::random {
namespace {

namespace kernel = __weft::random;

/// Taylor's series of exp, for no more than half of log 2.
[[gnu::always_inline]] inline float small_exponential(float x) {
  return kernel::polynomial(x, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040);
}

[[gnu::always_inline]] inline double small_exponential(double x) {
  return kernel::polynomial(x, 1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040,
                            1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600,
                            1. / 6227020800);
}

template <class Real>
[[gnu::always_inline]] inline Real power_of_two(int exponent) {
  using Bits = kernel::Format<Real>::Bits;
  const Bits biased = exponent + std::numeric_limits<Real>::max_exponent - 1;
  return std::bit_cast<Real>(biased << kernel::Format<Real>::fraction_bits);
}

/// std::exp would keep a loop from being vectorised.
template <class Real>
[[gnu::always_inline]] inline Real exponential(Real x) {
  // Beyond this the result is 0 or infinite. A NaN stays one in the series.
  constexpr Real limit = std::numeric_limits<Real>::max_exponent;
  const Real bounded = x < -limit ? -limit : x > limit ? limit : x;
  const Real doublings = std::isnan(bounded) ? 0 : bounded * std::numbers::log2e_v<Real>;
  const int exponent = static_cast<int>(doublings + (doublings < 0 ? Real(-0.5) : Real(0.5)));
  // The first part of log 2 is so short that its multiples are exact.
  const Real rest = bounded - Real(exponent) * Real(0.693359375) +
                    Real(exponent) * Real(2.1219444005469058277e-4);
  return small_exponential(rest) * power_of_two<Real>(exponent / 2) *
         power_of_two<Real>(exponent - exponent / 2);
}

[[gnu::always_inline]] inline void look_up(unsigned* __restrict values, std::size_t count,
                                           const PoissonTable& table) {
  const auto cells = static_cast<unsigned>(table.aliases.size());
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = table.first_count + kernel::to_cell(values[index], table.thresholds.data(),
                                                        table.aliases.data(), cells);
  }
}

}  // namespace

template <class Real>
void make_normal(std::span<Real> values) {
  vectorised([values] {
    for (std::size_t pair = 0; pair < values.size() / 2; ++pair) {
      const auto [x, y] = kernel::to_normal_pair(values[2 * pair], values[2 * pair + 1]);
      values[2 * pair] = x;
      values[2 * pair + 1] = y;
    }
  });
}

template <class Real>
void rescale(std::span<Real> values, const Normal<Real>& request) {
  vectorised([values, request] {
    for (Real& value : values) {
      value = request.mean + request.deviation * value;
    }
    if (request.is_logarithmic) {
      for (Real& value : values) {
        value = exponential(value);
      }
    }
  });
}

void make_poisson(std::span<unsigned> values, const PoissonTable& table) {
  vectorised([values, &table] { look_up(values.data(), values.size(), table); });
}

template void make_normal(std::span<float>);
template void make_normal(std::span<double>);
template void rescale(std::span<float>, const Normal<float>&);
template void rescale(std::span<double>, const Normal<double>&);

}  // namespace weft::math::random
