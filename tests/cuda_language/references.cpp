#include "cuda_language/references.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>

#include "compiler/builtins/math_functions.hpp"

namespace weft::test {
namespace {

using Real = long double;
constexpr Real root_of_two = std::numbers::sqrt2_v<Real>;

/// The x >= 0 at which an increasing function is zero: between two doubles, it is a line.
Real root_of(auto function) {
  std::uint64_t low = 0;
  auto high = std::bit_cast<std::uint64_t>(30.0);
  while (high - low > 1) {
    const std::uint64_t middle = low + ((high - low) / 2);
    (function(std::bit_cast<double>(middle)) > 0 ? high : low) = middle;
  }
  const Real a = std::bit_cast<double>(low);
  const Real b = std::bit_cast<double>(high);
  return a - (function(a) * (b - a) / (function(b) - function(a)));
}

Real inverse_erfc(Real q);

Real inverse_erf(Real p) {
  if (!(std::fabs(p) <= 0.5L)) return std::copysign(inverse_erfc(1 - std::fabs(p)), p);
  return std::copysign(root_of([&](Real x) { return std::erf(x) - std::fabs(p); }), p);
}

Real inverse_erfc(Real q) {
  if (!(q >= 0 && q <= 2)) return NAN;
  if (q >= 0.5L) return inverse_erf(1 - q);
  return q == 0 ? INFINITY : root_of([&](Real x) { return q - std::erfc(x); });
}

Real scaled_erfc(Real x) {
  if (x < -100) return INFINITY;
  if (!(x > 100)) return std::exp(x * x) * (1 + std::fma(x, x, -(x * x))) * std::erfc(x);
  // Laplace's continued fraction.
  Real denominator = x;
  for (int k = 12; k > 0; --k) denominator = x + (k / 2.0L / denominator);
  return std::numbers::inv_sqrtpi_v<Real> / denominator;
}

Real modified_bessel(int n, Real x) {
  if (std::fabs(x) > 800) return n == 0 ? INFINITY : x * INFINITY;
  Real term = n == 0 ? 1 : x / 2;
  Real sum = term;
  for (int k = 1; std::fabs(term) > std::fabs(sum) * 1e-22L; ++k) {
    term *= x * x / (4 * k * (k + n));
    sum += term;
  }
  return sum;
}

Real length(Real x, Real y, Real z, Real w) {
  return std::hypot(std::hypot(x, y), std::hypot(z, w));
}

#define IS(expression)                                                                   \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] int n) -> Real { \
    return expression;                                                                   \
  }

const std::map<std::string_view, Reference> beyond_opencl = {
    {"cyl_bessel_i0(x)", IS(modified_bessel(0, x))},
    {"cyl_bessel_i1(x)", IS(modified_bessel(1, x))},
    {"erfcinv(x)", IS(inverse_erfc(x))},
    {"erfcx(x)", IS(scaled_erfc(x))},
    {"erfinv(x)", IS(inverse_erf(x))},
    {"j0(x)", IS(j0l(x))},
    {"j1(x)", IS(j1l(x))},
    {"jn(3, x)", IS(jnl(3, x))},
    {"y0(x)", IS(y0l(x))},
    {"y1(x)", IS(y1l(x))},
    {"yn(3, x)", IS(ynl(3, x))},
    {"lgamma(fabs(x))", IS(std::lgamma(std::fabs(x)))},
    {"nearbyint(x)", IS(std::nearbyint(x))},
    {"normcdf(x)", IS(std::erfc(-x / root_of_two) / 2)},
    {"normcdfinv(x)", IS(0 - (root_of_two * inverse_erfc(2 * x)))},
    {"rcbrt(x)", IS(1 / std::cbrt(x))},
    {"scalbn(x, n)", IS(std::scalbn(x, n))},
    {"scalbln(x, n * 3L)", IS(std::scalbln(x, n * 3L))},
    {"sincos(x, &t, &y), t", IS(std::sin(x))},
    {"sincospi(x, &y, &t), t", IS(reference_for("cospi(x)")(x, y, n))},
    {"TYPED(rhypot)(x, y)", IS(1 / std::hypot(x, y))},
    {"TYPED(norm3d)(x, y, x)", IS(length(x, y, x, 0))},
    {"TYPED(rnorm3d)(x, y, x)", IS(1 / length(x, y, x, 0))},
    {"TYPED(norm4d)(x, y, y, y)", IS(length(x, y, y, y))},
    {"TYPED(rnorm4d)(x, y, y, y)", IS(1 / length(x, y, y, y))},
    {"TYPED(norm)(1, &x)", IS(std::fabs(x))},
    {"TYPED(rnorm)(1, &x)", IS(1 / std::fabs(x))},
    {"remquo(x, y, &k)", IS(std::remainder(x, y))},
};

}  // namespace

Reference reference_for(std::string_view expression) {
  for (const MathFunction& function : math_functions()) {
    if (function.expression == expression) return function.reference;
  }
  return beyond_opencl.at(expression);
}

}  // namespace weft::test
