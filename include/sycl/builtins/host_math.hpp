// The host's form of each function in device_math.hpp. What the C library lacks is worked out in
// a wider type.
#pragma once

#include <sycl/detail/config.hpp>

namespace sycl::detail::scalar {

#define __WEFT_UNARY(name)                                      \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }
#define __WEFT_BINARY(name)                                                 \
  inline float name(float x, float y) { return __builtin_##name##f(x, y); } \
  inline double name(double x, double y) { return __builtin_##name(x, y); }
__WEFT_UNARY(acos)
__WEFT_UNARY(acosh)
__WEFT_UNARY(asin)
__WEFT_UNARY(asinh)
__WEFT_UNARY(atan)
__WEFT_UNARY(atanh)
__WEFT_UNARY(cbrt)
__WEFT_UNARY(cos)
__WEFT_UNARY(cosh)
__WEFT_UNARY(erf)
__WEFT_UNARY(erfc)
__WEFT_UNARY(exp)
__WEFT_UNARY(exp10)
__WEFT_UNARY(exp2)
__WEFT_UNARY(expm1)
__WEFT_UNARY(lgamma)
__WEFT_UNARY(log)
__WEFT_UNARY(log10)
__WEFT_UNARY(log1p)
__WEFT_UNARY(log2)
__WEFT_UNARY(logb)
__WEFT_UNARY(sin)
__WEFT_UNARY(sinh)
__WEFT_UNARY(tan)
__WEFT_UNARY(tanh)
__WEFT_UNARY(tgamma)
__WEFT_BINARY(atan2)
__WEFT_BINARY(fmod)
__WEFT_BINARY(hypot)
__WEFT_BINARY(pow)
__WEFT_BINARY(remainder)
#undef __WEFT_BINARY
#undef __WEFT_UNARY

inline float ldexp(float x, int n) { return __builtin_ldexpf(x, n); }
inline double ldexp(double x, int n) { return __builtin_ldexp(x, n); }
inline float frexp(float x, int* exponent) { return __builtin_frexpf(x, exponent); }
inline double frexp(double x, int* exponent) { return __builtin_frexp(x, exponent); }
inline int ilogb(double x) { return __builtin_ilogb(x); }

// The rest serve `float` through `double`.

inline constexpr long double pi = 3.14159265358979323846264338327950288L;

inline double acospi(double x) { return __builtin_acosl(x) / pi; }
inline double asinpi(double x) { return __builtin_asinl(x) / pi; }
inline double atanpi(double x) { return __builtin_atanl(x) / pi; }
inline double atan2pi(double y, double x) { return __builtin_atan2l(y, x) / pi; }
inline double rsqrt(double x) { return 1 / __builtin_sqrtl(x); }
inline double pown(double x, int n) { return __builtin_pow(x, n); }

// The angle is reduced exactly, before it meets pi.
inline double sinpi(double x) {
  const double turn = __builtin_remainder(x, 2);
  const double near = __builtin_fabs(turn) > 0.5 ? __builtin_copysign(1, turn) - turn : turn;
  return near == 0 ? __builtin_copysign(0, x) : __builtin_sinl(near * pi);
}
inline double cospi(double x) {
  return __builtin_sinl((0.5L - __builtin_fabs(__builtin_remainder(x, 2))) * pi);
}
inline double tanpi(double x) { return sinpi(x) / cospi(x); }

inline double powr(double x, double y) {
  const bool is_undefined = !(x >= 0) || __builtin_isnan(y) ||
                            (y == 0 && (x == 0 || __builtin_isinf(x))) ||
                            (x == 1 && __builtin_isinf(y));
  return is_undefined ? __builtin_nan("") : __builtin_pow(__builtin_fabs(x), y);
}

inline double rootn(double x, int n) {
  const bool is_odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !is_odd)) return __builtin_nan("");
  const double root = __builtin_powl(__builtin_fabs(x), 1.0L / n);
  return is_odd ? __builtin_copysign(root, x) : root;
}

/// The C library promises three bits of the quotient, and SYCL seven.
inline double remquo(double x, double y, int* quotient) {
  const long double divisor = __builtin_fabs(y);
  const long double rest = __builtin_fmodl(__builtin_fabs(x), 128 * divisor);
  const long double times = __builtin_rintl((rest - __builtin_remainderl(rest, divisor)) / divisor);
  const int bits = times > 0 ? static_cast<int>(times) % 128 : 0;
  *quotient = (x < 0) == (y < 0) ? bits : -bits;
  return __builtin_remainder(x, y);
}

#define __WEFT_NATIVE(name) \
  inline float native_##name(float x) { return name(x); }
__WEFT_NATIVE(cos)
__WEFT_NATIVE(exp)
__WEFT_NATIVE(exp10)
__WEFT_NATIVE(exp2)
__WEFT_NATIVE(log)
__WEFT_NATIVE(log10)
__WEFT_NATIVE(log2)
__WEFT_NATIVE(rsqrt)
__WEFT_NATIVE(sin)
__WEFT_NATIVE(tan)
#undef __WEFT_NATIVE

inline float native_sqrt(float x) { return __builtin_sqrtf(x); }
inline float native_recip(float x) { return 1 / x; }
inline float native_divide(float x, float y) { return x / y; }
inline float native_powr(float x, float y) { return powr(x, y); }

inline std::int64_t high_product(std::int64_t x, std::int64_t y) {
  return static_cast<std::int64_t>(static_cast<__int128_t>(x) * y >> 64);
}
inline std::uint64_t high_product(std::uint64_t x, std::uint64_t y) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(x) * y >> 64);
}

}  // namespace sycl::detail::scalar
