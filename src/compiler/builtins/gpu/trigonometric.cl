// Trigonometric functions and their inverses.

#include "angle.h"

// Choosing the terms, rather than between two results, halves the arithmetic.
HELPER Real sine_or_cosine(Real r, bool is_cosine) {
  const Real sine[] = {SIN_TERMS}, cosine[] = {COS_TERMS};
  Real terms[COUNT(sine)];
  _Pragma("unroll") for (int i = 0; i < COUNT(sine); ++i) {
    const Real of_sine = sine[i], of_cosine = cosine[i];
    terms[i] = is_cosine ? of_cosine : of_sine;
  }
  const Real square = r * r, first = is_cosine ? 1 : r;
  // Adding zero lets the sine of -0 be -0.
  return fma(horner(square, terms, COUNT(sine), 1), fma(square, first, (Real)0), first);
}

HELPER Real signed_by(int quarters, Real x) { return (quarters & 2) != 0 ? -x : x; }

HELPER Real sine_ahead(Real x, int ahead) {
  const Angle angle = angle_of(x, false);
  const int quarters = angle.quarters + ahead;
  return signed_by(quarters, sine_or_cosine(angle.rest.high, quarters & 1));
}

Real MATH(sin)(Real x) { return sine_ahead(x, 0); }
Real MATH(cos)(Real x) { return sine_ahead(x, 1); }
ALSO_PRECISE(sin)
ALSO_PRECISE(cos)

// One reduction serves both.
BUILTIN Real sincos(Real x, private Real* cosine) {
  const Angle angle = angle_of(x, false);
  const Real s = sine_or_cosine(angle.rest.high, false), c = sine_or_cosine(angle.rest.high, true);
  const bool is_odd = angle.quarters & 1;
  *cosine = signed_by(angle.quarters + 1, is_odd ? s : c);
  return signed_by(angle.quarters, is_odd ? c : s);
}
UNARY_WITH_OUTPUT(sincos, Real)

C_MATH(void, sincos, Real x, private Real* sine, private Real* cosine) {
  *sine = sincos(x, cosine);
}

HELPER Pair sine_of(Pair r) {
  const Real square = r.high * r.high;
  return ordered_sum(r.high, fma(POLYNOMIAL(square, SIN_TERMS), square * r.high, r.low));
}

HELPER Pair cosine_of(Pair r) {
  const Pair square = exact_product(r.high, r.high);
  const Real low = fma(-r.high, r.low, square.low * -0.5f);
  return ordered_sum((Real)1, fma(POLYNOMIAL(square.high, COS_TERMS), square.high, low));
}

Real MATH(tan)(Real x) {
  const Angle angle = angle_of(x, true);
  const Pair s = sine_of(angle.rest), c = cosine_of(angle.rest);
  const bool is_odd = angle.quarters & 1;
  return x == 0 ? x : total(quotient(is_odd ? negated(c) : s, is_odd ? s : c));
}
ALSO_PRECISE(tan)

// opencl/transcendental.cl takes out whole turns, and gives zeros their signs.
HELPER Real sine_of_half_turns(Real x, int ahead) {
  const Real sum = 2 * x + ROUNDER;
  const Pair r = times(HALF_PI, 2 * x - (sum - ROUNDER));
  const int quarters = (int)AS(Bits, sum) + ahead;
  return signed_by(quarters, (quarters & 1) != 0 ? cosine_of(r).high : sine_of(r).high);
}

Real MATH(sinpi)(Real x) { return sine_of_half_turns(x, 0); }
Real MATH(cospi)(Real x) { return sine_of_half_turns(x, 1); }

// quarters pi/2 + x + x^3 curve
HELPER Real turned(Real quarters, Real x, Real square, Real curve) {
  return fma(quarters, HALF_PI.high, x + fma(curve * square, x, quarters * HALF_PI.low));
}

// Past one half, acos |x| is 2 asin sqrt((1 - |x|) / 2).
HELPER Real half_angle_square(Real x) {
  return fabs(x) > 0.5f ? fma(fabs(x), (Real)-0.5f, (Real)0.5f) : x * x;
}

Real MATH(asin)(Real x) {
  const Real square = half_angle_square(x), curve = POLYNOMIAL(square, ASIN_TERMS) * square;
  if (!(fabs(x) > 0.5f)) return fma(curve, x, x);
  const Real chord = -2 * root_of(square);
  return copysign((HALF_PI.high + chord) + fma(curve, chord, HALF_PI.low), x);
}
ALSO_PRECISE(asin)

Real MATH(acos)(Real x) {
  const Real square = half_angle_square(x), curve = POLYNOMIAL(square, ASIN_TERMS);
  const bool is_far = fabs(x) > 0.5f;
  const Real lead = is_far ? copysign(2 * root_of(square), x) : -x;
  return turned(!is_far ? 1 : x < 0 ? 2 : 0, lead, square, curve);
}
ALSO_PRECISE(acos)

// quarters pi/2 + atan(ratio), for a ratio from -1 to 1.
HELPER Real arctangent(Real quarters, Real ratio) {
  const Real square = ratio * ratio;
  return turned(quarters, ratio, square, POLYNOMIAL(square, ATAN_TERMS));
}

Real MATH(atan)(Real x) {
  const Real a = fabs(x);
  return copysign(arctangent(a > 1 ? 1 : 0, a > 1 ? -reciprocal(fmin(a, (Real)0x1p100f)) : a), x);
}

Real MATH(atan2)(Real y, Real x) {
  const Real a = fabs(x), b = fabs(y);
  const bool is_steep = b > a;
  const Real ratio = a == b ? (a == 0 ? 0 : 1) : (is_steep ? a : b) / (is_steep ? b : a);
  const Real quarters = is_steep ? 1 : has_sign(x) ? 2 : 0;
  return copysign(arctangent(quarters, is_steep != has_sign(x) ? -ratio : ratio), y);
}
Real MATH(precise_atan2)(Real y, Real x) { return MATH(atan2)(y, x); }
