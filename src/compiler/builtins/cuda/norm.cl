// Lengths of vectors and their reciprocals, with no overflow or underflow on the way.

#include "../opencl/pair.h"
#include "c_names.h"

HELPER Real largest_of(int count, private const Real* parts) {
  Real largest = 0;
  for (int i = 0; i < count; ++i) largest = fmax(largest, fabs(parts[i]));
  return largest;
}

#if REAL_BITS == 32
HELPER float norm_of(int count, private const float* parts, bool reciprocal) {
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += (double)parts[i] * parts[i];
  // An infinite part wins over a NaN.
  if (largest_of(count, parts) == INFINITY) sum = INFINITY;
  return reciprocal ? 1 / sqrt(sum) : sqrt(sum);
}
#else
HELPER double norm_of(int count, private const double* parts, bool reciprocal) {
  const double largest = largest_of(count, parts);
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  Pair sum = {0, 0};
  for (int i = 0; i < count; ++i) sum = add(sum, exact_product(parts[i] * scale, parts[i] * scale));
  if (largest == INFINITY) return reciprocal ? 0 : INFINITY;
  if (sum.high == 0) return reciprocal ? INFINITY : 0;

  const double root = sqrt(sum.high);
  const double inverse = 1 / root;
  const double root_error = (fma(-root, root, sum.high) + sum.low) * (inverse / 2);
  if (!reciprocal) return (root + root_error) / scale;
  return fma(fma(-root, inverse, 1.0) - root_error * inverse, inverse, inverse) * scale;
}
#endif

#define NORMS(name, count, parameters, ...) \
  C_MATH(Real, name, LIST parameters) {     \
    const Real parts[] = {__VA_ARGS__};     \
    return norm_of(count, parts, false);    \
  }                                         \
  C_MATH(Real, r##name, LIST parameters) {  \
    const Real parts[] = {__VA_ARGS__};     \
    return norm_of(count, parts, true);     \
  }

NORMS(hypot, 2, (Real x, Real y), x, y)
NORMS(norm3d, 3, (Real x, Real y, Real z), x, y, z)
NORMS(norm4d, 4, (Real x, Real y, Real z, Real w), x, y, z, w)
C_MATH(Real, norm, int count, private const Real* parts) { return norm_of(count, parts, false); }
C_MATH(Real, rnorm, int count, private const Real* parts) { return norm_of(count, parts, true); }
