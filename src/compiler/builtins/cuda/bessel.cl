// Bessel functions. They are worked out in double, and rounded for float.

#include "../opencl/pair.h"
#include "c_names.h"

BINARY_MATH(jn)
BINARY_MATH(yn)

#define BOTH_TYPES(name, parameters, float_parameters, expression) \
  double name parameters { return expression; }                    \
  float name##f float_parameters { return expression; }
#define OF_FIXED_ORDER(name, expression) BOTH_TYPES(name, (double x), (float x), expression)
#define OF_ANY_ORDER(name) \
  BOTH_TYPES(name, (int n, double x), (int n, float x), n < 0 ? NAN : MATH(name)(n, x))

OF_FIXED_ORDER(j0, MATH(jn)(0, x))
OF_FIXED_ORDER(j1, MATH(jn)(1, x))
OF_FIXED_ORDER(y0, MATH(yn)(0, x))
OF_FIXED_ORDER(y1, MATH(yn)(1, x))
OF_ANY_ORDER(jn)
OF_ANY_ORDER(yn)

// From here on, the asymptotic series comes closer than an ULP before it diverges.
#define ASYMPTOTIC_ARGUMENT 20

// The sum over k of (x/2)^(2k + n) / (k! (k + n)!), for n = 0 or 1.
HELPER double modified_by_powers(int n, double x) {
  const Pair step = exact_product(x / 2, x / 2);
  Pair term = {1, 0};
  Pair sum = term;
  for (int k = 1; term.high > sum.high * 0x1p-56; ++k) {
    term = divide(multiply(term, step), k * (k + n));
    sum = add(sum, term);
  }
  return (sum.high + sum.low) * (n == 0 ? 1 : x / 2);
}

HELPER double modified_far_out(int n, double x) {
  double tail = 0;
  for (int k = 30; k > 0; --k)
    tail = (1 + tail) * ((2 * k - 1) * (2 * k - 1) - 4 * n) / (8 * k * x);
  const double root = rsqrt(2 * M_PI * x);
  const double factor = fma(tail, root, root);
  // The exponential overflows before the result does.
  if (x < 709) return exp(x) * factor;
  return x > 720 ? INFINITY : exp(x / 2) * factor * exp(x / 2);
}

HELPER double modified(int n, double x) {
  return x < ASYMPTOTIC_ARGUMENT ? modified_by_powers(n, x) : modified_far_out(n, x);
}

OF_FIXED_ORDER(cyl_bessel_i0, modified(0, (double)fabs(x)))
OF_FIXED_ORDER(cyl_bessel_i1, copysign(modified(1, (double)fabs(x)), (double)x))
