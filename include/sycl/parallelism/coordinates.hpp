// What range and id share. Everything expands a pack of the dimensions, so that kernels hold no
// loops over them.
#pragma once

#include <sycl/detail/config.hpp>
#include <type_traits>

namespace sycl::detail {

template <class T>
using IfInteger = std::enable_if_t<
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, size_t>), int>;

/// A conversion that is a template cannot go on to other integers. So every id and item has a plain
/// one, which with more dimensions leads to something of no use.
struct NoIndex {};

template <int Dimensions>
using IndexIf1D = std::conditional_t<Dimensions == 1, size_t, NoIndex>;

#define __WEFT_BINARY(OP)                                                                         \
  friend __WEFT_THIN constexpr Derived operator OP(const Derived& a, const Derived& b) noexcept { \
    return Derived((a.values_[Each] OP b.values_[Each])...);                                      \
  }                                                                                               \
  template <class T, IfInteger<T> = 0>                                                            \
  friend __WEFT_THIN constexpr Derived operator OP(const Derived& a, const T& b) noexcept {       \
    return Derived((a.values_[Each] OP static_cast<size_t>(b))...);                               \
  }                                                                                               \
  template <class T, IfInteger<T> = 0>                                                            \
  friend __WEFT_THIN constexpr Derived operator OP(const T& a, const Derived& b) noexcept {       \
    return Derived((static_cast<size_t>(a) OP b.values_[Each])...);                               \
  }

#define __WEFT_ASSIGNING(OP)                                                                       \
  __WEFT_BINARY(OP)                                                                                \
  friend __WEFT_THIN constexpr Derived& operator OP## = (Derived & a, const Derived& b) noexcept { \
    return a = a OP b;                                                                             \
  }                                                                                                \
  template <class T, IfInteger<T> = 0>                                                             \
  friend __WEFT_THIN constexpr Derived& operator OP## = (Derived & a, const T& b) noexcept {       \
    return a = a OP b;                                                                             \
  }

template <class Derived, int... Each>
class Coordinates {
 public:
  static constexpr int dimensions = sizeof...(Each);

  __WEFT_THIN constexpr size_t get(int dimension) const noexcept { return values_[dimension]; }
  __WEFT_THIN constexpr size_t& operator[](int dimension) noexcept { return values_[dimension]; }
  __WEFT_THIN constexpr size_t operator[](int dimension) const noexcept {
    return values_[dimension];
  }

  friend __WEFT_THIN constexpr bool operator==(const Derived& a, const Derived& b) noexcept {
    return (true && ... && (a.values_[Each] == b.values_[Each]));
  }
  friend __WEFT_THIN constexpr bool operator!=(const Derived& a, const Derived& b) noexcept {
    return !(a == b);
  }

  __WEFT_ASSIGNING(+)
  __WEFT_ASSIGNING(-)
  __WEFT_ASSIGNING(*)
  __WEFT_ASSIGNING(/)
  __WEFT_ASSIGNING(%)
  __WEFT_ASSIGNING(<<)
  __WEFT_ASSIGNING(>>)
  __WEFT_ASSIGNING(&)
  __WEFT_ASSIGNING(|)
  __WEFT_ASSIGNING(^)
  __WEFT_BINARY(&&)
  __WEFT_BINARY(||)
  __WEFT_BINARY(<)
  __WEFT_BINARY(>)
  __WEFT_BINARY(<=)
  __WEFT_BINARY(>=)

  friend __WEFT_THIN constexpr Derived operator+(const Derived& a) noexcept { return a; }
  friend __WEFT_THIN constexpr Derived operator-(const Derived& a) noexcept { return 0 - a; }
  friend __WEFT_THIN constexpr Derived& operator++(Derived& a) noexcept { return a += 1; }
  friend __WEFT_THIN constexpr Derived& operator--(Derived& a) noexcept { return a -= 1; }
  friend __WEFT_THIN constexpr Derived operator++(Derived& a, int) noexcept { return ++a - 1; }
  friend __WEFT_THIN constexpr Derived operator--(Derived& a, int) noexcept { return --a + 1; }

 protected:
  __WEFT_THIN constexpr Coordinates() noexcept : values_{size_t{Each} * 0 ...} {}
  __WEFT_THIN constexpr explicit Coordinates(decltype(size_t{Each})... values) noexcept
      : values_{values...} {}
  template <class Other>
  __WEFT_THIN constexpr explicit Coordinates(const Coordinates<Other, Each...>& other) noexcept
      : values_{other.values_[Each]...} {}

  __WEFT_THIN constexpr size_t product() const noexcept { return (... * values_[Each]); }

 private:
  template <class, int...>
  friend class Coordinates;

  size_t values_[dimensions];
};

#undef __WEFT_ASSIGNING
#undef __WEFT_BINARY

template <class Derived, int Dimensions>
using CoordinatesOf = std::conditional_t<
    Dimensions == 1, Coordinates<Derived, 0>,
    std::conditional_t<Dimensions == 2, Coordinates<Derived, 0, 1>, Coordinates<Derived, 0, 1, 2>>>;

}  // namespace sycl::detail
