// Built-ins whose common form works around SLEEF or the CPU. On the GPU they go straight to the
// math function.

#include "../cuda/c_names.h"

#define UNARY(name)                                   \
  UNARY_MATH(name)                                    \
  BUILTIN Real name(Real x) { return MATH(name)(x); } \
  UNARY_VECTORS(name)                                 \
  C_MATH(Real, name, Real x) { return MATH(name)(x); }
#define BINARY(name)                                             \
  BINARY_MATH(name)                                              \
  BUILTIN Real name(Real x, Real y) { return MATH(name)(x, y); } \
  BINARY_VECTORS(name, Real)

UNARY(cosh)
UNARY(exp)
UNARY(sinh)
UNARY(tanh)
UNARY(tgamma)
BINARY(fmod)
BINARY(pow)

BINARY_MATH(hypot)
C_MATH(Real, hypot, Real x, Real y) { return MATH(hypot)(x, y); }
