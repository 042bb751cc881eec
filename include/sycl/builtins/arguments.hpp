// How a function of scalars becomes a built-in function of scalars, vectors, swizzles and math
// arrays.
//
// A built-in takes a pack of arguments, which makes it the worst match among equals. So a program
// that also sees `std::pow`, `::sqrt` or its own `clamp` gets that one, and no ambiguity.
#pragma once

#include <sycl/types/marray.hpp>
#include <sycl/types/vec.hpp>
#include <type_traits>

namespace sycl::detail {

/// What a built-in works on. `Rule::scalar<A...>` is the type that scalar arguments convert to,
/// and `Rule::takes<T>` is whether it has a form for elements of `T`.
namespace rule {

struct SameScalars {
  template <class First, class... Rest>
  static auto scalar(First, Rest...)
      -> std::enable_if_t<(std::is_same_v<First, Rest> && ...), First>;
};

struct Integers : SameScalars {
  template <class T>
  static constexpr bool takes = std::is_integral_v<T> && !std::is_same_v<T, bool>;
};

struct Words : SameScalars {
  template <class T>
  static constexpr bool takes = std::is_integral_v<T> && sizeof(T) == 4;
};

struct Reals : SameScalars {
  template <class T>
  static constexpr bool takes = is_real<T> && !std::is_same_v<T, long double>;
};

struct Numbers : SameScalars {
  template <class T>
  static constexpr bool takes = Integers::takes<T> || Reals::takes<T>;
};

half as_real(half);
float as_real(float);
double as_real(double);
template <class T, When<std::is_class_v<T> && is_real<T>> = 0>
T as_real(T);
long double as_real(long double);

/// The floating-point type that an argument asks for, or `int` if any will do.
template <class T, class = void>
struct Precision {
  using type = int;
};
template <class T>
struct Precision<T, std::void_t<decltype(rule::as_real(std::declval<T&>()))>> {
  using type = decltype(rule::as_real(std::declval<T&>()));
};

template <class First, class... Rest>
struct Widest {
  using type = First;
};
template <class First, class Second, class... Rest>
struct Widest<First, Second, Rest...>
    : Widest<
          std::conditional_t<is_real<Second> && (!is_real<First> || sizeof(Second) > sizeof(First)),
                             Second, First>,
          Rest...> {};

/// As if there were overloads for `half`, `float` and `double`, and as in <cmath> where those
/// would be ambiguous.
struct Math : Reals {
  template <class... A, class Real = typename Widest<typename Precision<A>::type...>::type>
  static std::conditional_t<is_real<Real>, Real, double> widest();

  template <class... A,
            When<((std::is_convertible_v<A, double> || std::is_convertible_v<A, half>) && ...)> = 0>
  static auto scalar(A...) -> decltype(widest<A...>());
};

struct Floats {
  template <class T>
  static constexpr bool takes = std::is_same_v<T, float>;

  template <class... A, When<(std::is_convertible_v<A, float> && ...)> = 0>
  static float scalar(A...);
};

}  // namespace rule

/// The first of `Values` that all of `A` can be taken for.
template <class... A>
struct Fitting {
  template <class... Values>
  struct Among {};
  template <class Value, class... Rest>
  struct Among<Value, Rest...>
      : std::conditional_t<(fits<Value, A> && ...), std::enable_if<true, Value>, Among<Rest...>> {};
};

template <class Rule, class... A, When<(std::is_void_v<OperandValue<A>> && ...)> = 0>
auto choose(A*...) -> decltype(Rule::scalar(std::declval<A>()...));
template <class Rule, class... A>
auto choose(A*...) -> typename Fitting<A...>::template Among<OperandValue<A>...>::type;

template <class Rule, class Value>
using Taken = std::enable_if_t<Rule::template takes<ElementOf<Value>>, Value>;

/// The type that the arguments are all taken for.
template <class Rule, class... A>
using Common = Taken<Rule, decltype(detail::choose<Rule>(std::declval<A*>()...))>;

/// Element `at` of an argument that is taken for a `Value`.
template <class Value, class T>
__WEFT_THIN ElementOf<Value> lane(T& argument, [[maybe_unused]] size_t at) {
  if constexpr (!has_elements<Value>) {
    return static_cast<Value>(argument);
  } else if constexpr (std::is_same_v<OperandValue<T>, Value>) {
    return argument[at];
  } else {
    return spread<Value>(argument)[at];
  }
}

template <class T>
__WEFT_THIN auto& slot(T& value, [[maybe_unused]] size_t at) {
  if constexpr (has_elements<T>) {
    return value[at];
  } else {
    return value;
  }
}

}  // namespace sycl::detail

// Returns the `Result` whose element `at` is `expression`.
#define __WEFT_RETURN_EACH(Result, ...)                                        \
  do {                                                                         \
    if constexpr (detail::has_elements<Result>) {                              \
      Result result{};                                                         \
      for (size_t at = 0; at < Result::size(); ++at) result[at] = __VA_ARGS__; \
      return result;                                                           \
    } else {                                                                   \
      constexpr size_t at = 0;                                                 \
      return __VA_ARGS__;                                                      \
    }                                                                          \
  } while (false)

// The head of a built-in, whose arguments `a` are all taken for a `Value`.
#define __WEFT_BUILTIN_HEAD(Rule, count)                            \
  template <class... A, detail::When<sizeof...(A) == count> = 0,    \
            class Value = detail::Common<detail::rule::Rule, A...>> \
  __WEFT_THIN

#define __WEFT_BUILTIN_FROM(function, name, Rule, count)                                \
  __WEFT_BUILTIN_HEAD(Rule, count) Value name(A... a) {                                 \
    __WEFT_RETURN_EACH(Value, detail::scalar::function(detail::lane<Value>(a, at)...)); \
  }

#define __WEFT_BUILTIN(name, Rule, count) __WEFT_BUILTIN_FROM(name, name, Rule, count)
