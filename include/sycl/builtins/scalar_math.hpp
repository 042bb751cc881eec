// The math functions of one number. A short type converts to `float`, unless its own width matters.
#pragma once

#include <limits>
#include <sycl/types/rounding.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#include <sycl/builtins/device_math.hpp>
#else
#include <sycl/builtins/host_math.hpp>
#endif

namespace sycl::detail::scalar {

// These are instructions, or nearly.
#define __WEFT_UNARY(name)                                           \
  __WEFT_THIN float name(float x) { return __builtin_##name##f(x); } \
  __WEFT_THIN double name(double x) { return __builtin_##name(x); }
#define __WEFT_BINARY(name)                                                      \
  __WEFT_THIN float name(float x, float y) { return __builtin_##name##f(x, y); } \
  __WEFT_THIN double name(double x, double y) { return __builtin_##name(x, y); }
__WEFT_UNARY(ceil)
__WEFT_UNARY(fabs)
__WEFT_UNARY(floor)
__WEFT_UNARY(rint)
__WEFT_UNARY(round)
__WEFT_UNARY(sqrt)
__WEFT_UNARY(trunc)
__WEFT_BINARY(copysign)
__WEFT_BINARY(fmax)
__WEFT_BINARY(fmin)
#undef __WEFT_BINARY
#undef __WEFT_UNARY

template <class T>
__WEFT_THIN bool signbit(T x) {
  return sycl::bit_cast<SignedOfSize<sizeof(T)>>(x) < 0;
}

template <class T>
__WEFT_THIN bool isnan(T x) {
  return __builtin_isnan(Widened<T>(x));
}

template <class T>
__WEFT_THIN bool isinf(T x) {
  return __builtin_isinf(Widened<T>(x));
}

__WEFT_THIN float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__WEFT_THIN double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }

/// The product of two short numbers is exact in `double`. If the sum is not, it is rounded to odd,
/// so that only the last rounding counts.
template <class T>
__WEFT_THIN T fma(T a, T b, T c) {
  const double product = static_cast<double>(a) * static_cast<double>(b);
  const double addend = c;
  const double sum = product + addend;
  const double added = sum - product;
  const double lost = (product - (sum - added)) + (addend - added);
  if (!(lost < 0 || lost > 0) || sycl::bit_cast<std::uint64_t>(sum) % 2 != 0) return sum;
  return step_magnitude(sum, (lost > 0) == (sum > 0) ? 1 : -1);
}

__WEFT_THIN float reciprocal(float x) { return 1 / x; }
__WEFT_THIN float quotient(float x, float y) { return x / y; }

template <class T>
__WEFT_THIN T mad(T a, T b, T c) {
  return Widened<T>(a) * Widened<T>(b) + Widened<T>(c);
}

template <class T>
__WEFT_THIN T fdim(T x, T y) {
  return x <= y ? T(0) : x - y;
}

template <class T>
__WEFT_THIN T maxmag(T x, T y) {
  return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : T(fmax(x, y));
}

template <class T>
__WEFT_THIN T minmag(T x, T y) {
  return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : T(fmin(x, y));
}

template <class T>
__WEFT_THIN T nextafter(T x, T y) {
  if (scalar::isnan(x) || scalar::isnan(y)) return x + y;
  if (x == y) return y;
  const T from = x == 0 ? T(copysign(x, y)) : x;
  return step_magnitude(from, x == 0 || (x < y) == (x > 0) ? 1 : -1);
}

template <class T>
__WEFT_THIN T fract(T x, T* whole) {
  *whole = floor(x);
  if (x == 0 || scalar::isinf(x)) return copysign(T(0), x);
  const T below_one = step_magnitude(T(1), -1);
  const T part = x - *whole;
  return part > below_one ? below_one : part;
}

template <class T>
__WEFT_THIN T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(scalar::isinf(x) ? T(0) : x - *whole, x);
}

template <class T>
__WEFT_THIN T sincos(T x, T* cosine) {
  *cosine = cos(x);
  return sin(x);
}

/// At a pole the sign is 0.
template <class T>
__WEFT_THIN T lgamma_r(T x, int* sign) {
  const auto whole = floor(x);
  *sign = x > 0 ? 1 : !(whole < x) ? 0 : floor(whole / 2) * 2 == whole ? 1 : -1;
  return lgamma(x);
}

}  // namespace sycl::detail::scalar
