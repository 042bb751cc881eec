// The gamma function and its logarithm. They are worked out in double, and rounded for float.

#include "logarithm.h"

UNARY_MATH(log)
UNARY_MATH(sinpi)

// 1 / gamma(1 + f), for |f| up to one half.
HELPER Pair inverse_gamma(double f) {
  const Pair slope = add(GAMMA_SLOPE, exact_product(f, POLYNOMIAL(f, GAMMA_TERMS)));
  return normalised(add((Pair){1, 0}, times(add(EULER, times(slope, f)), f)));
}

// `scale` times gamma(x) from one half upwards, and times its reciprocal below that. Each factor
// of the recurrence is exact.
HELPER Pair gamma_or_inverse(double x, double scale) {
  const double whole = rint(x), f = x - whole;
  const bool is_inverse = x < 0.5;
  Pair product = {scale, 0};
  const double last = is_inverse ? 0 : whole - 1;
  _Pragma("nounroll") for (double k = is_inverse ? whole : 1; k <= last; ++k) {
    product = times(product, f + k);
  }
  const Pair inverse = inverse_gamma(f);
  // One half itself rounds to zero.
  const Pair divisor = whole == 0 && !is_inverse ? times(inverse, f) : inverse;
  return normalised(is_inverse ? multiply(product, inverse) : quotient(product, divisor));
}

double MATH(tgamma)(double x) {
  if (fabs(x) < 0x1p-60) return 1 / x;
  if (!(x < 172)) return x + INFINITY;
  if (x < 0 && x == floor(x)) return NAN;
  if (x < -190) return floor(x / 2) * 2 == floor(x) ? 0.0 : -0.0;
  // The scale keeps the product finite wherever the result is neither infinite nor zero.
  const double scale = 0x1p-300;
  const Pair result = gamma_or_inverse(x, scale);
  return x < 0.5 ? total(quotient((Pair){1, 0}, result)) * scale : result.high / scale;
}

#define STIRLING_ARGUMENT 12

HELPER double stirling(double x) {
  const double inverse = 1 / x;
  const double series = POLYNOMIAL(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                   1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  const double offset = 0.41893853320467274;  // (log(2 pi) - 1) / 2
  const Pair logarithm = log_of(x);
  return fma(x - 0.5, (logarithm.high - 1) + logarithm.low, fma(series, inverse, offset));
}

double MATH(lgamma)(double x) {
  const double a = fabs(x);
  if (!is_finite(x)) return a;
  if (x <= 0 && x == floor(x)) return INFINITY;
  if (a < 0x1p-60) return -MATH(log)(a);
  if (a < STIRLING_ARGUMENT) {
    const Pair gamma = gamma_or_inverse(x, 1);
    const double logarithm = log_of(gamma.high < 0 ? negated(gamma) : gamma);
    return x < 0.5 ? -logarithm : logarithm;
  }
  const double mirrored = stirling(a);
  return x > 0 ? mirrored : -MATH(log)(fabs(MATH(sinpi)(x - rint(x)) * x * M_1_PI)) - mirrored;
}

float __weft_math_tgamma_f32(float x) { return MATH(tgamma)(x); }
float __weft_math_lgamma_f32(float x) { return MATH(lgamma)(x); }
