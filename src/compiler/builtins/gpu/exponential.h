// The exponential before its last rounding, for the functions that build on it.

#pragma once

#include "arithmetic.h"

// Past this, e^x overflows even when halved, and e^-x rounds to zero.
#define EXP_REACH BY_TYPE(110.0f, 750.0)

// The number n ln 2 + r, with |r| up to half of ln 2.
typedef struct {
  int n;
  Pair r;
} Exponent;

// NaN stays.
HELPER Real at_most(Real x, Real limit) { return x > limit ? limit : x; }
HELPER Real within(Real x, Real limit) { return fabs(x) > limit ? copysign(limit, x) : x; }

// For |x| up to EXP_REACH. `low` is added to it, and must be tiny.
HELPER Exponent split_exponent(Real x, Real low) {
  const Real sum = fma(x, LOG2E.high, ROUNDER);
  const Real n = sum - ROUNDER;
  return (Exponent){(int)AS(Bits, sum) - (int)AS(Bits, ROUNDER),
                    ordered_sum(fma(n, -LN2.high, x), fma(n, -LN2.low, low))};
}

// e^r - 1 - r.high
HELPER Real exp_tail(Pair r) { return fma(POLYNOMIAL(r.high, EXP_TERMS), r.high * r.high, r.low); }

// e^r - w, where w is zero or a power of two.
HELPER Pair exp_less(Pair r, Real w) {
  const Pair sum = ordered_sum(1 - w, r.high);
  return (Pair){sum.high, sum.low + exp_tail(r)};
}

HELPER Real exp_of(Exponent x) { return scaled(total(exp_less(x.r, 0)), x.n); }
