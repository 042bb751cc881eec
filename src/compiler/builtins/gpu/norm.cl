// Lengths in float. Their common forms work in double, which most GPUs do slowly.

#include "arithmetic.h"

HELPER float length_of(float x, float y, float z, bool is_reciprocal) {
  const float largest = fmax(fmax(fabs(x), fabs(y)), fabs(z));
  const int shift = shift_for_squares(largest);
  const float3 v = (float3)(x, y, z) * power_of_two(shift);
  const float sum = fma(v.x, v.x, fma(v.y, v.y, v.z * v.z));
  // An infinite part wins over a NaN.
  if (largest == INFINITY) return is_reciprocal ? 0 : INFINITY;
  if (!is_reciprocal) return root_of(sum) * power_of_two(-shift);

  const float rough = flushed_rsqrt(sum);
  const Pair root = exact_product(sum, rough);
  const float error = fma(-root.low, rough, fma(-root.high, rough, 1.0f));
  return sum == 0 ? INFINITY : fma(error, rough / 2, rough) * power_of_two(shift);
}

float norm3df(float x, float y, float z) { return length_of(x, y, z, false); }
float rnorm3df(float x, float y, float z) { return length_of(x, y, z, true); }
float rhypotf(float x, float y) { return length_of(x, y, 0, true); }
