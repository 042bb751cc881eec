// Logarithms and inverse hyperbolic functions.

#include "logarithm.h"

HELPER Real unless_special(Real logarithm, Real x) {
  const Real boosted = boosted_if_denormal(x);
  if (is_positive_normal(boosted)) return logarithm;
  return BY_TYPE(flushed_log2(boosted), x == 0 ? -INFINITY : x < 0 ? NAN : x);
}

#if REAL_BITS == 32
// The polynomials of the CPU's inline_math.cpp. They save the division.
#define LOGARITHM(name, of_two, slope, ...)                                              \
  float MATH(name)(float x) {                                                            \
    const Decomposition parts = decompose(x);                                            \
    const float f = parts.mantissa - 1, tail = POLYNOMIAL(f, __VA_ARGS__);               \
    const float rest = slope == 1 ? fma(tail, f * f, f) : fma(f, slope, tail * (f * f)); \
    return unless_special(fma((float)parts.exponent, of_two, rest), x);                  \
  }
LOGARITHM(log, LN2.high, 1.0f, -0.499999911f, 0.333339483f, -0.250017822f, 0.199621513f,
          -0.165701091f, 0.149169251f, -0.143093601f, 0.0873943046f)
LOGARITHM(log2, 1.0f, 1.44269502f, -0.721347392f, 0.48090896f, -0.360700577f, 0.287953496f,
          -0.239014849f, 0.21548076f, -0.206787497f, 0.125843495f)
#else
double MATH(log)(double x) {
  const Decomposition parts = decompose(x);
  const Pair rest = log_series(log_variable(parts.mantissa - 1));
  const double n = parts.exponent;
  return unless_special(fma(n, LN2.high, rest.high + fma(n, LN2.low, rest.low)), x);
}

double MATH(log2)(double x) {
  return unless_special(total(multiply(normalised(log_of(x)), LOG2E)), x);
}
#endif
ALSO_PRECISE(log2)

Real MATH(log10)(Real x) {
  return unless_special(total(multiply(normalised(log_of(x)), LOG10E)), x);
}
ALSO_PRECISE(log10)

Real MATH(log1p)(Real x) {
  const Pair sum = exact_sum((Real)1, x);
  return x == 0 ? x : unless_special(log_of(sum), sum.high);
}

// opencl/transcendental.cl keeps arguments whose squares would overflow away from these two.
Real MATH(acosh)(Real x) {
  const Real excess = x - 1;
  return x < 1 ? NAN : MATH(log1p)(excess + root_of(fma(excess, excess, 2 * excess)));
}

Real MATH(asinh)(Real x) {
  const Real a = fabs(x);
  return copysign(MATH(log1p)(fma(a, a * reciprocal(1 + root_of(fma(a, a, (Real)1))), a)), x);
}

Real MATH(atanh)(Real x) {
  const Real a = fabs(x);
  const Pair excess = quotient((Pair){2 * a, 0}, ordered_sum((Real)1, -a));
  const Real magnitude = log_of(normalised(add((Pair){1, 0}, excess))) / 2;
  return copysign(a < 1 ? magnitude : a == 1 ? INFINITY : NAN, x);
}
