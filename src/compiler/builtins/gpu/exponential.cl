// Exponentials and hyperbolic functions.

#include "exponential.h"

#if REAL_BITS == 32
PURE float fma_down(float, float, float) NVVM("fma.rm.f");

// The instruction is at its best from 0 to 1, so the exponent is rounded down. Where that exponent
// is clamped, the instruction's own range takes the result on to zero or infinity.
float MATH(exp)(float x) {
  const float biased_rounder = ROUNDER + MAX_EXPONENT;
  const float sum = fma_down(fmin(fmax(x, -87.0f), 88.5f), LOG2E.high, biased_rounder);
  const float fraction = fma(x, LOG2E.low, fma(x, LOG2E.high, biased_rounder - sum));
  return flushed_exp2(fraction) * as_float(as_uint(sum) << FRACTION_BITS);
}

float MATH(exp2)(float x) { return rough_exp2(x); }

float MATH(tanh)(float x) {
  const float a = fabs(x), square = x * x;
  const float near = fma(POLYNOMIAL(square, TANH_TERMS), square * a, a);
  const float far = fma(flushed_reciprocal(flushed_exp2(a * (2 * LOG2E.high)) + 1), -2.0f, 1.0f);
  return copysign(a < 1 ? near : far, x);
}
#else
// e^r times 2 to the whole number that ROUNDER left in `sum`. The caller's `x` says how far out
// that is: beyond `normal` the result may not be, and beyond `reach` it is zero or infinite.
HELPER double finish_exp(double sum, double r, double x, double normal, double reach) {
  const double mantissa = POLYNOMIAL(r, 1, 1, EXP_TERMS);
  const int2 words = as_int2(mantissa);
  const int n = as_int2(sum).x;
  if (!RARELY(!(fabs(x) < normal))) return as_double((int2)(words.x, words.y + (n << 20)));
  return fabs(x) < reach ? scaled(mantissa, n) : x < 0 ? 0 : x + INFINITY;
}

double MATH(exp)(double x) {
  const double sum = fma(x, LOG2E.high, ROUNDER), n = sum - ROUNDER;
  return finish_exp(sum, fma(n, -LN2.low, fma(n, -LN2.high, x)), x, 708, EXP_REACH);
}

double MATH(exp2)(double x) {
  const double sum = x + ROUNDER, fraction = x - (sum - ROUNDER);
  return finish_exp(sum, fma(fraction, LN2.high, fraction * LN2.low), x, 1021, 1080);
}

// With m = e^(2|x|) - 1, which keeps its precision near zero, |tanh x| is m / (m + 2).
double MATH(tanh)(double x) {
  const Exponent twice = split_exponent(at_most(2 * fabs(x), 40.0), 0);
  const double unit = power_of_two(-twice.n);
  const Pair m = normalised(exp_less(twice.r, unit));
  return copysign(total(quotient(m, add(m, (Pair){2 * unit, 0}))), x);
}
#endif
ALSO_PRECISE(tanh)

Real MATH(exp10)(Real x) {
  const Pair natural = times(LN10, within(x, EXP_REACH * LOG10E.high));
  return exp_of(split_exponent(natural.high, natural.low));
}

// 2^-n, or something as negligible beside 1.
HELPER Real inverse_power(int n) { return power_of_two(n < 100 ? -n : -100); }

Real MATH(expm1)(Real x) {
  const Exponent e = split_exponent(x < -40 ? -40 : at_most(x, EXP_REACH), 0);
  return x == 0 ? x : scaled(total(exp_less(e.r, inverse_power(e.n))), e.n);
}

// (e^|x| + sign e^-|x|) / 2. The even and odd parts of one polynomial give both exponentials.
HELPER Real hyperbolic(Real x, Real sign) {
  const Exponent e = split_exponent(at_most(fabs(x), EXP_REACH), 0);
  const Real terms[] = {EXP_TERMS};
  const Real r = e.r.high, square = r * r;
  const Real even = fma(horner(square, terms, COUNT(terms), 2), square, r * e.r.low);
  const Real odd = fma(horner(square, terms + 1, COUNT(terms) - 1, 2), square * r, e.r.low);
  const Real w = sign * inverse_power(2 * e.n);
  const Pair a = ordered_sum((Real)1, w);
  const Real b = 1 - w;
  return scaled(a.high + fma(b, r, fma(a.high, even, fma(b, odd, a.low))), e.n - 1);
}

Real MATH(cosh)(Real x) { return hyperbolic(x, 1); }
Real MATH(sinh)(Real x) { return copysign(hyperbolic(x, -1), x); }
