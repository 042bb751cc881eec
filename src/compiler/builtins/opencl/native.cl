// The native_ and half_ functions. Most of the precise float functions are already short enough
// to serve for both.

#include "real.h"

#define UNARY(name, expression)                      \
  BUILTIN float name(float x) { return expression; } \
  UNARY_VECTORS(name)
#define BINARY(name, expression)                              \
  BUILTIN float name(float x, float y) { return expression; } \
  BINARY_VECTORS(name, float)
#define BOTH_PRECISE(name) UNARY(half_##name, name(x)) UNARY(native_##name, name(x))

BOTH_PRECISE(exp)
BOTH_PRECISE(exp10)
BOTH_PRECISE(exp2)
BOTH_PRECISE(log)
BOTH_PRECISE(log10)
BOTH_PRECISE(log2)
BOTH_PRECISE(rsqrt)
BOTH_PRECISE(sqrt)
BOTH_PRECISE(cos)
BOTH_PRECISE(sin)

UNARY(half_tan, tan(x))
UNARY(native_tan, sin(x) / cos(x))
UNARY(half_recip, 1 / x)
UNARY(native_recip, 1 / x)
BINARY(half_divide, x / y)
BINARY(native_divide, x / y)
BINARY(half_powr, powr(x, y))
BINARY(native_powr, exp2(log2(x) * y))
