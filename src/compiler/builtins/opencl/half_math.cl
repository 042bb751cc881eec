// The arithmetic of cl_khr_fp16. A float has over twice the bits, so most functions work in it.

#include "half.h"

#define UNARY(name, N) \
  BUILTIN half##N name(half##N x) { return narrow(name(widen(x))); }
#define BINARY(name, Second, N) \
  BUILTIN half##N name(half##N x, Second##N y) { return narrow(name(widen(x), widen(y))); }
#define TERNARY(name, N)                                   \
  BUILTIN half##N name(half##N x, half##N y, half##N z) {  \
    return narrow(name(widen(x), widen(y), widen(z)));     \
  }
#define SCALAR_SECOND(name, Second, N) \
  BUILTIN half##N name(half##N x, Second y) { return name(x, (Second##N)y); }

#define WITH_OUTPUT(space, name, Out, Wide, N)             \
  BUILTIN half##N name(half##N x, space Out##N* output) {  \
    Wide##N second;                                        \
    const half##N result = narrow(name(widen(x), &second)); \
    *output = narrow(second);                              \
    return result;                                         \
  }
#define OUTPUTS(space, N)                                                   \
  WITH_OUTPUT(space, frexp, int, int, N)                                    \
  WITH_OUTPUT(space, lgamma_r, int, int, N)                                 \
  WITH_OUTPUT(space, modf, half, float, N)                                  \
  WITH_OUTPUT(space, sincos, half, float, N)                                \
  BUILTIN half##N fract(half##N x, space half##N* whole) {                  \
    float##N wide_whole;                                                    \
    const float##N part = fract(widen(x), &wide_whole);                     \
    *whole = narrow(wide_whole);                                            \
    return narrow(min(part, 1 - 0x1p-11f));                                 \
  }                                                                         \
  BUILTIN half##N remquo(half##N x, half##N y, space int##N* quotient) {    \
    return narrow(remquo(widen(x), widen(y), quotient));                    \
  }

// clang-format off
#define FUNCTIONS(unused, N)                                                                       \
  UNARY(acos, N) UNARY(acosh, N) UNARY(acospi, N) UNARY(asin, N) UNARY(asinh, N) UNARY(asinpi, N)  \
  UNARY(atan, N) UNARY(atanh, N) UNARY(atanpi, N) UNARY(cbrt, N) UNARY(ceil, N) UNARY(cos, N)      \
  UNARY(cosh, N) UNARY(cospi, N) UNARY(degrees, N) UNARY(erf, N) UNARY(erfc, N) UNARY(exp, N)      \
  UNARY(exp10, N) UNARY(exp2, N) UNARY(expm1, N) UNARY(floor, N) UNARY(lgamma, N) UNARY(log, N)    \
  UNARY(log10, N) UNARY(log1p, N) UNARY(log2, N) UNARY(logb, N) UNARY(radians, N) UNARY(rint, N)   \
  UNARY(round, N) UNARY(rsqrt, N) UNARY(sign, N) UNARY(sin, N) UNARY(sinh, N) UNARY(sinpi, N)      \
  UNARY(sqrt, N) UNARY(tan, N) UNARY(tanh, N) UNARY(tanpi, N) UNARY(tgamma, N) UNARY(trunc, N)     \
  BINARY(atan2, half, N) BINARY(atan2pi, half, N) BINARY(fdim, half, N) BINARY(fmax, half, N)      \
  BINARY(fmin, half, N) BINARY(fmod, half, N) BINARY(hypot, half, N) BINARY(max, half, N)          \
  BINARY(maxmag, half, N) BINARY(min, half, N) BINARY(minmag, half, N) BINARY(pow, half, N)        \
  BINARY(powr, half, N) BINARY(remainder, half, N) BINARY(step, half, N)                           \
  BINARY(ldexp, int, N) BINARY(pown, int, N) BINARY(rootn, int, N)                                 \
  TERNARY(clamp, N) TERNARY(mad, N) TERNARY(mix, N) TERNARY(smoothstep, N)                         \
  EACH_SPACE(OUTPUTS, N)                                                                           \
  BUILTIN half##N fabs(half##N x) { return __builtin_elementwise_abs(x); }                         \
  BUILTIN half##N copysign(half##N x, half##N y) { return __builtin_elementwise_copysign(x, y); }  \
  BUILTIN int##N ilogb(half##N x) { return ilogb(widen(x)); }                                      \
  BUILTIN half##N nan(ushort##N code) { return AS(half##N, (ushort##N)(code | (ushort)0x7e00)); }
// clang-format on
EACH_LENGTH(FUNCTIONS, )

// In float, the sum would be rounded twice.
BUILTIN half fma(half x, half y, half z) { return (double)x * (double)y + (double)z; }

BUILTIN half nextafter(half x, half y) {
  if (x != x || y != y) return x + y;
  if (x == y) return y;
  if (x == 0) return copysign(AS(half, (ushort)1), y);
  return AS(half, (ushort)(AS(ushort, x) + ((x < y) == (x > 0) ? 1 : -1)));
}

#define VECTOR_FUNCTIONS(unused, N)                                                               \
  VECTOR_BINARY(nextafter, half, half, half, N)                                                   \
  BUILTIN half##N fma(half##N x, half##N y, half##N z) ELEMENTWISE(half, N, fma(x[i], y[i], z[i])) \
  SCALAR_SECOND(fmax, half, N)                                                                    \
  SCALAR_SECOND(fmin, half, N)                                                                    \
  SCALAR_SECOND(max, half, N)                                                                     \
  SCALAR_SECOND(min, half, N)                                                                     \
  SCALAR_SECOND(ldexp, int, N)                                                                    \
  BUILTIN half##N step(half edge, half##N x) { return step((half##N)edge, x); }                   \
  BUILTIN half##N mix(half##N x, half##N y, half a) { return mix(x, y, (half##N)a); }             \
  BUILTIN half##N clamp(half##N x, half low, half high) {                                         \
    return clamp(x, (half##N)low, (half##N)high);                                                 \
  }                                                                                               \
  BUILTIN half##N smoothstep(half low, half high, half##N x) {                                    \
    return smoothstep((half##N)low, (half##N)high, x);                                            \
  }
EACH_VECTOR(VECTOR_FUNCTIONS, )

#define GEOMETRIC(N)                                                              \
  UNARY(normalize, N)                                                             \
  BUILTIN half length(half##N v) { return length(widen(v)); }                     \
  BUILTIN half dot(half##N a, half##N b) { return dot(widen(a), widen(b)); }      \
  BUILTIN half distance(half##N a, half##N b) { return distance(widen(a), widen(b)); }
GEOMETRIC()
GEOMETRIC(2)
GEOMETRIC(3)
GEOMETRIC(4)
BINARY(cross, half, 3)
BINARY(cross, half, 4)

// A comparison is already 1 in a scalar and -1 in a vector.
#define RELATIONS(Truth, N)                                                                       \
  BUILTIN Truth##N isequal(half##N x, half##N y) { return x == y; }                               \
  BUILTIN Truth##N isnotequal(half##N x, half##N y) { return x != y; }                            \
  BUILTIN Truth##N isgreater(half##N x, half##N y) { return x > y; }                              \
  BUILTIN Truth##N isgreaterequal(half##N x, half##N y) { return x >= y; }                        \
  BUILTIN Truth##N isless(half##N x, half##N y) { return x < y; }                                 \
  BUILTIN Truth##N islessequal(half##N x, half##N y) { return x <= y; }                           \
  BUILTIN Truth##N islessgreater(half##N x, half##N y) { return x < y || x > y; }                 \
  BUILTIN Truth##N isordered(half##N x, half##N y) { return x == x && y == y; }                   \
  BUILTIN Truth##N isunordered(half##N x, half##N y) { return x != x || y != y; }                 \
  BUILTIN Truth##N isfinite(half##N x) { return fabs(x) <= HALF_MAX; }                            \
  BUILTIN Truth##N isinf(half##N x) { return fabs(x) > HALF_MAX; }                                \
  BUILTIN Truth##N isnan(half##N x) { return x != x; }                                            \
  BUILTIN Truth##N isnormal(half##N x) { return fabs(x) >= HALF_MIN && fabs(x) <= HALF_MAX; }     \
  BUILTIN Truth##N signbit(half##N x) { return AS(short##N, x) < (short)0; }                      \
  BUILTIN half##N select(half##N x, half##N y, short##N takes_y) { return takes_y ? y : x; }      \
  BUILTIN half##N select(half##N x, half##N y, ushort##N takes_y) { return takes_y ? y : x; }     \
  BUILTIN half##N bitselect(half##N x, half##N y, half##N mask) {                                 \
    return AS(half##N, bitselect(AS(short##N, x), AS(short##N, y), AS(short##N, mask)));          \
  }
RELATIONS(int, )
EACH_VECTOR(RELATIONS, short)
