// The error function and its relatives.

#include "exponential.h"

UNARY_MATH(exp2)

Real MATH(erf)(Real x) {
  const Real a = fabs(x);
  if (a < 1) return fma(POLYNOMIAL(x * x, ERF_NEAR_TERMS), x, x);
  const Real exponent = POLYNOMIAL(at_most(a, (Real)BY_TYPE(4, 6)) - 1, ERF_FAR_TERMS);
  return copysign(1 - BY_TYPE(flushed_exp2, MATH(exp2))(exponent), x);
}

#define ERFC_REACH (Real) BY_TYPE(10.4f, 27.35)

// erfc(a) 2^shift, for a from 0 to ERFC_REACH. The exponential magnifies any error in a's square.
HELPER Real complement(Real a, Pair square, int shift) {
  // (1 + 2a) e^(a^2) erfc(a) stays near 1, and is smooth in this.
  const Real t = total(quotient(exact_sum(a, (Real)-3), exact_sum(a, (Real)3)));
  const Pair factor =
      quotient(ordered_sum((Real)1, POLYNOMIAL(t, ERFC_TERMS)), exact_sum((Real)1, 2 * a));
  const Exponent e = split_exponent(-square.high, -square.low);
  return scaled(total(multiply(factor, normalised(exp_less(e.r, 0)))), e.n + shift);
}

Real MATH(erfc)(Real x) {
  const Real a = at_most(fabs(x), ERFC_REACH);
  const Real tail = complement(a, exact_product(a, a), 0);
  return x < 0 ? 2 - tail : tail;
}

// Replaces a template of include/cuda/detail/error_functions.h, which works in double.
#define TEMPLATE(name, symbol)       \
  Real name(Real x) __asm__(symbol); \
  Real name(Real x)

TEMPLATE(normcdf, BY_TYPE("_Z8normcdffILi0EEff", "_Z7normcdfILi0EEdd")) {
  const Real a = at_most(fabs(x), ERFC_REACH * (Real)M_SQRT2);
  const Real tail = complement(a * (Real)M_SQRT1_2, exact_product(a, a / 2), -1);
  return x > 0 ? 1 - tail : tail;
}

#if REAL_BITS == 32
UNARY_MATH(log)

// The x at which erf is p. `gap` is 1 - p^2, which keeps its precision in the tails.
HELPER float inverse_erf(float p, float gap) {
  const float w = -MATH(log)(gap);
  if (!RARELY(!(w < 4))) return copysign(fma(POLYNOMIAL(w, ERFINV_NEAR_TERMS), p, p), p);
  const float far = root_of(w) + POLYNOMIAL(flushed_rsqrt(w) - 0.25f, ERFINV_FAR_TERMS);
  return copysign(gap == 0 ? INFINITY : far, p);
}

TEMPLATE(erfinvf, "_Z7erfinvfILi0EEff") { return inverse_erf(x, fma(-x, x, 1.0f)); }
TEMPLATE(erfcinvf, "_Z8erfcinvfILi0EEff") { return inverse_erf(1 - x, x * (2 - x)); }
TEMPLATE(normcdfinvf, "_Z11normcdfinvfILi0EEff") { return 0 - M_SQRT2_F * erfcinvf(2 * x); }
#endif
