// The relational functions. In a vector, true is a set top bit.
#pragma once

#include <limits>
#include <sycl/builtins/arguments.hpp>
#include <sycl/builtins/scalar_math.hpp>
#include <type_traits>

namespace sycl {
namespace detail::scalar {

#define __WEFT_COMPARISON(name, expression) \
  template <class T>                        \
  __WEFT_THIN bool name(T x, T y) {         \
    return expression;                      \
  }
__WEFT_COMPARISON(isequal, x == y)
__WEFT_COMPARISON(isnotequal, x != y)
__WEFT_COMPARISON(isgreater, x > y)
__WEFT_COMPARISON(isgreaterequal, x >= y)
__WEFT_COMPARISON(isless, x < y)
__WEFT_COMPARISON(islessequal, x <= y)
__WEFT_COMPARISON(islessgreater, x<y || x> y)
__WEFT_COMPARISON(isordered, !scalar::isnan(x) && !scalar::isnan(y))
__WEFT_COMPARISON(isunordered, scalar::isnan(x) || scalar::isnan(y))
#undef __WEFT_COMPARISON

template <class T>
__WEFT_THIN bool isfinite(T x) {
  return __builtin_isfinite(Widened<T>(x));
}

template <class T>
__WEFT_THIN bool isnormal(T x) {
  return scalar::isfinite(x) && fabs(x) >= Widened<T>(std::numeric_limits<T>::min());
}

template <class T>
__WEFT_THIN T bitselect(T a, T b, T c) {
  using Bits = UnsignedOfSize<sizeof(T)>;
  const auto from_b = sycl::bit_cast<Bits>(c);
  return sycl::bit_cast<T>(
      static_cast<Bits>((sycl::bit_cast<Bits>(a) & ~from_b) | (sycl::bit_cast<Bits>(b) & from_b)));
}

template <class T>
__WEFT_THIN bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>) {
    return x;
  } else {
    return scalar::signbit(x);
  }
}

}  // namespace detail::scalar

#define __WEFT_TEST(name, count)                                                                   \
  __WEFT_BUILTIN_HEAD(Math, count) detail::Mask<Value> name(A... a) {                              \
    __WEFT_RETURN_EACH(detail::Mask<Value>,                                                        \
                       detail::truth<Value>(detail::scalar::name(detail::lane<Value>(a, at)...))); \
  }
__WEFT_TEST(isfinite, 1)
__WEFT_TEST(isinf, 1)
__WEFT_TEST(isnan, 1)
__WEFT_TEST(isnormal, 1)
__WEFT_TEST(signbit, 1)
__WEFT_TEST(isequal, 2)
__WEFT_TEST(isnotequal, 2)
__WEFT_TEST(isgreater, 2)
__WEFT_TEST(isgreaterequal, 2)
__WEFT_TEST(isless, 2)
__WEFT_TEST(islessequal, 2)
__WEFT_TEST(islessgreater, 2)
__WEFT_TEST(isordered, 2)
__WEFT_TEST(isunordered, 2)
#undef __WEFT_TEST

#define __WEFT_VOTE(name, start, op)                                                           \
  template <class T, detail::When<std::is_integral_v<detail::ElementOf<T>>> = 0>               \
  __WEFT_THIN std::conditional_t<detail::Shape<T>::form == detail::Form::vec, int, bool> name( \
      T x) {                                                                                   \
    bool result = start;                                                                       \
    for (size_t at = 0; at < detail::Shape<T>::size; ++at) {                                   \
      result op detail::scalar::is_set(detail::slot(x, at));                                   \
    }                                                                                          \
    return result;                                                                             \
  }
__WEFT_VOTE(any, false, |=)
__WEFT_VOTE(all, true, &=)
#undef __WEFT_VOTE

__WEFT_BUILTIN(bitselect, Numbers, 3)

template <class A, class B, class C, class Value = detail::Common<detail::rule::Numbers, A, B>,
          class Choice = detail::ElementOf<C>,
          detail::When<std::is_integral_v<Choice> &&
                       std::is_same_v<detail::ValueOf<C>, detail::WithElement<Value, Choice>>> = 0>
__WEFT_THIN Value select(A a, B b, C c) {
  if constexpr (detail::has_elements<Value>) {
    __WEFT_RETURN_EACH(Value, detail::scalar::is_set(c[at]) ? detail::lane<Value>(b, at)
                                                            : detail::lane<Value>(a, at));
  } else {
    return c ? b : a;
  }
}

}  // namespace sycl
