// The error function and its complement.

#include "exponential.h"

UNARY_MATH(exp2)

Real MATH(erf)(Real x) {
  const Real a = fabs(x);
  if (a < 1) return fma(POLYNOMIAL(x * x, ERF_NEAR_TERMS), x, x);
  const Real exponent = POLYNOMIAL(at_most(a, (Real)BY_TYPE(4, 6)) - 1, ERF_FAR_TERMS);
  return copysign(1 - BY_TYPE(flushed_exp2, MATH(exp2))(exponent), x);
}

// (1 + 2a) e^(a^2) erfc(a) stays near 1, and is smooth in (a - 3) / (a + 3).
Real MATH(erfc)(Real x) {
  const Real a = at_most(fabs(x), (Real)BY_TYPE(10.4f, 27.35));
  const Real t = total(quotient(exact_sum(a, (Real)-3), exact_sum(a, (Real)3)));
  const Pair factor =
      quotient(ordered_sum((Real)1, POLYNOMIAL(t, ERFC_TERMS)), exact_sum((Real)1, 2 * a));
  const Pair square = exact_product(a, a);
  const Exponent e = split_exponent(-square.high, -square.low);
  const Real tail = scaled(total(multiply(factor, normalised(exp_less(e.r, 0)))), e.n);
  return x < 0 ? 2 - tail : tail;
}
