// Floating-point functions with exact results, right for denormals too.

#include "real.h"

// The vector overloads with a scalar second argument.
#define SCALAR_SECOND(name, T, Second, N) \
  BUILTIN T##N name(T##N x, Second y) { return name(x, (Second##N)y); }

// Unlike libclc's, these may return either of two zeros, which saves most of their instructions.
#define EXTREMES(T, N)                                                             \
  BUILTIN T##N fmin(T##N x, T##N y) { return __builtin_elementwise_minnum(x, y); } \
  BUILTIN T##N fmax(T##N x, T##N y) { return __builtin_elementwise_maxnum(x, y); } \
  BUILTIN T##N min(T##N x, T##N y) { return y < x ? y : x; }                       \
  BUILTIN T##N max(T##N x, T##N y) { return x < y ? y : x; }                       \
  BUILTIN T##N clamp(T##N x, T##N low, T##N high) { return fmin(fmax(x, low), high); }
#define EXTREMES_OF_SCALARS(T, N) \
  SCALAR_SECOND(fmin, T, T, N)    \
  SCALAR_SECOND(fmax, T, T, N)    \
  SCALAR_SECOND(min, T, T, N)     \
  SCALAR_SECOND(max, T, T, N)     \
  BUILTIN T##N clamp(T##N x, T low, T high) { return clamp(x, (T##N)low, (T##N)high); }
EACH_LENGTH(EXTREMES, Real)
EACH_VECTOR(EXTREMES_OF_SCALARS, Real)

BUILTIN Real fdim(Real x, Real y) { return x <= y ? 0 : x - y; }
BINARY_VECTORS(fdim, Real)

BUILTIN Real fract(Real x, private Real* whole) {
  const Real below_one = 1 - power_of_two(-FRACTION_BITS - 1);
  *whole = floor(x);
  return x == 0 || fabs(x) == INFINITY ? copysign((Real)0, x) : min(x - floor(x), below_one);
}
UNARY_WITH_OUTPUT(fract, Real)

BUILTIN Real ldexp(Real x, int n) {
  // Steps down leave room for every fraction bit, so that only the last product rounds.
  _Pragma("unroll") for (int steps = 0; steps < 2; ++steps) {
    const int down = FRACTION_BITS + 2 - MAX_EXPONENT;
    const int step = n > MAX_EXPONENT ? MAX_EXPONENT : n <= -MAX_EXPONENT ? down : 0;
    x *= power_of_two(step);
    n -= step;
  }
  return x * power_of_two(clamp(n, 1 - MAX_EXPONENT, MAX_EXPONENT));
}
BINARY_VECTORS(ldexp, int)
EACH_VECTOR(SCALAR_SECOND, ldexp, Real, int)

BUILTIN Real frexp(Real x, private int* exponent) {
  const int boost = fabs(x) < SMALLEST_NORMAL ? FRACTION_BITS : 0;
  const Bits bits = AS(Bits, x * power_of_two(boost));
  const Bits exponent_field = AS(Bits, (Real)INFINITY);
  const bool ordinary = x != 0 && is_finite(x);
  *exponent =
      ordinary ? (int)((bits & exponent_field) >> FRACTION_BITS) + 1 - MAX_EXPONENT - boost : 0;
  return ordinary ? AS(Real, (bits & ~exponent_field) | AS(Bits, (Real)0.5f)) : x;
}
UNARY_WITH_OUTPUT(frexp, int)

BUILTIN int ilogb(Real x) {
  int exponent;
  frexp(x, &exponent);
  return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : is_finite(x) ? exponent - 1 : INT_MAX;
}
EACH_VECTOR(VECTOR_UNARY, ilogb, int, Real)

BUILTIN Real logb(Real x) { return x == 0 ? -INFINITY : is_finite(x) ? ilogb(x) : fabs(x); }
UNARY_VECTORS(logb)

BINARY_MATH(fmod)

BUILTIN Real fmod(Real x, Real y) {
  // The intrinsic needs a quotient far from overflow, so large multiples of y are taken out first.
  const Real reach = power_of_two(MAX_EXPONENT / 2);
  for (Real multiple = fabs(y);;) {
    if (__builtin_expect(fabs(x) > multiple * reach && is_finite(x) && y != 0, 0)) {
      multiple *= reach;
      continue;
    }
    x = MATH(fmod)(x, multiple);
    if (__builtin_expect(!(multiple > fabs(y)), 1)) return x;
    multiple = fabs(y);
  }
}
BINARY_VECTORS(fmod, Real)

// The remainder of x / y rounded to nearest, and that quotient modulo a power of two, `period`.
HELPER Real divide(Real x, Real y, int period, private int* quotient) {
  // Long division for the last bits. Every subtraction is exact.
  const Real divisor = fabs(y);
  Real rest = fmod(fabs(x), period * divisor);
  int bits = 0;
  for (int bit = period / 2; bit > 0; bit /= 2) {
    const bool fits = rest >= bit * divisor;
    rest -= fits ? bit * divisor : 0;
    bits += fits ? bit : 0;
  }
  const bool round_up = rest > divisor - rest || (rest == divisor - rest && bits % 2 != 0);
  rest -= round_up ? divisor : 0;
  bits = (bits + round_up) % period;
  *quotient = (AS(Bits, x) ^ AS(Bits, y)) < 0 ? -bits : bits;
  return AS(Bits, x) < 0 ? -rest : rest;
}

BUILTIN Real remquo(Real x, Real y, private int* quotient) { return divide(x, y, 128, quotient); }
BINARY_WITH_OUTPUT(remquo, int)

BUILTIN Real remainder(Real x, Real y) {
  int quotient;
  return divide(x, y, 2, &quotient);
}
BINARY_VECTORS(remainder, Real)
