// The functions of Weft's OpenCL C library that kernels call, by their mangled names.
#pragma once

#include <sycl/detail/config.hpp>

namespace sycl::detail::scalar {

#define __WEFT_LINKED(symbol) noexcept __asm__("_Z" symbol) __attribute__((const))
#define __WEFT_UNARY(length, name)                    \
  float name(float) __WEFT_LINKED(#length #name "f"); \
  double name(double) __WEFT_LINKED(#length #name "d");
#define __WEFT_BINARY(length, name)                           \
  float name(float, float) __WEFT_LINKED(#length #name "ff"); \
  double name(double, double) __WEFT_LINKED(#length #name "dd");
#define __WEFT_WITH_INT(length, name)                       \
  float name(float, int) __WEFT_LINKED(#length #name "fi"); \
  double name(double, int) __WEFT_LINKED(#length #name "di");
#define __WEFT_NATIVE(length, name) float name(float) __WEFT_LINKED(#length #name "f");

__WEFT_UNARY(4, acos)
__WEFT_UNARY(5, acosh)
__WEFT_UNARY(6, acospi)
__WEFT_UNARY(4, asin)
__WEFT_UNARY(5, asinh)
__WEFT_UNARY(6, asinpi)
__WEFT_UNARY(4, atan)
__WEFT_UNARY(5, atanh)
__WEFT_UNARY(6, atanpi)
__WEFT_UNARY(4, cbrt)
__WEFT_UNARY(3, cos)
__WEFT_UNARY(4, cosh)
__WEFT_UNARY(5, cospi)
__WEFT_UNARY(3, erf)
__WEFT_UNARY(4, erfc)
__WEFT_UNARY(3, exp)
__WEFT_UNARY(5, exp10)
__WEFT_UNARY(4, exp2)
__WEFT_UNARY(5, expm1)
__WEFT_UNARY(6, lgamma)
__WEFT_UNARY(3, log)
__WEFT_UNARY(5, log10)
__WEFT_UNARY(5, log1p)
__WEFT_UNARY(4, log2)
__WEFT_UNARY(4, logb)
__WEFT_UNARY(5, rsqrt)
__WEFT_UNARY(3, sin)
__WEFT_UNARY(4, sinh)
__WEFT_UNARY(5, sinpi)
__WEFT_UNARY(3, tan)
__WEFT_UNARY(4, tanh)
__WEFT_UNARY(5, tanpi)
__WEFT_UNARY(6, tgamma)
__WEFT_BINARY(5, atan2)
__WEFT_BINARY(7, atan2pi)
__WEFT_BINARY(4, fmod)
__WEFT_BINARY(5, hypot)
__WEFT_BINARY(3, pow)
__WEFT_BINARY(4, powr)
__WEFT_BINARY(9, remainder)
__WEFT_WITH_INT(5, ldexp)
__WEFT_WITH_INT(4, pown)
__WEFT_WITH_INT(5, rootn)
__WEFT_NATIVE(10, native_cos)
__WEFT_NATIVE(10, native_exp)
__WEFT_NATIVE(12, native_exp10)
__WEFT_NATIVE(11, native_exp2)
__WEFT_NATIVE(10, native_log)
__WEFT_NATIVE(12, native_log10)
__WEFT_NATIVE(11, native_log2)
__WEFT_NATIVE(12, native_recip)
__WEFT_NATIVE(12, native_rsqrt)
__WEFT_NATIVE(10, native_sin)
__WEFT_NATIVE(11, native_sqrt)
__WEFT_NATIVE(10, native_tan)

float native_divide(float, float) __WEFT_LINKED("13native_divideff");
float native_powr(float, float) __WEFT_LINKED("11native_powrff");
int ilogb(float) __WEFT_LINKED("5ilogbf");
int ilogb(double) __WEFT_LINKED("5ilogbd");
std::int64_t high_product(std::int64_t, std::int64_t) __WEFT_LINKED("6mul_hill");
std::uint64_t high_product(std::uint64_t, std::uint64_t) __WEFT_LINKED("6mul_himm");

float frexp(float, int*) noexcept __asm__("_Z5frexpfPi");
double frexp(double, int*) noexcept __asm__("_Z5frexpdPi");
float remquo(float, float, int*) noexcept __asm__("_Z6remquoffPi");
double remquo(double, double, int*) noexcept __asm__("_Z6remquoddPi");

#undef __WEFT_NATIVE
#undef __WEFT_WITH_INT
#undef __WEFT_BINARY
#undef __WEFT_UNARY
#undef __WEFT_LINKED

}  // namespace sycl::detail::scalar
