// Bessel functions of whole order. They are worked out in pairs of doubles, because in double
// alone they would lose more near their zeros than CUDA allows.

#include "angle.h"
#include "logarithm.h"

// From here on, the asymptotic series comes closer than the power series, whose terms cancel.
#define ASYMPTOTIC_ARGUMENT 25

#define SHARED static __attribute__((cold, noinline))

HELPER Pair whole(double x) { return (Pair){x, 0}; }

// Unlike `add`, these allow cancellation.
HELPER Pair plus(Pair x, Pair y) {
  const Pair sum = add(x, y);
  return exact_sum(sum.high, sum.low);
}
HELPER Pair minus(Pair x, Pair y) { return plus(x, negated(y)); }

HELPER Pair ratio(Pair x, Pair y) {
  const double high = x.high / y.high;
  return ordered_sum(high, fma(-high, y.low, fma(-high, y.high, x.high) + x.low) / y.high);
}

// J and Y of one order, or any other complex number.
typedef struct {
  Pair j, y;
} Kinds;

HELPER Kinds times_i(Kinds z) { return (Kinds){negated(z.y), z.j}; }

// These three take the order 0 or 1.
HELPER Kinds by_powers(int n, double x) {
  const Pair step = exact_product(x / 2, -x / 2);
  Pair term = whole(1), sum = term;
  // The mean of the harmonic numbers k and k + n.
  Pair harmonic = whole(n / 2.0), weighted = harmonic;
  for (int k = 1; fabs(term.high) > 0x1p-80; ++k) {
    term = ratio(multiply(term, step), whole(k * (k + n)));
    harmonic = plus(harmonic, ratio(whole(k + n / 2.0), whole(k * (k + n))));
    sum = plus(sum, term);
    weighted = plus(weighted, multiply(term, harmonic));
  }
  const Pair logarithm = plus(precise_log_of(x), minus(EULER, LN2));
  const double lead = n == 0 ? 1 : x / 2;
  const Pair y = ratio(times(minus(multiply(logarithm, sum), weighted), lead), HALF_PI);
  const Pair pole = ratio(ratio(whole(n), HALF_PI), whole(x));
  return (Kinds){times(sum, lead), minus(y, pole)};
}

// The sum over k of i^k times the product of `factor(1)` to `factor(k)`, from the inside out.
#define ROTATING_SERIES(count, factor)                                              \
  ({                                                                                \
    Kinds sum = {whole(1), whole(0)};                                               \
    _Pragma("nounroll") for (int k = count; k > 0; --k) {                           \
      const Pair step = factor;                                                     \
      sum = (Kinds){minus(whole(1), multiply(sum.y, step)), multiply(sum.j, step)}; \
    }                                                                               \
    sum;                                                                            \
  })

// Hankel's expansion: J + iY = (1 - i) (-i)^n e^(ix) series / sqrt(pi x).
HELPER Kinds far_out(int n, double x) {
  const Kinds series = ROTATING_SERIES(
      x < 64 ? 48 : 18,
      ratio(ratio(whole(4 * n - (2 * k - 1) * (2 * k - 1)), whole(8 * k)), whole(x)));
  const Angle angle = angle_of(x, true);
  Kinds wave = ROTATING_SERIES(21, ratio(angle.rest, whole(k)));
  for (int turns = (angle.quarters - n) & 3; turns > 0; --turns) wave = times_i(wave);
  const Pair real = minus(multiply(wave.j, series.j), multiply(wave.y, series.y));
  const Pair imaginary = plus(multiply(wave.j, series.y), multiply(wave.y, series.j));
  const double size = M_2_SQRTPI / 2 / sqrt(x);
  return (Kinds){times(plus(real, imaginary), size), times(minus(imaginary, real), size)};
}

SHARED Kinds of_low_order(int n, double x) {
  return x < ASYMPTOTIC_ARGUMENT ? by_powers(n, x) : far_out(n, x);
}

// The recurrence is stable for Y, and for J up to the order x.
HELPER double upwards(int n, double x, bool is_first_kind) {
  const Kinds start = of_low_order(n > 0, x);
  Pair current = is_first_kind ? start.j : start.y;
  if (n < 2) return total(current);
  const Kinds before = of_low_order(0, x);
  Pair previous = is_first_kind ? before.j : before.y;
  for (int k = 1; k < n && is_finite(current.high); ++k) {
    const Pair next = minus(multiply(current, ratio(whole(2.0 * k), whole(x))), previous);
    previous = current;
    current = next;
  }
  return total(current);
}

// J(n) / J(m), as a product of ratios of neighbours. Their continued fraction starts far enough
// above n to have forgotten where.
HELPER double decay(int m, int n, double x) {
  Pair step = whole(0), product = whole(1);
  for (long k = n + 20L + (int)(4 * sqrt((float)n)); k > m; --k) {
    step = ratio(whole(x), minus(whole(2.0 * k), times(step, x)));
    if (k <= n) product = multiply(product, step);
  }
  return total(product);
}

// cuda/bessel.cl answers for negative orders.
double MATH(jn)(double order, double x) {
  const int n = order;
  const double a = fabs(x);
  if (x != x || n < 0) return NAN;
  const int m = n < 2 || a > n ? n : (int)a;
  const double rough = a == INFINITY ? 0 : upwards(m, a, true);
  const double result = m == n ? rough : rough * decay(m, n, a);
  return has_sign(x) && n % 2 != 0 ? -result : result;
}

double MATH(yn)(double order, double x) {
  if (!(x >= 0)) return NAN;
  if (x == INFINITY) return 0;
  const double result = x == 0 ? NAN : upwards(order, x, false);
  // In a pair, an overflow becomes NaN.
  return is_finite(result) ? result : -INFINITY;
}
