// The math functions, with their native and half-precision forms.
#pragma once

#include <cstdint>
#include <sycl/builtins/arguments.hpp>
#include <sycl/builtins/scalar_math.hpp>

namespace sycl {

__WEFT_BUILTIN(acos, Math, 1)
__WEFT_BUILTIN(acosh, Math, 1)
__WEFT_BUILTIN(acospi, Math, 1)
__WEFT_BUILTIN(asin, Math, 1)
__WEFT_BUILTIN(asinh, Math, 1)
__WEFT_BUILTIN(asinpi, Math, 1)
__WEFT_BUILTIN(atan, Math, 1)
__WEFT_BUILTIN(atanh, Math, 1)
__WEFT_BUILTIN(atanpi, Math, 1)
__WEFT_BUILTIN(cbrt, Math, 1)
__WEFT_BUILTIN(ceil, Math, 1)
__WEFT_BUILTIN(cos, Math, 1)
__WEFT_BUILTIN(cosh, Math, 1)
__WEFT_BUILTIN(cospi, Math, 1)
__WEFT_BUILTIN(erf, Math, 1)
__WEFT_BUILTIN(erfc, Math, 1)
__WEFT_BUILTIN(exp, Math, 1)
__WEFT_BUILTIN(exp10, Math, 1)
__WEFT_BUILTIN(exp2, Math, 1)
__WEFT_BUILTIN(expm1, Math, 1)
__WEFT_BUILTIN(fabs, Math, 1)
__WEFT_BUILTIN(floor, Math, 1)
__WEFT_BUILTIN(lgamma, Math, 1)
__WEFT_BUILTIN(log, Math, 1)
__WEFT_BUILTIN(log10, Math, 1)
__WEFT_BUILTIN(log1p, Math, 1)
__WEFT_BUILTIN(log2, Math, 1)
__WEFT_BUILTIN(logb, Math, 1)
__WEFT_BUILTIN(rint, Math, 1)
__WEFT_BUILTIN(round, Math, 1)
__WEFT_BUILTIN(rsqrt, Math, 1)
__WEFT_BUILTIN(sin, Math, 1)
__WEFT_BUILTIN(sinh, Math, 1)
__WEFT_BUILTIN(sinpi, Math, 1)
__WEFT_BUILTIN(sqrt, Math, 1)
__WEFT_BUILTIN(tan, Math, 1)
__WEFT_BUILTIN(tanh, Math, 1)
__WEFT_BUILTIN(tanpi, Math, 1)
__WEFT_BUILTIN(tgamma, Math, 1)
__WEFT_BUILTIN(trunc, Math, 1)

__WEFT_BUILTIN(atan2, Math, 2)
__WEFT_BUILTIN(atan2pi, Math, 2)
__WEFT_BUILTIN(copysign, Math, 2)
__WEFT_BUILTIN(fdim, Math, 2)
__WEFT_BUILTIN(fmax, Math, 2)
__WEFT_BUILTIN(fmin, Math, 2)
__WEFT_BUILTIN(fmod, Math, 2)
__WEFT_BUILTIN(hypot, Math, 2)
__WEFT_BUILTIN(maxmag, Math, 2)
__WEFT_BUILTIN(minmag, Math, 2)
__WEFT_BUILTIN(nextafter, Math, 2)
__WEFT_BUILTIN(pow, Math, 2)
__WEFT_BUILTIN(powr, Math, 2)
__WEFT_BUILTIN(remainder, Math, 2)

__WEFT_BUILTIN(fma, Math, 3)
__WEFT_BUILTIN(mad, Math, 3)

namespace detail {

template <class... A>
using MathValue = Common<rule::Math, A...>;

template <class Value>
using Ints = WithElement<Value, int>;

}  // namespace detail

__WEFT_BUILTIN_HEAD(Math, 1)
detail::Ints<Value> ilogb(A... a) {
  __WEFT_RETURN_EACH(detail::Ints<Value>, detail::scalar::ilogb(detail::lane<Value>(a, at)...));
}

#define __WEFT_WITH_INT(name)                                                                     \
  template <class X, class... N, class Value = detail::MathValue<X>,                              \
            detail::When<sizeof...(N) == 1 && (detail::fits<detail::Ints<Value>, N> && ...)> = 0> \
  __WEFT_THIN Value name(X x, N... n) {                                                           \
    __WEFT_RETURN_EACH(Value, detail::scalar::name(detail::lane<Value>(x, at),                    \
                                                   detail::lane<detail::Ints<Value>>(n, at)...)); \
  }
__WEFT_WITH_INT(ldexp)
__WEFT_WITH_INT(pown)
__WEFT_WITH_INT(rootn)
#undef __WEFT_WITH_INT

// `Ptr` is a pointer or a `multi_ptr`. It is the first template parameter for scalars, and
// otherwise the last.
#define __WEFT_WITH_OUTPUT_FORM(name, Output, is_array, ...)                                       \
  template <__VA_ARGS__, class Value = detail::MathValue<X>,                                       \
            detail::When<detail::has_elements<Value> == is_array &&                                \
                         std::is_convertible_v<Ptr, Output*>> = 0>                                 \
  __WEFT_THIN Value name(X x, Ptr out) {                                                           \
    __WEFT_RETURN_EACH(Value,                                                                      \
                       detail::scalar::name(detail::lane<Value>(x, at), &detail::slot(*out, at))); \
  }
#define __WEFT_WITH_OUTPUT(name, Output)                           \
  __WEFT_WITH_OUTPUT_FORM(name, Output, false, class Ptr, class X) \
  __WEFT_WITH_OUTPUT_FORM(name, Output, true, class X, class Ptr)
__WEFT_WITH_OUTPUT(fract, Value)
__WEFT_WITH_OUTPUT(modf, Value)
__WEFT_WITH_OUTPUT(sincos, Value)
__WEFT_WITH_OUTPUT(frexp, detail::Ints<Value>)
__WEFT_WITH_OUTPUT(lgamma_r, detail::Ints<Value>)
#undef __WEFT_WITH_OUTPUT
#undef __WEFT_WITH_OUTPUT_FORM

#define __WEFT_REMQUO_FORM(is_array, ...)                                                     \
  template <__VA_ARGS__, class Value = detail::MathValue<X, Y>,                               \
            detail::When<detail::has_elements<Value> == is_array &&                           \
                         std::is_convertible_v<Ptr, detail::Ints<Value>*>> = 0>               \
  __WEFT_THIN Value remquo(X x, Y y, Ptr quo) {                                               \
    __WEFT_RETURN_EACH(                                                                       \
        Value, detail::scalar::remquo(detail::lane<Value>(x, at), detail::lane<Value>(y, at), \
                                      &detail::slot(*quo, at)));                              \
  }
__WEFT_REMQUO_FORM(false, class Ptr, class X, class Y)
__WEFT_REMQUO_FORM(true, class X, class Y, class Ptr)
#undef __WEFT_REMQUO_FORM

// A NaN need not hold its code, and these do not.
__WEFT_THIN half nan(std::uint16_t) { return __builtin_nanf(""); }
__WEFT_THIN float nan(std::uint32_t) { return __builtin_nanf(""); }
__WEFT_THIN double nan(std::uint64_t) { return __builtin_nan(""); }

template <class Code, class Bits = detail::ElementOf<Code>,
          detail::When<std::is_unsigned_v<Bits> && sizeof(Bits) >= 2> = 0>
__WEFT_THIN auto nan(Code) {
  const auto each = sycl::nan(detail::UnsignedOfSize<sizeof(Bits)>());
  return detail::WithElement<Code, std::remove_const_t<decltype(each)>>(each);
}

namespace native {

#define __WEFT_NATIVE(name, count) __WEFT_BUILTIN_FROM(native_##name, name, Floats, count)
__WEFT_NATIVE(cos, 1)
__WEFT_NATIVE(exp, 1)
__WEFT_NATIVE(exp10, 1)
__WEFT_NATIVE(exp2, 1)
__WEFT_NATIVE(log, 1)
__WEFT_NATIVE(log10, 1)
__WEFT_NATIVE(log2, 1)
__WEFT_NATIVE(recip, 1)
__WEFT_NATIVE(rsqrt, 1)
__WEFT_NATIVE(sin, 1)
__WEFT_NATIVE(sqrt, 1)
__WEFT_NATIVE(tan, 1)
__WEFT_NATIVE(divide, 2)
__WEFT_NATIVE(powr, 2)
#undef __WEFT_NATIVE

}  // namespace native

// These promise 10 bits, which a GPU's native sine and logarithm do not keep near their zeros.
namespace half_precision {

__WEFT_BUILTIN(cos, Floats, 1)
__WEFT_BUILTIN(exp, Floats, 1)
__WEFT_BUILTIN(exp10, Floats, 1)
__WEFT_BUILTIN(exp2, Floats, 1)
__WEFT_BUILTIN(log, Floats, 1)
__WEFT_BUILTIN(log10, Floats, 1)
__WEFT_BUILTIN(log2, Floats, 1)
__WEFT_BUILTIN(rsqrt, Floats, 1)
__WEFT_BUILTIN(sin, Floats, 1)
__WEFT_BUILTIN(sqrt, Floats, 1)
__WEFT_BUILTIN(tan, Floats, 1)
__WEFT_BUILTIN(powr, Floats, 2)
__WEFT_BUILTIN_FROM(reciprocal, recip, Floats, 1)
__WEFT_BUILTIN_FROM(quotient, divide, Floats, 2)

}  // namespace half_precision
}  // namespace sycl
