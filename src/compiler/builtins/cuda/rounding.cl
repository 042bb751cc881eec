// Arithmetic and conversions with a chosen rounding. None is ever fused with a neighbour.
//
// Each operation finds the nearest result and the sign of its error, and then steps if it must.

#include "../opencl/pair.h"
#include "c_names.h"

typedef enum { rn, rz, ru, rd } Mode;

// `error` has the sign of the exact result less `nearest`. It is NaN if an operand is not finite.
HELPER Real rounded(Real nearest, Real error, Mode mode) {
  const bool is_negative = AS(Bits, nearest) < 0;
  const bool is_too_large = is_negative ? error > 0 : error < 0;
  const bool is_too_small = is_negative ? error < 0 : error > 0;
  const bool outwards = mode == (is_negative ? rd : ru);
  const int step = mode == rn ? 0 : outwards ? is_too_small : -is_too_large;
  return AS(Real, AS(Bits, nearest) + step);
}

// Sums that cancel exactly give -0 when rounded down, and +0 otherwise.
HELPER Real nearest_sum(Real x, Real y, Mode mode) { return mode == rd ? -(-x - y) : x + y; }

HELPER Real sum(Real x, Real y, Mode mode) {
  const Real nearest = nearest_sum(x, y, mode);
  const bool x_leads = fabs(x) >= fabs(y);
  return rounded(nearest, ((x_leads ? x : y) - nearest) + (x_leads ? y : x), mode);
}

// The others work on mantissas, where no error is lost to underflow.
HELPER Real product(Real x, Real y, Mode mode) {
  if (mode == rn) return x * y;
  int m, n;
  const Real a = frexp(x, &m), b = frexp(y, &n);
  return rounded(x * y, fma(a, b, -ldexp(x * y, -m - n)), mode);
}

HELPER Real quotient(Real x, Real y, Mode mode) {
  if (mode == rn) return x / y;
  int m, n;
  const Real a = frexp(x, &m), b = frexp(y, &n);
  return rounded(x / y, fma(-ldexp(x / y, n - m), b, a) * b, mode);
}

HELPER Real root(Real x, Mode mode) {
  const Real scale = x < 1 ? power_of_two(MAX_EXPONENT / 2) : 1;
  const Real scaled = sqrt(x) * scale;
  return rounded(sqrt(x), fma(-scaled, scaled, x * scale * scale), mode);
}

#if REAL_BITS == 32
// A GPU's exponentials use these, so a CPU needs quick ones for the programs that come as PTX.
PURE Real MATH(fma_up)(Real, Real, Real);
PURE Real MATH(fma_inwards)(Real, Real, Real);

HELPER Real fused(Real x, Real y, Real z, Mode mode) {
  if (mode == rd) return -MATH(fma_up)(-x, y, -z);
  return mode == rn ? fma(x, y, z) : mode == ru ? MATH(fma_up)(x, y, z) : MATH(fma_inwards)(x, y, z);
}
#else
// A number with the sign of the exact sum of the four.
HELPER Real sign_of_sum(Pair x, Pair y) {
  // These steps keep the parts from overlapping, so the first that is not zero decides.
  const Pair first = exact_sum(x.low, y.low);
  const Pair second = exact_sum(x.high, first.high);
  const Pair third = exact_sum(second.low, y.high);
  const Pair fourth = exact_sum(second.high, third.high);
  const Real rest = third.low != 0 ? third.low : first.low;
  return fourth.high != 0 ? fourth.high : rest;
}

HELPER Real fused(Real x, Real y, Real z, Mode mode) {
  const Real nearest = mode == rd ? -fma(-x, y, -z) : fma(x, y, z);
  if (mode == rn || x == 0 || y == 0 || !is_finite(x) || !is_finite(y) || !is_finite(z)) {
    return nearest;
  }
  if (!is_finite(nearest)) return rounded(nearest, -nearest, mode);

  int m, n, k;
  const Real a = frexp(x, &m), b = frexp(y, &n), c = frexp(z, &k);
  const int lead = z == 0 ? 0 : k - m - n;
  if (lead > FRACTION_BITS + 4) return rounded(nearest, a * b, mode);
  // Far below the product's last bit, only the sign of z matters.
  const Real addend = c * power_of_two(max(lead, -3 * FRACTION_BITS));
  const Pair rest = exact_sum(addend, -ldexp(nearest, -m - n));
  return rounded(nearest, sign_of_sum(exact_product(a, b), rest), mode);
}
#endif

#define NAME(operation, mode) BY_TYPE(__f##operation##_##mode, __d##operation##_##mode)
#define FROM_REAL(to, mode) BY_TYPE(__float2##to##_##mode, __double2##to##_##mode)
#define TO_REAL(from, mode) BY_TYPE(__##from##2float_##mode, __##from##2double_##mode)

// NaN becomes 0 from float to 32 bits, and otherwise the top bit.
#define CONVERSIONS(name, Integer, nan, mode, suffix)                   \
  Integer FROM_REAL(name, mode)(Real x) {                               \
    return x != x ? nan : convert_##Integer##_sat_##suffix(x);          \
  }                                                                     \
  Real TO_REAL(name, mode)(Integer x) {                                 \
    return BY_TYPE(convert_float_##suffix, convert_double_##suffix)(x); \
  }

#define OPERATIONS(mode, suffix)                                                 \
  Real NAME(add, mode)(Real x, Real y) { return sum(x, y, mode); }               \
  Real NAME(sub, mode)(Real x, Real y) { return sum(x, -y, mode); }              \
  Real NAME(mul, mode)(Real x, Real y) { return product(x, y, mode); }           \
  Real NAME(div, mode)(Real x, Real y) { return quotient(x, y, mode); }          \
  Real NAME(rcp, mode)(Real x) { return quotient((Real)1, x, mode); }            \
  Real NAME(sqrt, mode)(Real x) { return root(x, mode); }                        \
  Real BY_TYPE(__fmaf_##mode, __fma_##mode)(Real x, Real y, Real z) {            \
    return fused(x, y, z, mode);                                                 \
  }                                                                              \
  BY_TYPE(float __double2float_##mode(double x) { return narrowed(x, mode); }, ) \
  CONVERSIONS(int, int, BY_TYPE(0, INT_MIN), mode, suffix)                       \
  CONVERSIONS(uint, uint, BY_TYPE(0, INT_MIN), mode, suffix)                     \
  CONVERSIONS(ll, long, LONG_MIN, mode, suffix)                                  \
  CONVERSIONS(ull, ulong, LONG_MIN, mode, suffix)

#if REAL_BITS == 32
HELPER float narrowed(double x, Mode mode) {
  const float nearest = x;
  return rounded(nearest, (float)((x > nearest) - (x < nearest)), mode);
}
#endif

OPERATIONS(rn, rte)
OPERATIONS(rz, rtz)
OPERATIONS(ru, rtp)
OPERATIONS(rd, rtn)
