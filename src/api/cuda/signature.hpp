#pragma once

#include <bit>
#include <cstddef>
#include <tuple>
#include <type_traits>

/// For defining a function that only passes its arguments on, without spelling out their types.
namespace weft::cuda {

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

template <class T>
concept Sized = requires { sizeof(T); };

/// From a type of one API to its twin in the other.
template <class To, class From>
To as(From value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return value;
  } else if constexpr (std::is_enum_v<From>) {
    return static_cast<To>(value);
  } else {
    using Before = std::remove_pointer_t<From>;
    using After = std::remove_pointer_t<To>;
    if constexpr (std::is_object_v<Before> && std::is_object_v<After>) {
      if constexpr (Sized<Before> && Sized<After>) {
        static_assert(sizeof(Before) == sizeof(After));  // NOLINT(bugprone-sizeof-expression)
      }
    }
    return std::bit_cast<To>(value);  // NOLINT(bugprone-bitwise-pointer-cast)
  }
}

}  // namespace weft::cuda

/// Those of the declared function `name`, which has `count` of them.
#define WEFT_PARAMETERS(name, count) WEFT_LIST(count, WEFT_PARAMETER, name)
#define WEFT_ARGUMENTS(count) WEFT_LIST(count, WEFT_ARGUMENT, )

/// How many are in a list. Only a lone `void` meets the brackets, and then counts as twelve.
#define WEFT_COUNT(...) WEFT_COUNT_ALL(WEFT_LONE_##__VA_ARGS__())
#define WEFT_LONE_void() , , , , , , , , , , ,  // NOLINT(readability-identifier-naming)
#define WEFT_COUNT_ALL(...) WEFT_THIRTEENTH(__VA_ARGS__, 0, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )
#define WEFT_THIRTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) count

#define WEFT_PARAMETER(name, index) \
  weft::cuda::Signature<decltype(name)>::Parameter<index> argument##index
#define WEFT_ARGUMENT(name, index) argument##index

#define WEFT_LIST(count, item, name) WEFT_LIST_##count(item, name)
#define WEFT_LIST_0(item, name)
#define WEFT_LIST_1(item, name) item(name, 0)
#define WEFT_LIST_2(item, name) WEFT_LIST_1(item, name), item(name, 1)
#define WEFT_LIST_3(item, name) WEFT_LIST_2(item, name), item(name, 2)
#define WEFT_LIST_4(item, name) WEFT_LIST_3(item, name), item(name, 3)
#define WEFT_LIST_5(item, name) WEFT_LIST_4(item, name), item(name, 4)
#define WEFT_LIST_6(item, name) WEFT_LIST_5(item, name), item(name, 5)
#define WEFT_LIST_7(item, name) WEFT_LIST_6(item, name), item(name, 6)
#define WEFT_LIST_8(item, name) WEFT_LIST_7(item, name), item(name, 7)
#define WEFT_LIST_9(item, name) WEFT_LIST_8(item, name), item(name, 8)
#define WEFT_LIST_10(item, name) WEFT_LIST_9(item, name), item(name, 9)
#define WEFT_LIST_11(item, name) WEFT_LIST_10(item, name), item(name, 10)
#define WEFT_LIST_12(item, name) WEFT_LIST_11(item, name), item(name, 11)
#define WEFT_LIST_13(item, name) WEFT_LIST_12(item, name), item(name, 12)
#define WEFT_LIST_14(item, name) WEFT_LIST_13(item, name), item(name, 13)
#define WEFT_LIST_15(item, name) WEFT_LIST_14(item, name), item(name, 14)
#define WEFT_LIST_16(item, name) WEFT_LIST_15(item, name), item(name, 15)
#define WEFT_LIST_17(item, name) WEFT_LIST_16(item, name), item(name, 16)
#define WEFT_LIST_18(item, name) WEFT_LIST_17(item, name), item(name, 17)
#define WEFT_LIST_19(item, name) WEFT_LIST_18(item, name), item(name, 18)
#define WEFT_LIST_20(item, name) WEFT_LIST_19(item, name), item(name, 19)
#define WEFT_LIST_21(item, name) WEFT_LIST_20(item, name), item(name, 20)
#define WEFT_LIST_22(item, name) WEFT_LIST_21(item, name), item(name, 21)
#define WEFT_LIST_23(item, name) WEFT_LIST_22(item, name), item(name, 22)
#define WEFT_LIST_24(item, name) WEFT_LIST_23(item, name), item(name, 23)
