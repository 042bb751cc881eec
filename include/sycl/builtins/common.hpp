// The common functions, and those that integers and floating-point numbers share.
#pragma once

#include <sycl/builtins/arguments.hpp>
#include <sycl/builtins/scalar_math.hpp>
#include <type_traits>

namespace sycl {
namespace detail::scalar {

template <class T>
__WEFT_THIN T abs(T x) {
  if constexpr (is_real<T>) {
    return fabs(x);
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(x < 0 ? -x : x);
  } else {
    return x;
  }
}

template <class T>
__WEFT_THIN T min(T x, T y) {
  return y < x ? y : x;
}

template <class T>
__WEFT_THIN T max(T x, T y) {
  return x < y ? y : x;
}

template <class T>
__WEFT_THIN T clamp(T x, T low, T high) {
  if constexpr (is_real<T>) {
    return fmin(fmax(x, low), high);
  } else {
    return scalar::min(scalar::max(x, low), high);
  }
}

template <class T>
__WEFT_THIN T degrees(T radians) {
  return radians * static_cast<Widened<T>>(57.295779513082320877);
}

template <class T>
__WEFT_THIN T radians(T degrees) {
  return degrees * static_cast<Widened<T>>(0.017453292519943295769);
}

template <class T>
__WEFT_THIN T mix(T x, T y, T share) {
  return x + (y - x) * share;
}

template <class T>
__WEFT_THIN T step(T edge, T x) {
  return x < edge ? T(0) : T(1);
}

template <class T>
__WEFT_THIN T smoothstep(T low, T high, T x) {
  const T t = scalar::clamp<T>((x - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

template <class T>
__WEFT_THIN T sign(T x) {
  return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0);
}

}  // namespace detail::scalar

__WEFT_BUILTIN(abs, Numbers, 1)
__WEFT_BUILTIN(max, Numbers, 2)
__WEFT_BUILTIN(min, Numbers, 2)
__WEFT_BUILTIN(clamp, Numbers, 3)
__WEFT_BUILTIN(degrees, Reals, 1)
__WEFT_BUILTIN(radians, Reals, 1)
__WEFT_BUILTIN(sign, Reals, 1)
__WEFT_BUILTIN(step, Reals, 2)
__WEFT_BUILTIN(mix, Reals, 3)
__WEFT_BUILTIN(smoothstep, Reals, 3)

// For calls such as `step<float4>(edge, x)`.
template <class X, detail::When<detail::has_elements<X>> = 0>
__WEFT_THIN detail::Common<detail::rule::Reals, X> step(detail::ElementOf<X> edge, X x) {
  return sycl::step(detail::ValueOf<X>(edge), x);
}
template <class X, detail::When<detail::has_elements<X>> = 0>
__WEFT_THIN detail::Common<detail::rule::Reals, X> smoothstep(detail::ElementOf<X> edge0,
                                                              detail::ElementOf<X> edge1, X x) {
  return sycl::smoothstep(detail::ValueOf<X>(edge0), edge1, x);
}

// For calls such as `max<float>(x, 0)`. The empty pack lets a template of the program's own win.
#define __WEFT_OF_NAMED_TYPE                                                           \
  template <class T, class... None,                                                    \
            detail::When<sizeof...(None) == 0 && detail::rule::Numbers::takes<T>> = 0> \
  __WEFT_THIN T
__WEFT_OF_NAMED_TYPE max(T x, T y, None...) { return detail::scalar::max(x, y); }
__WEFT_OF_NAMED_TYPE min(T x, T y, None...) { return detail::scalar::min(x, y); }
__WEFT_OF_NAMED_TYPE clamp(T x, T minval, T maxval, None...) {
  return detail::scalar::clamp(x, minval, maxval);
}
#undef __WEFT_OF_NAMED_TYPE

// Here the standard library's templates must lose, since they cannot work on each element.
#define __WEFT_BEFORE_STD(Array, Size)                                           \
  template <class T, Size N>                                                     \
  __WEFT_THIN Array<T, N> max(const Array<T, N>& x, const Array<T, N>& y) {      \
    return sycl::max<Array<T, N>, Array<T, N>>(x, y);                            \
  }                                                                              \
  template <class T, Size N>                                                     \
  __WEFT_THIN Array<T, N> min(const Array<T, N>& x, const Array<T, N>& y) {      \
    return sycl::min<Array<T, N>, Array<T, N>>(x, y);                            \
  }                                                                              \
  template <class T, Size N>                                                     \
  __WEFT_THIN Array<T, N> clamp(const Array<T, N>& x, const Array<T, N>& minval, \
                                const Array<T, N>& maxval) {                     \
    return sycl::clamp<Array<T, N>, Array<T, N>>(x, minval, maxval);             \
  }
__WEFT_BEFORE_STD(vec, int)
__WEFT_BEFORE_STD(marray, size_t)
#undef __WEFT_BEFORE_STD

}  // namespace sycl
