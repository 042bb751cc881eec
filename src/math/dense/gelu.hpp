#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace weft::math::dense {

inline double exponential(double x) { return std::exp(x); }

/// Unlike std::exp it vectorises. It is within two units in the last place, and overflows early.
inline float exponential(float x) {
  constexpr float rounder = 0x1.8p23F;  // A sum with this has the integer in its low bits.
  const float bounded = std::min(std::max(x, -87.0F), 88.0F);
  const float shifted = bounded * std::numbers::log2e_v<float> + rounder;
  const float twos = shifted - rounder;
  // ln 2 is in two parts, so that the first product is exact.
  const float rest = bounded - twos * 0.693359375F + twos * 2.12194440e-4F;
  float series = 1.0F / 5040;
  for (const float coefficient : {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
    series = series * rest + coefficient;
  }
  const auto power = std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23);
  return x > 88 ? std::numeric_limits<float>::infinity() : series * power;
}

/// GELU is x times this gate, which equals (1 + tanh(u)) / 2 and costs less.
template <class T>
struct Gelu {
  static constexpr T linear = 2 * std::numbers::sqrt2_v<T> * std::numbers::inv_sqrtpi_v<T>;
  static constexpr T cubic = linear * T(0.044715);

  static T gate(T x) { return 1 / (1 + exponential(-x * (linear + cubic * x * x))); }

  static T slope(T x) {
    const T open = gate(x);
    const T change = open * (1 - open);
    return change == 0 ? open : open + change * x * (linear + 3 * cubic * x * x);
  }
};

}  // namespace weft::math::dense
