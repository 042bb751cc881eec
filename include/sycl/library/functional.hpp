// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <functional>
#include <limits>
#include <sycl/types/traits.hpp>
#include <type_traits>
#include <utility>

namespace sycl {

#define __WEFT_FUNCTION_OBJECT(name, op)                               \
  template <typename T = void>                                         \
  struct name {                                                        \
    __WEFT_THIN constexpr T operator()(const T& x, const T& y) const { \
      return static_cast<T>(x op y);                                   \
    }                                                                  \
  };                                                                   \
  template <>                                                          \
  struct name<void> {                                                  \
    using is_transparent = void;                                       \
    template <typename T, typename U>                                  \
    __WEFT_THIN constexpr auto operator()(T&& x, U&& y) const          \
        -> decltype(std::declval<T>() op std::declval<U>()) {          \
      return static_cast<T&&>(x) op static_cast<U&&>(y);               \
    }                                                                  \
  };
__WEFT_FUNCTION_OBJECT(plus, +)
__WEFT_FUNCTION_OBJECT(multiplies, *)
__WEFT_FUNCTION_OBJECT(bit_and, &)
__WEFT_FUNCTION_OBJECT(bit_or, |)
__WEFT_FUNCTION_OBJECT(bit_xor, ^)
__WEFT_FUNCTION_OBJECT(logical_and, &&)
__WEFT_FUNCTION_OBJECT(logical_or, ||)
#undef __WEFT_FUNCTION_OBJECT

namespace detail {

/// The greater or the lesser, element by element. Of two that are equivalent, `x`.
template <bool Greater, class T>
__WEFT_THIN constexpr T extreme(const T& x, const T& y) {
  if constexpr (has_elements<T>) {
    T result = x;
    for (size_t at = 0; at < T::size(); ++at) result[at] = extreme<Greater>(x[at], y[at]);
    return result;
  } else if constexpr (Greater) {
    return x < y ? y : x;
  } else {
    return y < x ? y : x;
  }
}

}  // namespace detail

#define __WEFT_FUNCTION_OBJECT(name, greater)                                                 \
  template <typename T = void>                                                                \
  struct name {                                                                               \
    __WEFT_THIN constexpr T operator()(const T& x, const T& y) const {                        \
      return detail::extreme<greater>(x, y);                                                  \
    }                                                                                         \
  };                                                                                          \
  template <>                                                                                 \
  struct name<void> {                                                                         \
    using is_transparent = void;                                                              \
    template <typename T, typename U>                                                         \
    __WEFT_THIN constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const { \
      return detail::extreme<greater, std::common_type_t<T, U>>(x, y);                        \
    }                                                                                         \
  };
__WEFT_FUNCTION_OBJECT(minimum, false)
__WEFT_FUNCTION_OBJECT(maximum, true)
#undef __WEFT_FUNCTION_OBJECT

namespace detail {

enum class Operation {
  other,
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  minimum,
  maximum
};

/// What a function object of SYCL's or the standard library's does.
template <class Function>
inline constexpr Operation operation_of = Operation::other;
template <class Function>
inline constexpr Operation operation_of<const Function> = operation_of<Function>;

#define __WEFT_OPERATION(space, name) \
  template <class T>                  \
  inline constexpr Operation operation_of<space::name<T>> = Operation::name;
#define __WEFT_IN_BOTH(name) __WEFT_OPERATION(sycl, name) __WEFT_OPERATION(std, name)
__WEFT_IN_BOTH(plus)
__WEFT_IN_BOTH(multiplies)
__WEFT_IN_BOTH(bit_and)
__WEFT_IN_BOTH(bit_or)
__WEFT_IN_BOTH(bit_xor)
__WEFT_IN_BOTH(logical_and)
__WEFT_IN_BOTH(logical_or)
__WEFT_OPERATION(sycl, minimum)
__WEFT_OPERATION(sycl, maximum)
#undef __WEFT_IN_BOTH
#undef __WEFT_OPERATION

template <class T>
constexpr bool has_identity(Operation operation) {
  switch (operation) {
    case Operation::plus:
    case Operation::multiplies:
    case Operation::minimum:
    case Operation::maximum:
      return is_number<T>;
    case Operation::bit_and:
    case Operation::bit_or:
    case Operation::bit_xor:
      return std::is_integral_v<T>;
    case Operation::logical_and:
    case Operation::logical_or:
      return std::is_same_v<T, bool>;
    case Operation::other:
      break;
  }
  return false;
}

template <class T>
constexpr T identity(Operation operation) {
  using Limits = std::numeric_limits<T>;
  switch (operation) {
    case Operation::multiplies:
    case Operation::logical_and:
      return static_cast<T>(1);
    case Operation::bit_and:
      return static_cast<T>(-1);
    case Operation::minimum:
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case Operation::maximum:
      return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
    default:
      return static_cast<T>(0);
  }
}

template <Operation Op, class T, bool = has_identity<ElementOf<T>>(Op)>
struct KnownIdentity {};

template <Operation Op, class T>
struct KnownIdentity<Op, T, true> {
  static constexpr T value = T(identity<ElementOf<T>>(Op));
};

}  // namespace detail

template <typename BinaryOperation, typename AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<detail::ElementOf<std::remove_cv_t<AccumulatorT>>>(
          detail::operation_of<BinaryOperation>)> {};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

template <typename BinaryOperation, typename AccumulatorT>
struct known_identity
    : detail::KnownIdentity<detail::operation_of<BinaryOperation>, std::remove_cv_t<AccumulatorT>> {
};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

}  // namespace sycl
