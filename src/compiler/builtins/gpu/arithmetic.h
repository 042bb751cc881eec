// What the GPU's math functions are made of. They count on no operation being fused unasked.

#pragma once

#include "../cuda/c_names.h"
#include "../opencl/pair.h"
#include "coefficients.h"
#include "instructions.h"

#define Word BY_TYPE(uint, ulong)
#define RARELY(condition) __builtin_expect(condition, 0)
#define fmin(...) __builtin_elementwise_minnum(__VA_ARGS__)
#define fmax(...) __builtin_elementwise_maxnum(__VA_ARGS__)
#define trunc(...) __builtin_elementwise_trunc(__VA_ARGS__)

// Added to a much smaller number, this rounds it to an integer and leaves that in the low bits.
#define ROUNDER BY_TYPE(0x1.8p23f, 0x1.8p52)

// CUDA asks for some functions under a second name, and one form serves both.
#define ALSO_PRECISE(name) \
  Real MATH(precise_##name)(Real x) { return MATH(name)(x); }

// The sum of `terms[i * stride] * x^i`.
HELPER Real horner(Real x, private const Real* terms, int count, int stride) {
  int i = (count - 1) / stride * stride;
  Real sum = terms[i];
  _Pragma("unroll") while ((i -= stride) >= 0) sum = fma(sum, x, terms[i]);
  return sum;
}
#define COUNT(terms) (int)(sizeof(terms) / sizeof(Real))
#define POLYNOMIAL(x, ...)              \
  ({                                    \
    const Real terms[] = {__VA_ARGS__}; \
    horner(x, terms, COUNT(terms), 1);  \
  })

HELPER bool has_sign(Real x) { return AS(Bits, x) < 0; }
HELPER Real total(Pair x) { return x.high + x.low; }
HELPER Pair negated(Pair x) { return (Pair){-x.high, -x.low}; }

// `larger` must have at least the exponent of `smaller`, or be zero.
HELPER Pair ordered_sum(Real larger, Real smaller) {
  const Real high = larger + smaller;
  return (Pair){high, (larger - high) + smaller};
}

HELPER Pair normalised(Pair x) { return ordered_sum(x.high, x.low); }

HELPER Pair times(Pair x, Real y) {
  const Pair product = exact_product(x.high, y);
  return (Pair){product.high, fma(x.low, y, product.low)};
}

// Within an ULP, if both x and the result are normal. Unlike a division, it has no branch.
HELPER Real reciprocal(Real x) {
  const Real rough = flushed_reciprocal(x);
  if (REAL_BITS == 32) return rough;
  const Real error = fma(-x, rough, (Real)1);
  return fma(fma(error, error, error), rough, rough);
}

// Nearly correctly rounded, for zero or a finite number far from underflow. It too has no branch.
HELPER Real root_of(Real x) {
  const Real inverse = flushed_rsqrt(x);
  Real root = x * inverse;
  _Pragma("unroll") for (int step = 0; step < BY_TYPE(1, 2); ++step) {
    root = fma(fma(-root, root, x), inverse / 2, root);
  }
  return x == 0 ? 0 : root;
}

// `y` must be normalised, and fit for `reciprocal`.
HELPER Pair quotient(Pair x, Pair y) {
  const Real inverse = reciprocal(y.high);
  const Real high = x.high * inverse;
  return (Pair){high, fma(-high, y.low, fma(-high, y.high, x.high) + x.low) * inverse};
}

// x 2^n, for n up to twice the normal range. Only the second product rounds.
HELPER Real scaled(Real x, int n) { return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1)); }

// The exponent of a factor that keeps a sum of squares far from overflow and underflow.
HELPER int shift_for_squares(Real largest) {
  const int far = MAX_EXPONENT * 3 / 4;
  const Real safe = power_of_two(far / 2);
  return largest > safe ? -far : largest < 1 / safe ? far : 0;
}

// mantissa * 2^exponent, with the mantissa within a factor of sqrt(2) of 1.
typedef struct {
  Real mantissa;
  int exponent;
} Decomposition;

HELPER Real boosted_if_denormal(Real x) {
  return x < SMALLEST_NORMAL ? x * power_of_two(FRACTION_BITS) : x;
}

HELPER bool is_positive_normal(Real x) {
  const uint lowest = AS(Word, SMALLEST_NORMAL) >> (REAL_BITS - 32);
  const uint end = AS(Word, (Real)INFINITY) >> (REAL_BITS - 32);
  return (uint)(AS(Word, x) >> (REAL_BITS - 32)) - lowest < end - lowest;
}

// For a positive, finite x. Only the upper 32 bits take part, as the GPU's registers have no more.
HELPER Decomposition decompose(Real x) {
  const int lower_bits = REAL_BITS - 32, shift = FRACTION_BITS - lower_bits;
  const Word bits = AS(Word, boosted_if_denormal(x));
  const uint lowest = AS(Word, (Real)M_SQRT1_2) >> lower_bits;
  const int exponent = (int)((uint)(bits >> lower_bits) - lowest) >> shift;
  return (Decomposition){AS(Real, bits - ((Word)exponent << FRACTION_BITS)),
                         exponent - (x < SMALLEST_NORMAL ? FRACTION_BITS : 0)};
}
