// What generic code asks of scalars, vectors, swizzles and math arrays, without their definitions.
#pragma once

#include <sycl/types/half.hpp>
#include <type_traits>

namespace sycl {

template <typename DataT, int NumElements>
class vec;
template <typename DataT, size_t NumElements>
class marray;

namespace detail {

// Argument-dependent lookup looks in here for a program's own calls too, so it holds only classes
// and their operators.
namespace elementwise {

/// A view of some elements of a `vec`. `T` is const if they cannot be written.
template <class T, int... Indices>
class Swizzle;

}  // namespace elementwise

using elementwise::Swizzle;

template <bool Condition>
using When = std::enable_if_t<Condition, int>;

template <class T, class... Choices>
inline constexpr bool is_one_of = (std::is_same_v<T, Choices> || ...);

enum class Form { scalar, vec, marray };

/// `With<U>` is the type of the same form and size whose elements are `U`.
template <class T>
struct Shape {
  static constexpr Form form = Form::scalar;
  static constexpr size_t size = 1;
  using Element = T;
  template <class U>
  using With = U;
};

template <class T, int N>
struct Shape<vec<T, N>> {
  static constexpr Form form = Form::vec;
  static constexpr size_t size = N;
  using Element = T;
  template <class U>
  using With = vec<U, N>;
};

template <class T, int... Indices>
struct Shape<Swizzle<T, Indices...>> : Shape<vec<std::remove_const_t<T>, sizeof...(Indices)>> {};

template <class T, size_t N>
struct Shape<marray<T, N>> {
  static constexpr Form form = Form::marray;
  static constexpr size_t size = N;
  using Element = T;
  template <class U>
  using With = marray<U, N>;
};

template <class T>
using ElementOf = typename Shape<T>::Element;
template <class T, class Element>
using WithElement = typename Shape<T>::template With<Element>;
/// `T` itself, or the `vec` that a swizzle stands for.
template <class T>
using ValueOf = WithElement<T, ElementOf<T>>;

template <class T>
inline constexpr bool has_elements = Shape<T>::form != Form::scalar;

template <class T>
inline constexpr bool is_swizzle = false;
template <class T, int... Indices>
inline constexpr bool is_swizzle<Swizzle<T, Indices...>> = true;

template <size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;
template <size_t Bytes>
using UnsignedOfSize = std::make_unsigned_t<SignedOfSize<Bytes>>;

/// The type in which a short floating-point type is worked on.
template <class T>
using Widened = std::conditional_t<is_real<T> && sizeof(T) < sizeof(float), float, T>;

}  // namespace detail
}  // namespace sycl
