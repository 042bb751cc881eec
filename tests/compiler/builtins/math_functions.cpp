#include "compiler/builtins/math_functions.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <numbers>

namespace weft::test {
namespace {

using Real = long double;
constexpr Real pi = std::numbers::pi_v<Real>;

Real sin_pi(Real x) {
  Real r = std::remainder(x, 2.0L);
  if (std::fabs(r) > 0.5L) r = std::copysign(1.0L, r) - r;
  return r == 0 ? std::copysign(0.0L, x) : std::sin(pi * r);
}

Real cos_pi(Real x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2.0L)))); }

Real positive_power(Real x, Real y) {
  const bool undefined = !(x >= 0) || std::isnan(y) || (y == 0 && (x == 0 || std::isinf(x))) ||
                         (x == 1 && std::isinf(y));
  return undefined ? NAN : std::pow(std::fabs(x), y);
}

Real root(Real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  const Real magnitude = std::pow(std::fabs(x), 1.0L / n);
  return n % 2 == 0 ? magnitude : std::copysign(magnitude, x);
}

Real quotient_bits(Real x, Real y) {
  if (std::isnan(std::remainder(x, y)) || std::isinf(y)) return 0;
  const Real rest = std::fmod(std::fabs(x), 128 * std::fabs(y));
  const int bits = static_cast<int>((rest - std::remainder(rest, y)) / std::fabs(y)) % 128;
  return std::signbit(x) == std::signbit(y) ? bits : -bits;
}

Real gamma_sign(Real x) {
  if (x > 0) return 1;
  return !(std::floor(x) < x) ? 0 : std::fmod(std::floor(x), 2.0L) == 0 ? 1 : -1;
}

Real fraction_of(Real x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}

Real whole_exponent(Real x) { return x == 0 ? INT_MIN : std::isfinite(x) ? std::logb(x) : INT_MAX; }

Real by_magnitude(Real x, Real y, bool largest) {
  if (std::fabs(x) > std::fabs(y)) return largest ? x : y;
  if (std::fabs(y) > std::fabs(x)) return largest ? y : x;
  return largest ? std::fmax(x, y) : std::fmin(x, y);
}

#define IS(expression)                                                                   \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] int n) -> Real { \
    return expression;                                                                   \
  }
#define AS_IN_C(call, ulps) {#call, IS(std::call), ulps}

constexpr auto functions = std::to_array<MathFunction>({
    AS_IN_C(acos(x), 4),
    AS_IN_C(acosh(x), 4),
    AS_IN_C(asin(x), 4),
    AS_IN_C(asinh(x), 4),
    AS_IN_C(atan(x), 5),
    AS_IN_C(atan2(x, y), 6),
    AS_IN_C(atanh(x), 5),
    AS_IN_C(cbrt(x), 2),
    AS_IN_C(ceil(x), 0),
    AS_IN_C(copysign(x, y), 0),
    AS_IN_C(cos(x), 4),
    AS_IN_C(cosh(x), 4),
    AS_IN_C(erf(x), 16),
    AS_IN_C(erfc(x), 16),
    AS_IN_C(exp(x), 3),
    AS_IN_C(exp2(x), 3),
    AS_IN_C(expm1(x), 3),
    AS_IN_C(fabs(x), 0),
    AS_IN_C(fdim(x, y), 0.5),
    AS_IN_C(floor(x), 0),
    AS_IN_C(fma(x, x, y), 0.5),
    AS_IN_C(fmod(x, y), 0),
    AS_IN_C(hypot(x, y), 4),
    AS_IN_C(ldexp(x, n), 0.5),
    AS_IN_C(log(x), 3),
    AS_IN_C(log10(x), 3),
    AS_IN_C(log1p(x), 2),
    AS_IN_C(log2(x), 3),
    AS_IN_C(logb(x), 0),
    AS_IN_C(pow(x, y), 16),
    AS_IN_C(remainder(x, y), 0),
    AS_IN_C(rint(x), 0),
    AS_IN_C(round(x), 0),
    AS_IN_C(sin(x), 4),
    AS_IN_C(sinh(x), 4),
    AS_IN_C(sqrt(x), 0.5),
    AS_IN_C(tan(x), 5),
    AS_IN_C(tanh(x), 5),
    AS_IN_C(trunc(x), 0),
    {"tgamma(x)", IS(std::tgamma(x)), 16, true},
    {"acospi(x)", IS(std::acos(x) / pi), 5},
    {"asinpi(x)", IS(std::asin(x) / pi), 5},
    {"atanpi(x)", IS(std::atan(x) / pi), 5},
    {"atan2pi(x, y)", IS(std::atan2(x, y) / pi), 6},
    {"sinpi(x)", IS(sin_pi(x)), 4},
    {"cospi(x)", IS(cos_pi(x)), 4},
    {"tanpi(x)", IS(sin_pi(x) / cos_pi(x)), 6},
    {"exp10(x)", IS(exp10l(x)), 3},
    {"rsqrt(x)", IS(1 / std::sqrt(x)), 2},
    {"pow(x, 3)", IS(x * x * x), 16},
    {"pown(x, 4)", IS(x * x * x * x), 16},
    {"pown(x, n)", IS(std::pow(x, static_cast<Real>(n))), 16},
    {"powr(x, y)", IS(positive_power(x, y)), 16},
    {"rootn(x, n)", IS(root(x, n)), 16},
    {"fmin(x, y)", IS(std::fmin(x, y)), 0, true},
    {"fmax(x, y)", IS(std::fmax(x, y)), 0, true},
    {"maxmag(x, y)", IS(by_magnitude(x, y, true)), 0, true},
    {"minmag(x, y)", IS(by_magnitude(x, y, false)), 0, true},
    {"TO_T(ilogb(x))", IS(whole_exponent(x)), 0.5},
    {"sincos(x, &t), t", IS(std::cos(x)), 4},
    {"frexp(x, &k)", IS(fraction_of(x)), 0},
    {"frexp(x, &k), TO_T(k)", IS(x == 0 || !std::isfinite(x) ? 0 : std::logb(x) + 1), 0},
    {"modf(x, &t)", IS(std::modf(x, &y)), 0},
    {"fract(x, &t)", IS(x == 0 || std::isinf(x) ? std::copysign(0.0L, x) : x - std::floor(x)), 1},
    {"fract(x, &t), t", IS(std::floor(x)), 0},
    {"remquo(x, y, &k), TO_T(k)", IS(quotient_bits(x, y)), 0},
    {"lgamma_r(x, &k), TO_T(k)", IS(gamma_sign(x)), 0},
    // The specification sets no bound, so this checks only where the function has no zeros.
    {"lgamma(fabs(x) + 3)", IS(std::lgamma(std::fabs(x) + 3)), 16},
});

}  // namespace

std::span<const MathFunction> math_functions() { return functions; }

}  // namespace weft::test
