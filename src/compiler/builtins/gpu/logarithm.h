// The natural logarithm before its last rounding, for the functions that build on it.
//
// With u = f / (1 + f/2), log(1 + f) is 2 atanh(u/2), which is u + u^3/12 + ...

#pragma once

#include "arithmetic.h"

HELPER Pair log_variable(Real f) {
  const Real inverse = reciprocal(fma(f, (Real)0.5f, (Real)1));
  const Real u = f * inverse;
  return (Pair){u, fma(-u, f * 0.5f, f - u) * inverse};
}

HELPER Pair plus_exponent(Pair logarithm, int exponent) {
  const Pair whole = times(LN2, exponent);
  const Pair sum = ordered_sum(whole.high, logarithm.high);
  return (Pair){sum.high, sum.low + (logarithm.low + whole.low)};
}

HELPER Pair log_series(Pair u) {
  const Real square = u.high * u.high;
  return (Pair){u.high, fma(POLYNOMIAL(square, LOG_TERMS), square * u.high, u.low)};
}

// These take positive, finite numbers. This one is good to about a tenth of an ULP.
HELPER Pair log_of(Real x) {
  const Decomposition parts = decompose(x);
  return plus_exponent(log_series(log_variable(parts.mantissa - 1)), parts.exponent);
}

// The same for a normalised pair, whose low part is at most 2^64.
HELPER Real log_of(Pair x) {
  const Decomposition parts = decompose(x.high);
  const Real low = scaled(x.low, -parts.exponent);
  const Pair f = ordered_sum(parts.mantissa - 1, low);
  const Pair u = log_variable(f.high);
  const Real slope = 1 - u.high / 2;
  return total(
      plus_exponent(log_series((Pair){u.high, fma(f.low, slope * slope, u.low)}), parts.exponent));
}

// Good to about a thousandth of an ULP, and normalised.
HELPER Pair precise_log_of(Real x) {
  const Decomposition parts = decompose(x);
  const Pair u = log_variable(parts.mantissa - 1);
  const Pair square = exact_product(u.high, u.high);
  const Pair factor = ordered_sum(
      TWELFTH.high, fma(POLYNOMIAL(square.high, LOG_TAIL_TERMS), square.high, TWELFTH.low));
  const Pair curve = multiply(times(square, u.high), factor);
  const Pair sum = ordered_sum(u.high, curve.high);
  const Real low = sum.low + (fma(square.high * 0.25f, u.low, u.low) + curve.low);
  return normalised(plus_exponent((Pair){sum.high, low}, parts.exponent));
}
