#pragma once

#include <array>
#include <cmath>

#include "math/dense/views.hpp"

/// Plane rotations that turn the second of two numbers to 0, in the encodings of BLAS.
namespace weft::math::dense {

/// rotg: a becomes the rotated length. A real b becomes a number from which c and s follow.
template <class T>
void make_rotation(T& a, T& b, Real<T>& c, T& s) {
  const Real<T> length = std::hypot(std::abs(a), std::abs(b));
  if (b == T(0)) {
    c = 1;
    s = 0;
  } else if constexpr (Complex<T>) {
    const T phase = a == T(0) ? T(1) : a / std::abs(a);
    c = std::abs(a) / length;
    s = phase * (std::conj(b) / length);
    a = phase * length;
  } else {
    const bool a_leads = std::abs(a) > std::abs(b);
    const T r = std::copysign(length, a_leads ? a : b);
    c = a / r;
    s = b / r;
    a = r;
    b = a_leads ? s : c != 0 ? 1 / c : 1;
  }
}

/// The matrix, by columns, of a modified rotation. That is a flag and then the four entries, of
/// which the flag may imply some: -1 none, 0 the diagonal, 1 the others, and -2 all.
template <class T>
std::array<T, 4> decode_modified_rotation(const std::array<T, 5>& h) {
  if (h[0] == -2) {
    return {1, 0, 0, 1};
  }
  if (h[0] < 0) {
    return {h[1], h[2], h[3], h[4]};
  }
  return h[0] == 0 ? std::array<T, 4>{1, h[2], h[3], 1} : std::array<T, 4>{h[1], -1, 1, h[4]};
}

/// rotmg, for the vector (sqrt(d1) x, sqrt(d2) y).
template <class T>
std::array<T, 5> make_modified_rotation(T& d1, T& d2, T& x, T y) {
  const T p1 = d1 * x;
  const T p2 = d2 * y;
  const bool x_leads = std::abs(p1 * x) > std::abs(p2 * y);
  if (d1 >= 0 && p2 == 0) {
    return {-2};
  }
  if (d1 < 0 || (!x_leads && p2 * y < 0)) {
    d1 = d2 = x = 0;
    return {-1};
  }
  std::array<T, 5> h = x_leads ? std::array<T, 5>{0, 1, -y / x, p2 / p1, 1}
                               : std::array<T, 5>{1, p1 / p2, -1, 1, x / y};
  const T growth = x_leads ? 1 - h[2] * h[3] : 1 + h[1] * h[4];
  if (!x_leads) {
    std::swap(d1, d2);
  }
  d1 /= growth;
  d2 /= growth;
  x = (x_leads ? x : y) * growth;

  // Powers of this move between a weight and its row, until the weight is of a moderate size.
  constexpr T gamma = 4096;
  const auto rescale = [&](T& weight, int row) {
    T moved = 1;
    while (weight != 0 && std::isfinite(weight) &&
           (std::abs(weight) <= 1 / (gamma * gamma) || std::abs(weight) >= gamma * gamma)) {
      const T step = std::abs(weight) < 1 ? 1 / gamma : gamma;
      weight /= step * step;
      moved *= step;
      h[0] = -1;
    }
    h[1 + row] *= moved;
    h[3 + row] *= moved;
    return moved;
  };
  x *= rescale(d1, 0);
  rescale(d2, 1);
  return h;
}

}  // namespace weft::math::dense
