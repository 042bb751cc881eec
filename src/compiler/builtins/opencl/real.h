// For sources that are compiled once for float and once for double, with REAL_BITS as 32 or 64.

#pragma once

#include "overloads.h"

#if REAL_BITS == 32
#define Real float
#define Bits int
#define FRACTION_BITS 23
#define MAX_EXPONENT 127
#define SMALLEST_NORMAL FLT_MIN
#else
#define Real double
#define Bits long
#define FRACTION_BITS 52
#define MAX_EXPONENT 1023
#define SMALLEST_NORMAL DBL_MIN
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define AS(Type, x) __builtin_astype(x, Type)

// Declares Weft's math intrinsic `name`, and MATH(name) calls it.
#define MATH(name) JOIN(__weft_math_##name##_f, REAL_BITS)
#define UNARY_MATH(name) PURE Real MATH(name)(Real);
#define BINARY_MATH(name) PURE Real MATH(name)(Real, Real);

#define UNARY_VECTORS(name) EACH_VECTOR(VECTOR_UNARY, name, Real, Real)
#define BINARY_VECTORS(name, Second) EACH_VECTOR(VECTOR_BINARY, name, Real, Real, Second)

// Overloads of `Real name(Real, private Out*)` for other address spaces and for vectors.
#define UNARY_WITH_OUTPUT(name, Out)              \
  SCALAR_OUTPUT(global, name, Out, (Real x), (x)) \
  SCALAR_OUTPUT(local, name, Out, (Real x), (x))  \
  EACH_SPACE(UNARY_OUTPUTS, name, Real, Out)
#define UNARY_OUTPUTS(space, ...) EACH_VECTOR(UNARY_OUTPUT, space, __VA_ARGS__)
#define UNARY_OUTPUT(space, name, T, Out, N) VECTOR_OUTPUT(space, name, T, Out, N, (T##N x), (x[i]))

// The same for `Real name(Real, Real, private Out*)`.
#define BINARY_WITH_OUTPUT(name, Out)                        \
  SCALAR_OUTPUT(global, name, Out, (Real x, Real y), (x, y)) \
  SCALAR_OUTPUT(local, name, Out, (Real x, Real y), (x, y))  \
  EACH_SPACE(BINARY_OUTPUTS, name, Real, Out)
#define BINARY_OUTPUTS(space, ...) EACH_VECTOR(BINARY_OUTPUT, space, __VA_ARGS__)
#define BINARY_OUTPUT(space, name, T, Out, N) \
  VECTOR_OUTPUT(space, name, T, Out, N, (T##N x, T##N y), (x[i], y[i]))

#define SCALAR_OUTPUT(space, name, Out, parameters, arguments) \
  BUILTIN Real name(LIST parameters, space Out* output) {      \
    Out second;                                                \
    const Real result = name(LIST arguments, &second);         \
    *output = second;                                          \
    return result;                                             \
  }
#define VECTOR_OUTPUT(space, name, T, Out, N, parameters, arguments) \
  BUILTIN T##N name(LIST parameters, space Out##N* output) {         \
    T##N result = 0;                                                 \
    Out##N seconds = 0;                                              \
    _Pragma("unroll") for (int i = 0; i < N; ++i) {                  \
      Out second;                                                    \
      result[i] = name(LIST arguments, &second);                     \
      seconds[i] = second;                                           \
    }                                                                \
    *output = seconds;                                               \
    return result;                                                   \
  }

// These are single instructions, so they are not worth a call into libclc.
#define fabs(...) __builtin_elementwise_abs(__VA_ARGS__)
#define floor(...) __builtin_elementwise_floor(__VA_ARGS__)
#define rint(...) __builtin_elementwise_rint(__VA_ARGS__)
#define copysign(...) __builtin_elementwise_copysign(__VA_ARGS__)

HELPER bool is_finite(Real x) { return fabs(x) < INFINITY; }

// For an exponent in the normal range.
HELPER Real power_of_two(int exponent) {
  return AS(Real, (Bits)(exponent + MAX_EXPONENT) << FRACTION_BITS);
}
