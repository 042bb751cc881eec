// An angle as a number of quarter turns and a rest of up to an eighth of a turn, in radians.

#pragma once

#include "arithmetic.h"

typedef struct {
  Pair rest;
  int quarters;  ///< Only its two lowest bits count.
} Angle;

// Beyond this, three parts of pi/2 are too few.
#define NEAR_ANGLE BY_TYPE(0x1p16f, 0x1p30)

#define far_angle JOIN(__weft_gpu_far_angle_f, REAL_BITS)
PURE Angle far_angle(Real x);

// Without `wants_low`, the low part of the rest means nothing.
HELPER Angle angle_of(Real x, bool wants_low) {
  if (RARELY(fabs(x) > NEAR_ANGLE)) return far_angle(x);
  // They are all positive, which keeps the sign of a zero.
  const Real parts[] = {HALF_PI_PARTS};
  const Real sum = fma(x, (Real)M_2_PI, ROUNDER), n = sum - ROUNDER;
  const Real first = fma(n, -parts[0], x);
  Pair rest = {fma(n, -parts[2], fma(n, -parts[1], first)), 0};
  if (wants_low) {
    const Pair second = exact_product(n, parts[1]);
    const Pair difference = exact_sum(first, -second.high);
    rest.low = (difference.high - rest.high) + fma(n, -parts[2], difference.low - second.low);
  }
  return (Angle){rest, (int)AS(Bits, sum)};
}
