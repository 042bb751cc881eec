// Transcendental functions. They rest on math intrinsics, which become vector code once the width
// is known. Arguments that SLEEF does not cover are brought into its range here.

#include "pair.h"

#define DIRECT_UNARY(name)                            \
  UNARY_MATH(name)                                    \
  BUILTIN Real name(Real x) { return MATH(name)(x); } \
  UNARY_VECTORS(name)
#define DIRECT_BINARY(name)                                      \
  BINARY_MATH(name)                                              \
  BUILTIN Real name(Real x, Real y) { return MATH(name)(x, y); } \
  BINARY_VECTORS(name, Real)

DIRECT_UNARY(acos)
DIRECT_UNARY(asin)
DIRECT_UNARY(atan)
DIRECT_UNARY(atanh)
DIRECT_UNARY(cbrt)
DIRECT_UNARY(cos)
DIRECT_UNARY(erf)
DIRECT_UNARY(erfc)
DIRECT_UNARY(exp10)
DIRECT_UNARY(exp2)
DIRECT_UNARY(expm1)
DIRECT_UNARY(lgamma)
DIRECT_UNARY(log)
DIRECT_UNARY(log10)
DIRECT_UNARY(log2)
DIRECT_UNARY(rsqrt)
DIRECT_UNARY(sin)
DIRECT_UNARY(tan)
DIRECT_UNARY(tanh)
DIRECT_BINARY(atan2)
DIRECT_BINARY(hypot)

#if REAL_BITS == 32
DIRECT_UNARY(exp)
DIRECT_BINARY(pow)

// SLEEF's loses digits to underflow before its result does.
UNARY_MATH(tgamma)
BUILTIN float tgamma(float x) {
  return __builtin_expect(x < -30, 0) ? (float)tgamma((double)x) : MATH(tgamma)(x);
}
UNARY_VECTORS(tgamma)
#else
// SLEEF's overflow one part in a million too soon.
UNARY_MATH(exp)
BUILTIN double exp(double x) { return MATH(exp)(x > 709 ? x - 1 : x) * (x > 709 ? M_E : 1); }
UNARY_VECTORS(exp)

BINARY_MATH(pow)
BUILTIN double pow(double x, double y) {
  const double result = MATH(pow)(x, y);
  if (__builtin_expect(fabs(result) != INFINITY || fabs(y) < 0.5, 1)) return result;
  const double root = MATH(pow)(fabs(x), y / 2);
  return y == 1 ? x : copysign(root * root, result);
}
BINARY_VECTORS(pow, double)

// SLEEF's loses digits to underflow before its result does.
UNARY_MATH(tgamma)
BUILTIN double tgamma(double x) {
  if (__builtin_expect(!(-200 < x && x < -160), 1)) return MATH(tgamma)(x);
  Pair factors = {1, 0};
  for (int step = 0; step < 48; ++step) factors = multiply(factors, (Pair){x + step, 0});
  return MATH(tgamma)(x + 48) / (factors.high + factors.low);
}
UNARY_VECTORS(tgamma)
#endif

UNARY_MATH(acosh)
UNARY_MATH(asinh)
UNARY_MATH(cosh)
UNARY_MATH(cospi)
UNARY_MATH(log1p)
UNARY_MATH(sinh)
UNARY_MATH(sinpi)

// Past this, adding 1 changes nothing.
#define HUGE_ARGUMENT 0x1p60f

BUILTIN Real acosh(Real x) { return x > HUGE_ARGUMENT ? log(x) + (Real)M_LN2 : MATH(acosh)(x); }
UNARY_VECTORS(acosh)

BUILTIN Real asinh(Real x) {
  return fabs(x) > HUGE_ARGUMENT ? copysign(log(fabs(x)) + (Real)M_LN2, x) : MATH(asinh)(x);
}
UNARY_VECTORS(asinh)

BUILTIN Real log1p(Real x) {
  const bool huge = x > 0x1p100f;
  const Real result = MATH(log1p)(huge ? x * 0x1p-32f : x);
  return huge ? result + (Real)(32 * M_LN2) : result;
}
UNARY_VECTORS(log1p)

// Just before these overflow, the exponential inside them already does.
#define HYPERBOLIC(name)                                                                       \
  BUILTIN Real name(Real x) {                                                                  \
    const bool large = fabs(x) > MAX_EXPONENT * (Real)M_LN2;                                   \
    return MATH(name)(large ? x - copysign((Real)2, x) : x) * (large ? (Real)(M_E * M_E) : 1); \
  }                                                                                            \
  UNARY_VECTORS(name)
HYPERBOLIC(cosh)
HYPERBOLIC(sinh)

HELPER Real within_one_turn(Real half_turns) { return half_turns - 2 * rint(half_turns / 2); }

BUILTIN Real sinpi(Real x) {
  const Real result = MATH(sinpi)(within_one_turn(x));
  return result == 0 ? copysign((Real)0, x) : result;
}
UNARY_VECTORS(sinpi)

// Adding zero makes every zero positive.
BUILTIN Real cospi(Real x) { return MATH(cospi)(within_one_turn(x)) + 0; }
UNARY_VECTORS(cospi)

BUILTIN Real tanpi(Real x) { return sinpi(x) / cospi(x); }
UNARY_VECTORS(tanpi)

BUILTIN Real acospi(Real x) { return acos(x) / (Real)M_PI; }
UNARY_VECTORS(acospi)
BUILTIN Real asinpi(Real x) { return asin(x) / (Real)M_PI; }
UNARY_VECTORS(asinpi)
BUILTIN Real atanpi(Real x) { return atan(x) / (Real)M_PI; }
UNARY_VECTORS(atanpi)
BUILTIN Real atan2pi(Real y, Real x) { return atan2(y, x) / (Real)M_PI; }
BINARY_VECTORS(atan2pi, Real)

BUILTIN Real sincos(Real x, private Real* cosine) {
  *cosine = cos(x);
  return sin(x);
}
UNARY_WITH_OUTPUT(sincos, Real)

BUILTIN Real lgamma_r(Real x, private int* sign) {
  const Real whole = floor(x);
  *sign = x > 0 ? 1 : !(whole < x) ? 0 : within_one_turn(whole) == 0 ? 1 : -1;
  return lgamma(x);
}
UNARY_WITH_OUTPUT(lgamma_r, int)

BUILTIN Real powr(Real x, Real y) {
  const bool defined =
      x >= 0 && y == y && !(y == 0 && (x == 0 || x == INFINITY)) && !(x == 1 && !is_finite(y));
  return defined ? pow(fabs(x), y) : NAN;
}
BINARY_VECTORS(powr, Real)

BUILTIN Real pown(Real x, int n) {
  // A float cannot hold every int.
  if (__builtin_expect((double)(Real)n != n, 0)) return pow((double)x, (double)n);
  return pow(x, (Real)n);
}
BINARY_VECTORS(pown, int)

BUILTIN Real rootn(Real x, int n) {
  const Real exponent = 1 / (Real)n;
  Real root = pow(fabs(x), exponent);
  // The power magnifies the rounding error of 1/n by the logarithm of x.
  const Real exponent_error = __builtin_elementwise_fma(-exponent, (Real)n, (Real)1) * exponent;
  if (root != 0 && is_finite(root)) root += root * (exponent_error * log(fabs(x)));
  if (n % 2 != 0) return copysign(root, x);
  return n == 0 || x < 0 ? NAN : root;
}
BINARY_VECTORS(rootn, int)
