// The C library's mathematics and CUDA's additions to it, within CUDA's error bounds.

#include "../opencl/pair.h"
#include "c_names.h"

#define UNARY(name, expression) \
  C_MATH(Real, name, Real x) { return expression; }
#define BINARY(name, expression) \
  C_MATH(Real, name, Real x, Real y) { return expression; }
#define SAME_UNARY(name) UNARY(name, name(x))
#define SAME_BINARY(name) BINARY(name, name(x, y))

SAME_UNARY(acosh)
SAME_UNARY(asinh)
SAME_UNARY(atan)
SAME_UNARY(atanh)
SAME_UNARY(cbrt)
SAME_UNARY(cospi)
SAME_UNARY(erf)
SAME_UNARY(erfc)
SAME_UNARY(exp10)
SAME_UNARY(exp2)
SAME_UNARY(expm1)
SAME_UNARY(lgamma)
SAME_UNARY(log)
SAME_UNARY(log1p)
SAME_UNARY(logb)
SAME_UNARY(rsqrt)
SAME_UNARY(sinh)
SAME_UNARY(sinpi)
SAME_UNARY(tgamma)
SAME_BINARY(fdim)
SAME_BINARY(fmax)
SAME_BINARY(fmin)
SAME_BINARY(fmod)
SAME_BINARY(remainder)

// Where CUDA's bound is tighter than OpenCL's function keeps to.
#define PRECISE(name) MATH(precise_##name)
UNARY_MATH(precise_acos)
UNARY_MATH(precise_asin)
UNARY_MATH(precise_cos)
UNARY_MATH(precise_log10)
UNARY_MATH(precise_log2)
UNARY_MATH(precise_sin)
UNARY_MATH(precise_tan)
UNARY_MATH(precise_tanh)
BINARY_MATH(precise_atan2)

UNARY(acos, PRECISE(acos)(x))
UNARY(asin, PRECISE(asin)(x))
UNARY(log10, PRECISE(log10)(x))
UNARY(log2, PRECISE(log2)(x))
UNARY(cos, BY_TYPE(cos, PRECISE(cos))(x))
UNARY(sin, BY_TYPE(sin, PRECISE(sin))(x))
UNARY(tan, BY_TYPE(tan, PRECISE(tan))(x))
BINARY(atan2, BY_TYPE(atan2, PRECISE(atan2))(x, y))

// Near overflow and underflow, OpenCL's functions lose more than CUDA allows.
#define RARELY(condition) __builtin_expect(condition, 0)
#if REAL_BITS == 32
SAME_UNARY(cosh)
SAME_UNARY(exp)
#else
// The subtraction of nearly log(16) is exact.
HELPER double sixteenth_of_exp(double x) {
  const double rough = exp(x - 0x1.62e5p+1);
  return fma(rough, 0x1.a0220af7fee47p-16, rough);
}

UNARY(cosh, RARELY(fabs(x) > 709) ? 8 * sixteenth_of_exp(fabs(x)) : cosh(x))
UNARY(exp, RARELY(x > 709) ? 16 * sixteenth_of_exp(x) : exp(x))
#endif

#if REAL_BITS == 32
// Neural networks call this too often to leave it to SLEEF.
C_MATH(float, tanh, float x) {
#pragma OPENCL FP_CONTRACT ON
  const float s = x * x;
  const float curve =
      -0.333333289f +
      s * (0.133327697f + s * (-0.0538509096f + s * (0.020997179f + s * -0.00609671417f)));
  const float magnitude =
      s < 0x1.9p-2f ? fabs(x) + fabs(x) * s * curve : 1 - 2 / (exp(2 * fabs(x)) + 1);
  return copysign(magnitude, x);
}
#else
UNARY(tanh, PRECISE(tanh)(x))
#endif

// The exponent is often a constant, but seldom a literal by the time that it arrives here.
BINARY(pow, y == 2 ? x * x : pow(x, y))

C_MATH(Real, rcbrt, Real x) {
  const Real y = 1 / cbrt(x);
  const Pair unit = multiply(exact_product(x, y), exact_product(y, y));
  return x != 0 && is_finite(x) ? fma((1 - unit.high) - unit.low, y / 3, y) : y;
}

C_MATH(void, sincos, Real x, private Real* sine, private Real* cosine) {
  *sine = c_sin(x);
  *cosine = c_cos(x);
}

C_MATH(void, sincospi, Real x, private Real* sine, private Real* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

UNARY(ceil, __builtin_elementwise_ceil(x))
UNARY(fabs, fabs(x))
UNARY(floor, floor(x))
UNARY(nearbyint, rint(x))
UNARY(rint, rint(x))
UNARY(round, __builtin_elementwise_round(x))
UNARY(sqrt, sqrt(x))
UNARY(trunc, __builtin_elementwise_trunc(x))
BINARY(copysign, copysign(x, y))
C_MATH(Real, fma, Real x, Real y, Real z) { return fma(x, y, z); }

C_MATH(long, lrint, Real x) { return x != x ? LONG_MIN : convert_long_sat_rte(x); }
C_MATH(long, llrint, Real x) { return c_lrint(x); }
C_MATH(long, lround, Real x) { return c_lrint(c_round(x)); }
C_MATH(long, llround, Real x) { return c_lround(x); }

C_MATH(Real, nextafter, Real x, Real y) {
  const Real neighbour = x == 0 ? copysign(AS(Real, (Bits)1), y)
                                : AS(Real, AS(Bits, x) + ((x < y) == (x > 0) ? 1 : -1));
  return x != x || y != y ? x + y : x == y ? y : neighbour;
}

C_MATH(Real, modf, Real x, private Real* whole) {
  *whole = c_trunc(x);
  return copysign(fabs(x) == INFINITY ? 0 : x - c_trunc(x), x);
}

C_MATH(Real, frexp, Real x, private int* exponent) { return frexp(x, exponent); }
C_MATH(Real, remquo, Real x, Real y, private int* quotient) { return remquo(x, y, quotient); }
C_MATH(int, ilogb, Real x) { return x != x ? INT_MIN : ilogb(x); }
C_MATH(Real, ldexp, Real x, int n) { return ldexp(x, n); }
C_MATH(Real, scalbn, Real x, int n) { return ldexp(x, n); }
C_MATH(Real, scalbln, Real x, long n) { return ldexp(x, convert_int_sat(n)); }
C_MATH(Real, nan, private const char* payload) { return NAN; }

#if REAL_BITS == 32
// The intrinsics that trade accuracy for speed on a GPU. Most precise forms are already short.
float __cosf(float x) { return cos(x); }
float __exp10f(float x) { return exp10(x); }
float __expf(float x) { return exp(x); }
float __log10f(float x) { return log10(x); }
float __log2f(float x) { return log2(x); }
float __logf(float x) { return log(x); }
float __powf(float x, float y) { return native_powr(x, y); }
float __sinf(float x) { return sin(x); }
float __tanf(float x) { return native_tan(x); }
float __tanhf(float x) { return tanh(x); }
void __sincosf(float x, private float* sine, private float* cosine) { c_sincos(x, sine, cosine); }
float __saturatef(float x) { return x > 0 ? min(x, 1.0f) : 0; }
float __frsqrt_rn(float x) { return rsqrt((double)x); }
#endif
