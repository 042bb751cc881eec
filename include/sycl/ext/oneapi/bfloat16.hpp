// oneAPI's bfloat16: the upper half of a float.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <sycl/types/scalars.hpp>
#include <sycl/types/traits.hpp>
#include <type_traits>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl {
namespace ext::oneapi {
class bfloat16;
}  // namespace ext::oneapi

template <>
inline constexpr bool detail::is_real<ext::oneapi::bfloat16> = true;

namespace ext::oneapi {

/// It converts to `half` by that type's constructor.
class bfloat16 {
  template <class T>
  using WithNumber = std::enable_if_t<sycl::detail::is_number<T>, bfloat16>;

 public:
  bfloat16() = default;
  __WEFT_THIN constexpr bfloat16(float value) noexcept : bits_(round(value)) {}
  template <class T, class = WithNumber<T>>
  __WEFT_THIN constexpr bfloat16(T value) noexcept
      : bfloat16(sycl::detail::for_second_rounding(value)) {}

  __WEFT_THIN constexpr operator float() const noexcept {
    return sycl::bit_cast<float>(std::uint32_t{bits_} << 16);
  }

#define __WEFT_ARITHMETIC(op)                                                                 \
  friend __WEFT_THIN constexpr bfloat16 operator op(bfloat16 left, bfloat16 right) noexcept { \
    return static_cast<float>(left) op static_cast<float>(right);                             \
  }                                                                                           \
  template <class T>                                                                          \
  friend __WEFT_THIN constexpr WithNumber<T> operator op(bfloat16 left, T right) noexcept {   \
    return static_cast<float>(left) op static_cast<float>(right);                             \
  }                                                                                           \
  template <class T>                                                                          \
  friend __WEFT_THIN constexpr WithNumber<T> operator op(T left, bfloat16 right) noexcept {   \
    return static_cast<float>(left) op static_cast<float>(right);                             \
  }                                                                                           \
  __WEFT_THIN constexpr bfloat16& operator op## = (bfloat16 right) noexcept {                 \
    return *this = *this op right;                                                            \
  }
  __WEFT_ARITHMETIC(+)
  __WEFT_ARITHMETIC(-)
  __WEFT_ARITHMETIC(*)
  __WEFT_ARITHMETIC(/)
#undef __WEFT_ARITHMETIC

  // Comparisons are those of `float`, by conversion.

  __WEFT_THIN constexpr bfloat16 operator+() const noexcept { return *this; }
  __WEFT_THIN constexpr bfloat16 operator-() const noexcept { return -static_cast<float>(*this); }
  __WEFT_THIN constexpr bfloat16& operator++() noexcept { return *this += 1.0F; }
  __WEFT_THIN constexpr bfloat16& operator--() noexcept { return *this -= 1.0F; }
  __WEFT_THIN constexpr bfloat16 operator++(int) noexcept {
    const bfloat16 before = *this;
    ++*this;
    return before;
  }
  __WEFT_THIN constexpr bfloat16 operator--(int) noexcept {
    const bfloat16 before = *this;
    --*this;
    return before;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      bfloat16& value) {
    double read = 0;
    if (in >> read) value = read;
    return in;
  }

 private:
  /// To the nearest, and a tie to even. A NaN is made quiet, so that it stays one.
  static __WEFT_THIN constexpr std::uint16_t round(float value) noexcept {
    const auto bits = sycl::bit_cast<std::uint32_t>(value);
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    return static_cast<std::uint16_t>(
        (is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1)) >> 16);
  }

  std::uint16_t bits_;
};

}  // namespace ext::oneapi
}  // namespace sycl

template <>
struct std::hash<sycl::ext::oneapi::bfloat16> {
  size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return hash<float>()(value);
  }
};

template <>
struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : std::numeric_limits<float> {
 private:
  using Real = sycl::ext::oneapi::bfloat16;

 public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr Real min() noexcept { return 0x1p-126F; }
  static constexpr Real max() noexcept { return 0x1.fep127F; }
  static constexpr Real lowest() noexcept { return -0x1.fep127F; }
  static constexpr Real epsilon() noexcept { return 0x1p-7F; }
  static constexpr Real round_error() noexcept { return 0.5F; }
  static constexpr Real denorm_min() noexcept { return 0x1p-133F; }
  static constexpr Real infinity() noexcept { return __builtin_huge_valf(); }
  static constexpr Real quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr Real signaling_NaN() noexcept {
    return sycl::bit_cast<Real>(std::uint16_t{0x7fa0});
  }
};
