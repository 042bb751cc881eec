// The operators of vectors, swizzles and math arrays. One template serves all three, so making such
// a class declares nothing. An operator exists if the elements have it.
#pragma once

#include <sycl/types/traits.hpp>
#include <type_traits>
#include <utility>

namespace sycl::detail {

namespace elementwise {

/// Gives the operators to a class that stands for a `Value`.
template <class Value>
struct Operand {};

}  // namespace elementwise

template <class Value>
Value value_of(const elementwise::Operand<Value>*);
void value_of(const void*);

/// The `vec` or `marray` that `T` stands for, or `void`.
template <class T>
using OperandValue = decltype(detail::value_of(static_cast<std::decay_t<T>*>(nullptr)));

/// Whether a `T` can be taken for a `Value`, or for each of its elements.
template <class Value, class T>
inline constexpr bool fits =
    std::is_convertible_v<const T&, Value> || std::is_convertible_v<const T&, ElementOf<Value>>;
template <class T>
inline constexpr bool fits<void, T> = false;

template <class Left, class Right, class L = OperandValue<Left>, class R = OperandValue<Right>>
using Combined =
    std::enable_if_t<fits<L, Right> || fits<R, Left>, std::conditional_t<fits<L, Right>, L, R>>;

/// A copy, so that an assignment may overwrite what it reads.
template <class Value, class T>
__WEFT_THIN constexpr Value spread(const T& operand) {
  if constexpr (std::is_convertible_v<const T&, Value>) {
    return operand;
  } else {
    return Value(static_cast<ElementOf<Value>>(operand));
  }
}

/// What comparing two of `Value` gives.
template <class Value>
using Mask = WithElement<Value, std::conditional_t<Shape<Value>::form == Form::vec,
                                                   SignedOfSize<sizeof(ElementOf<Value>)>, bool>>;

/// In a `vec`, true has every bit set.
template <class Value>
__WEFT_THIN constexpr ElementOf<Mask<Value>> truth(bool holds) {
  return static_cast<ElementOf<Mask<Value>>>(holds ? -1 : 0);
}

/// What assigning to a `T&&` returns, if that is allowed.
template <class T>
struct Assigned {};
template <class T>
struct Assigned<T&> : std::enable_if<!std::is_const_v<T>, T&> {};

template <class T>
using AssignedTo =
    typename Assigned<std::conditional_t<is_swizzle<std::decay_t<T>>, std::decay_t<T>, T>>::type;

template <class Value>
ElementOf<Value>& sample();

namespace elementwise {

#define __WEFT_EACH(Result, expression)                \
  Result result{};                                     \
  for (size_t at = 0; at < Value::size(); ++at) {      \
    const auto each = expression;                      \
    result[at] = static_cast<ElementOf<Result>>(each); \
  }                                                    \
  return result

#define __WEFT_BINARY(op, Result, expression)                                      \
  template <class Left, class Right, class Value = Combined<Left, Right>,          \
            class = decltype(sample<Value>() op sample<Value>())>                  \
  __WEFT_THIN constexpr Result operator op(const Left& left, const Right& right) { \
    const Value x = spread<Value>(left);                                           \
    const Value y = spread<Value>(right);                                          \
    __WEFT_EACH(Result, expression);                                               \
  }

#define __WEFT_ARITHMETIC(op)                                                                   \
  __WEFT_BINARY(op, Value, x[at] op y[at])                                                      \
  template <class Left, class Right = OperandValue<Left>, class Value = OperandValue<Left>,     \
            When<fits<Value, Right>> = 0, class = decltype(sample<Value>() op sample<Value>())> \
  __WEFT_THIN constexpr AssignedTo<Left> operator op## = (Left && left, const Right& right) {   \
    const Value result = spread<Value>(left) op spread<Value>(right);                           \
    for (size_t at = 0; at < Value::size(); ++at) left[at] = result[at];                        \
    return left;                                                                                \
  }

#define __WEFT_TEST(op) __WEFT_BINARY(op, Mask<Value>, truth<Value>(x[at] op y[at]))

#define __WEFT_UNARY(op, Result, expression)                                              \
  template <class T, class Value = OperandValue<T>, class = decltype(op sample<Value>())> \
  __WEFT_THIN constexpr Result operator op(const T& x) {                                  \
    __WEFT_EACH(Result, expression);                                                      \
  }

#define __WEFT_STEP(op)                                                                   \
  template <class T, class Value = OperandValue<T>, class = decltype(op sample<Value>())> \
  __WEFT_THIN constexpr AssignedTo<T> operator op(T&& x) {                                \
    for (size_t at = 0; at < Value::size(); ++at) op x[at];                               \
    return x;                                                                             \
  }                                                                                       \
  template <class T, class Value = OperandValue<T>, class = decltype(op sample<Value>()), \
            class = AssignedTo<T>>                                                        \
  __WEFT_THIN constexpr Value operator op(T&& x, int) {                                   \
    const Value before = x;                                                               \
    op x;                                                                                 \
    return before;                                                                        \
  }

__WEFT_ARITHMETIC(+)
__WEFT_ARITHMETIC(-)
__WEFT_ARITHMETIC(*)
__WEFT_ARITHMETIC(/)
__WEFT_ARITHMETIC(%)
__WEFT_ARITHMETIC(&)
__WEFT_ARITHMETIC(|)
__WEFT_ARITHMETIC(^)
__WEFT_ARITHMETIC(<<)
__WEFT_ARITHMETIC(>>)
__WEFT_TEST(&&)
__WEFT_TEST(||)
__WEFT_TEST(==)
__WEFT_TEST(!=)
__WEFT_TEST(<)
__WEFT_TEST(>)
__WEFT_TEST(<=)
__WEFT_TEST(>=)
__WEFT_UNARY(+, Value, +x[at])
__WEFT_UNARY(-, Value, -x[at])
__WEFT_UNARY(~, Value, ~x[at])
__WEFT_UNARY(!, Mask<Value>, truth<Value>(!x[at]))
__WEFT_STEP(++)
__WEFT_STEP(--)

#undef __WEFT_STEP
#undef __WEFT_UNARY
#undef __WEFT_TEST
#undef __WEFT_ARITHMETIC
#undef __WEFT_BINARY
#undef __WEFT_EACH

/// Lets a class of one element convert to it. The conversion is not a template, so that a
/// standard one may follow.
template <class Derived, class Value, bool = Shape<Value>::size == 1>
struct Elements : Operand<Value> {};

template <class Derived, class Value>
struct Elements<Derived, Value, true> : Operand<Value> {
  __WEFT_THIN constexpr operator ElementOf<Value>() const {
    return static_cast<const Derived&>(*this)[0];
  }

  template <class T, When<!std::is_class_v<T> && !std::is_same_v<T, ElementOf<Value>>> = 0,
            class = decltype(static_cast<T>(std::declval<ElementOf<Value>>()))>
  __WEFT_THIN constexpr explicit operator T() const {
    return static_cast<T>(static_cast<const Derived&>(*this)[0]);
  }
};

}  // namespace elementwise

/// How many elements an argument gives to a constructor of `Value`, or 0 if it cannot be one.
template <class Value, class T>
inline constexpr size_t part_size =
    Shape<T>::form == Shape<Value>::form && std::is_same_v<ElementOf<T>, ElementOf<Value>>
        ? Shape<T>::size
        : std::is_convertible_v<const T&, ElementOf<Value>>;

template <class Value, class... Parts>
inline constexpr bool are_parts_of = ((part_size<Value, Parts> != 0) && ...) &&
                                     (part_size<Value, Parts> + ... + 0) == Shape<Value>::size;

/// Returns where the next part goes.
template <class Element, class Part>
__WEFT_THIN constexpr Element* append(Element* to, const Part& part) {
  if constexpr (has_elements<Part> && std::is_same_v<ElementOf<Part>, Element>) {
    for (size_t at = 0; at < Part::size(); ++at) *to++ = part[at];
  } else {
    *to++ = static_cast<Element>(part);
  }
  return to;
}

}  // namespace sycl::detail
