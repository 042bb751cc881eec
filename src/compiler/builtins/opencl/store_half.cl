// Stores of half precision with a directed rounding. libclc's lose values below half's range.

#include "real.h"

// `outwards` says whether an inexact magnitude rounds up.
HELPER ushort half_bits(Real x, bool outwards) {
  const Real magnitude = fabs(x) < 0x1p16f ? fabs(x) : 0x1p16f;
  const int exponent = max((int)(AS(Bits, magnitude) >> FRACTION_BITS) - MAX_EXPONENT, -14);
  // In units of the result's last place. Its leading bit carries into the exponent's field.
  const Real units = magnitude * power_of_two(10 - exponent);
  const int whole = (int)units;
  const int bits = ((exponent + 14) << 10) + whole + (outwards && whole < units);

  const int infinity = 0x7c00;
  const int largest = outwards || !is_finite(x) ? infinity : infinity - 1;
  return (AS(Bits, x) < 0 ? 0x8000 : 0) | (x != x ? 0x7e00 : min(bits, largest));
}

#define STORE_VECTOR(name, mode, space, T, stride, N)                 \
  BUILTIN void name##N##mode(T##N x, size_t offset, space half* p) {  \
    _Pragma("unroll") for (int i = 0; i < N; ++i) {                   \
      vstore_half##mode(x[i], i, p + offset * (N == 3 ? stride : N)); \
    }                                                                 \
  }

// The archive takes `noinline` off again. Until then it keeps the vector overloads small.
#define STORES(space, mode, outwards)                                                              \
  BUILTIN __attribute__((noinline)) void vstore_half##mode(Real x, size_t offset, space half* p) { \
    ((space AnyHalf*)p)[offset] = half_bits(x, outwards);                                          \
  }                                                                                                \
  EACH_VECTOR(STORE_VECTOR, vstore_half, mode, space, Real, 3)                                     \
  EACH_VECTOR(STORE_VECTOR, vstorea_half, mode, space, Real, 4)

typedef ushort __attribute__((may_alias)) AnyHalf;

EACH_SPACE(STORES, _rtz, false)
EACH_SPACE(STORES, _rtp, x > 0)
EACH_SPACE(STORES, _rtn, x < 0)
