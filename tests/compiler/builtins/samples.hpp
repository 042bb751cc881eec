#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace weft::test {

template <class T>
using Limits = std::numeric_limits<T>;
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// How far `actual` is from `exact`, in units of the last place of `exact`.
template <class T>
long double ulp_error(T actual, long double exact, bool either_zero) {
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(exact) || std::isnan(actual)) {
    return std::isnan(exact) && std::isnan(actual) ? 0 : INFINITY;
  }
  if (exact == 0 && actual == 0) {
    return either_zero || std::signbit(exact) == std::signbit(actual) ? 0 : INFINITY;
  }
  if (actual == rounded && std::isinf(actual)) return 0;
  if (std::isinf(exact)) return INFINITY;
  // A result may overflow by its permitted error.
  const long double value = std::isinf(actual)
                                ? std::copysign(std::ldexp(1.0L, Limits<T>::max_exponent), actual)
                                : actual;
  const int exponent = std::max(std::ilogb(exact), Limits<T>::min_exponent - 1);
  return std::ldexp(std::fabs(value - exact), Limits<T>::digits - 1 - exponent);
}

template <class T>
struct Samples {
  /// Every pair of special values, then numbers of every size, most of them moderate.
  explicit Samples(std::size_t how_many = 3 * 4096) : count(how_many) {
    std::vector<T> special = {0,
                              0.5,
                              1,
                              1.5,
                              2,
                              2.5,
                              3,
                              1e10,
                              Limits<T>::denorm_min(),
                              Limits<T>::min(),
                              Limits<T>::max(),
                              Limits<T>::infinity(),
                              std::nextafter(T{1}, T{0}),
                              std::nextafter(T{1}, T{2}),
                              std::log(Limits<T>::max()),
                              std::log(Limits<T>::max()) + T{0.5},
                              1 / Limits<T>::epsilon() + 1,
                              172 + T{0x1p-36}};  // Negated, its gamma is near underflow.
    for (const T value : std::vector(special)) special.push_back(-value);
    special.push_back(Limits<T>::quiet_NaN());
    constexpr std::array special_n = {
        0, 1, -1, 2, -2, 3, -3, 130, -1080, 2100, (1 << 29) + 1, INT_MIN, INT_MAX};
    for (const T first : special) {
      for (const T second : special) {
        n.push_back(special_n.at(x.size() % special_n.size()));
        x.push_back(first);
        y.push_back(second);
      }
    }

    std::mt19937_64 random(1);
    const auto draw = [&] {
      const T unit = std::uniform_real_distribution<T>(-1, 1)(random);
      const std::array<T, 8> choices = {std::bit_cast<T>(static_cast<BitsOf<T>>(random())),
                                        std::ldexp(unit, static_cast<int>(random() % 60) - 30),
                                        unit * Limits<T>::min() * 4,
                                        unit * Limits<T>::max_exponent * T{1.2},
                                        unit * Limits<T>::max_exponent / 4,
                                        std::round(unit * 40) / 2,
                                        unit * 8,
                                        unit * 2};
      const T choice = choices.at(random() % choices.size());
      return std::isnan(choice) ? unit : choice;
    };
    while (x.size() < count) {
      x.push_back(draw());
      y.push_back(draw());
      n.push_back(static_cast<int>(random() % 601) / (x.size() % 2 == 0 ? 1 : 30) *
                  (random() % 2 == 0 ? 1 : -1));
    }
  }

  std::size_t count;
  std::vector<T> x;
  std::vector<T> y;
  std::vector<int> n;
};

}  // namespace weft::test
