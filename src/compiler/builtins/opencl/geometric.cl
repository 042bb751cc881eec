// Lengths and directions. Squares that overflow or lose bits take a branch that is rarely run.

#include "real.h"

HELPER bool is_safe(Real square) {
  return __builtin_expect(square >= power_of_two(FRACTION_BITS - MAX_EXPONENT) && square < INFINITY,
                          1);
}

// The exponent of a factor that brings an unsafe sum of squares into range.
HELPER int rescue(Real square) {
  const int exponent = MAX_EXPONENT / 2 + FRACTION_BITS + 8;
  return square < 1 ? exponent : -exponent;
}

#define GEOMETRIC(T, N)                                                                    \
  BUILTIN T length(T##N v) {                                                               \
    const T square = dot(v, v);                                                            \
    if (is_safe(square)) return sqrt(square);                                              \
    v *= power_of_two(rescue(square));                                                     \
    return sqrt(dot(v, v)) * power_of_two(-rescue(square));                                \
  }                                                                                        \
  BUILTIN T distance(T##N a, T##N b) { return length(a - b); }                             \
  BUILTIN T##N normalize(T##N v) {                                                         \
    T square = dot(v, v);                                                                  \
    if (!is_safe(square)) {                                                                \
      const T factor = power_of_two(rescue(square));                                       \
      const T##N scaled = v * factor;                                                      \
      const bool is_finite = dot(scaled, scaled) != INFINITY;                              \
      /* Small components would lose bits if they were scaled down first. */               \
      if (is_finite && factor < 1) return v * rsqrt(dot(scaled, scaled)) * factor;         \
      v = is_finite ? scaled : copysign(fabs(v) == INFINITY ? (T##N)1 : (T##N)0, v);       \
      square = dot(v, v) == 0 ? 1 : dot(v, v);                                             \
    }                                                                                      \
    return v * rsqrt(square);                                                              \
  }
#define EACH_GEOMETRIC(F, T) F(T, 2) F(T, 3) F(T, 4)
EACH_GEOMETRIC(GEOMETRIC, Real)

#if REAL_BITS == 32
#define FAST_NORMALIZE(T, N)                    \
  BUILTIN T##N fast_normalize(T##N v) {         \
    const T square = dot(v, v);                 \
    return v * rsqrt(square == 0 ? 1 : square); \
  }
EACH_GEOMETRIC(FAST_NORMALIZE, float)
#endif
