// Numbers held as an unevaluated sum, for twice the precision.

#pragma once

#include "real.h"

typedef struct {
  Real high, low;
} Pair;

HELPER Pair exact_sum(Real x, Real y) {
  const Real high = x + y;
  const Real part_of_y = high - x;
  return (Pair){high, (x - (high - part_of_y)) + (y - part_of_y)};
}

// The product must be far from underflow.
HELPER Pair exact_product(Real x, Real y) { return (Pair){x * y, fma(x, y, -(x * y))}; }

// The two must not nearly cancel.
HELPER Pair add(Pair x, Pair y) {
  const Pair sum = exact_sum(x.high, y.high);
  return (Pair){sum.high, sum.low + (x.low + y.low)};
}

HELPER Pair multiply(Pair x, Pair y) {
  const Pair product = exact_product(x.high, y.high);
  return (Pair){product.high, fma(x.high, y.low, fma(x.low, y.high, product.low))};
}

HELPER Pair divide(Pair x, Real y) {
  const Real quotient = x.high / y;
  return (Pair){quotient, (fma(-quotient, y, x.high) + x.low) / y};
}
