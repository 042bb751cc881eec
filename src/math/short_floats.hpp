#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

/// Floating point in 16 bits, as storage. The conversions round to nearest even, and only select
/// between values, so that loops over them vectorise.
namespace weft::math {

class Half {
 public:
  Half() = default;

  explicit Half(float value) {
    const float size = std::min(std::abs(value), 65536.0F);
    const std::uint32_t rebiased = to_bits(size) - rebias;
    const std::uint32_t normal = (rebiased + 0xfff + (rebiased >> 13 & 1)) >> 13;
    // Adding 0.5 rounds to the last place of a subnormal.
    const std::uint32_t subnormal = to_bits(size + 0.5F) - to_bits(0.5F);
    const std::uint32_t sign = to_bits(value) >> 16 & 0x8000;
    bits_ = std::isnan(value) ? 0x7fff : sign | (size < 0x1p-14F ? subnormal : normal);
  }

  operator float() const {
    const int size = bits_ & 0x7fff;
    const std::uint32_t normal = (size << 13) + (size >= 0x7c00 ? 2 * rebias : rebias);
    const std::uint32_t subnormal = to_bits(static_cast<float>(size) * 0x1p-24F);
    return std::bit_cast<float>((bits_ & 0x8000U) << 16 | (size < 0x400 ? subnormal : normal));
  }

 private:
  static constexpr std::uint32_t rebias = (127 - 15) << 23;

  static std::uint32_t to_bits(float value) { return std::bit_cast<std::uint32_t>(value); }

  std::uint16_t bits_;
};

class Bfloat {
 public:
  Bfloat() = default;

  explicit Bfloat(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    bits_ = std::isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  operator float() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16); }

 private:
  std::uint16_t bits_;
};

template <class T>
concept ShortFloat = std::is_same_v<T, Half> || std::is_same_v<T, Bfloat>;

/// The type in which arithmetic on T is done.
template <class T>
using Wide = std::conditional_t<ShortFloat<T>, float, T>;

}  // namespace weft::math
