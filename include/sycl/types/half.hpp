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

/// Extensions add their own floating-point types.
template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T> || std::is_same_v<T, half>;

template <class T>
inline constexpr bool is_number = std::is_integral_v<T> || is_real<T>;

/// A `float` from which a shorter type rounds as it would from `value` itself. If bits are lost,
/// it is the neighbour whose last bit is set, which cannot be mistaken for a tie.
template <class T>
__WEFT_THIN constexpr float for_second_rounding(T value) {
  const auto nearest = static_cast<float>(value);
  if constexpr (sizeof(T) >= sizeof(float)) {
    const auto exact = static_cast<double>(value);
    if (nearest < exact || nearest > exact) {
      const bool is_beyond = (nearest > exact) == (exact > 0);
      return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, nearest) - is_beyond) | 1U);
    }
  }
  return nearest;
}

/// The type in which `half` and `T` are combined, as for a type that ranks just below `float`.
template <class T>
using WithHalf = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>,
                                  std::conditional_t<std::is_floating_point_v<T>, T, half>>;

}  // namespace detail

class half {
 public:
  half() = default;
  __WEFT_THIN constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}
  /// An integer that a `float` cannot hold is too large in any case.
  template <class T, std::enable_if_t<detail::is_number<T>, int> = 0>
  __WEFT_THIN constexpr half(T value) noexcept
      : half(std::is_integral_v<T> ? static_cast<float>(value)
                                   : detail::for_second_rounding(value)) {}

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
  __WEFT_THIN constexpr half operator-() const noexcept { return -static_cast<float>(*this); }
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
  static constexpr sycl::half signaling_NaN() noexcept {
    return __builtin_bit_cast(sycl::half, std::uint16_t{0x7d00});
  }
};
