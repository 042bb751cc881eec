// Powers, roots and the remainder.

#include "exponential.h"
#include "logarithm.h"

// A polynomial, unlike the GPU's instruction, gives whole results such as 10^3 exactly.
HELPER Real positive_power(Real x, Real y) {
  const Pair product = times(precise_log_of(x), y);
  if (RARELY(!(fabs(product.high) < EXP_REACH && x > 0 && x < INFINITY))) {
    return x == 1 || y == 0 ? 1 : x != x || y != y ? x + y : (x > 1) == (y > 0) ? INFINITY : 0;
  }
  return exp_of(split_exponent(product.high, product.low));
}

Real MATH(pow)(Real x, Real y) {
  const Real magnitude = positive_power(fabs(x), y);
  if (!RARELY(has_sign(x))) return magnitude;
  if (trunc(y) != y) return x < 0 && is_finite(x) ? NAN : magnitude;
  return trunc(y / 2) * 2 != y ? -magnitude : magnitude;
}

#if REAL_BITS == 32
float MATH(rsqrt)(float x) { return rough_rsqrt(x); }
#else
// Refines the estimate y by the series of (1 - error)^(-1/2), where error = 1 - x y^2.
HELPER double normal_rsqrt(double x) {
  const double y = flushed_rsqrt(x);
  const double error = fma(-(x * y), y, 1.0);
  return fma(y * error, fma(error, 0.375, 0.5), y);
}

double MATH(rsqrt)(double x) {
  if (!RARELY(!is_positive_normal(x))) return normal_rsqrt(x);
  const double boosted = x * 0x1p54;
  return x > 0 && x < 1 ? normal_rsqrt(boosted) * 0x1p27 : flushed_rsqrt(boosted);
}
#endif

Real MATH(cbrt)(Real x) {
  const Decomposition parts = decompose(fabs(x));
  const int third = parts.exponent / 3;
  const Real m = parts.mantissa * power_of_two(parts.exponent - 3 * third);
  const float estimate = flushed_exp2(flushed_log2((float)m) * (1.0f / 3));
  const Real slope = flushed_reciprocal(3 * estimate * estimate);
  Real y = estimate;
  // Each of Newton's steps adds 20 bits.
  _Pragma("unroll") for (int step = 0; step < BY_TYPE(1, 2); ++step) {
    const Pair square = exact_product(y, y);
    y = fma(fma(-square.low, y, fma(-square.high, y, m)), slope, y);
  }
  return x != 0 && is_finite(x) ? copysign(y * power_of_two(third), x) : x;
}

Real MATH(hypot)(Real x, Real y) {
  const Real largest = fmax(fabs(x), fabs(y));
  const int shift = shift_for_squares(largest);
  const Real a = x * power_of_two(shift), b = y * power_of_two(shift);
  // An infinite side wins over a NaN.
  return largest == INFINITY ? largest : root_of(fma(a, a, b * b)) * power_of_two(-shift);
}

// Long division, with digits so short that a rounded quotient is at most one too large.
Real MATH(fmod)(Real x, Real y) {
  const Real base = power_of_two(FRACTION_BITS - 1);
  Real rest = fabs(x), divisor = fabs(y);
  if (!(rest < INFINITY && divisor > 0)) return NAN;
  if (rest < divisor) return x;
  while (RARELY(rest > divisor * base)) divisor *= base;
  _Pragma("nounroll") for (; divisor >= fabs(y); divisor /= base) {
    rest = fma(-trunc(rest / divisor), divisor, rest);
    if (rest < 0) rest += divisor;
  }
  return copysign(rest, x);
}
