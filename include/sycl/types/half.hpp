// The 16-bit floating-point type of IEEE 754.
#pragma once

#include <functional>
#include <iosfwd>
#include <limits>
#include <sycl/detail/config.hpp>
#include <type_traits>

namespace sycl {

class half;

namespace detail {

/// The type in which `half` and `T` are combined, as for a type that ranks just below `float`.
template <class T>
using WithHalf = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>,
                                  std::conditional_t<std::is_floating_point_v<T>, T, half>>;

}  // namespace detail

class half {
 public:
  half() = default;
  __WEFT_THIN constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}
  /// Not by way of `float`, which would round twice.
  template <class T,
            std::enable_if_t<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>, int> = 0>
  __WEFT_THIN constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  __WEFT_THIN constexpr operator float() const noexcept { return static_cast<float>(value_); }

  // A `float` has more than twice the digits, so rounding its result again changes nothing.
#define __WEFT_ARITHMETIC(op)                                                                 \
  friend __WEFT_THIN constexpr half operator op(half left, half right) noexcept {             \
    return static_cast<float>(left) op static_cast<float>(right);                             \
  }                                                                                           \
  template <class T>                                                                          \
  friend __WEFT_THIN constexpr detail::WithHalf<T> operator op(half left, T right) noexcept { \
    return static_cast<detail::WithHalf<T>>(left) op static_cast<detail::WithHalf<T>>(right); \
  }                                                                                           \
  template <class T>                                                                          \
  friend __WEFT_THIN constexpr detail::WithHalf<T> operator op(T left, half right) noexcept { \
    return static_cast<detail::WithHalf<T>>(left) op static_cast<detail::WithHalf<T>>(right); \
  }                                                                                           \
  __WEFT_THIN constexpr half& operator op## = (half right) noexcept {                         \
    return *this = *this op right;                                                            \
  }
  __WEFT_ARITHMETIC(+)
  __WEFT_ARITHMETIC(-)
  __WEFT_ARITHMETIC(*)
  __WEFT_ARITHMETIC(/)
#undef __WEFT_ARITHMETIC

  // Comparisons are those of `float`, by conversion.

  __WEFT_THIN constexpr half operator+() const noexcept { return *this; }
  __WEFT_THIN constexpr half operator-() const noexcept { return static_cast<_Float16>(-value_); }
  __WEFT_THIN constexpr half& operator++() noexcept { return *this += 1; }
  __WEFT_THIN constexpr half& operator--() noexcept { return *this -= 1; }
  __WEFT_THIN constexpr half operator++(int) noexcept {
    const half before = *this;
    ++*this;
    return before;
  }
  __WEFT_THIN constexpr half operator--(int) noexcept {
    const half before = *this;
    --*this;
    return before;
  }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      half value) {
    return out << static_cast<float>(value);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      half& value) {
    double read = 0;
    if (in >> read) value = read;
    return in;
  }

 private:
  _Float16 value_;
};

}  // namespace sycl

template <>
struct std::hash<sycl::half> {
  size_t operator()(sycl::half value) const noexcept { return hash<float>()(value); }
};

template <>
struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  static constexpr sycl::half max() noexcept { return 65504.0F; }
  static constexpr sycl::half lowest() noexcept { return -65504.0F; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return __builtin_huge_valf(); }
  static constexpr sycl::half quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr sycl::half signaling_NaN() noexcept { return __builtin_nansf16(""); }
};
