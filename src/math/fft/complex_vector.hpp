#pragma once

#include <complex>
#include <cstdint>
#include <cstring>

namespace weft::math::fft {

/// `Count` complex numbers in one register. Compilers vectorise loops over std::complex poorly.
template <class Real, int Count = 16 / sizeof(std::complex<Real>)>
class ComplexVector {
 public:
  using Complex = std::complex<Real>;
  static constexpr int count = Count;

  static ComplexVector load(const Complex* from) {
    Parts parts;
    std::memcpy(&parts, from, sizeof parts);
    return ComplexVector(parts);
  }

  static ComplexVector all(Complex value) {
    Parts parts;
    for (int part = 0; part < 2 * Count; ++part) {
      parts[part] = part % 2 == 0 ? value.real() : value.imag();
    }
    return ComplexVector(parts);
  }

  void store(Complex* to) const { std::memcpy(static_cast<void*>(to), &parts_, sizeof parts_); }

  [[nodiscard]] ComplexVector conjugate() const {
    return ComplexVector(parts_ * all({1, -1}).parts_);
  }
  [[nodiscard]] ComplexVector reversed() const { return ComplexVector(pick<2, 3, 0, 1>()); }

  ComplexVector operator+(ComplexVector other) const {
    return ComplexVector(parts_ + other.parts_);
  }
  ComplexVector operator-(ComplexVector other) const {
    return ComplexVector(parts_ - other.parts_);
  }
  ComplexVector operator*(Real factor) const { return ComplexVector(parts_ * factor); }
  ComplexVector operator*(ComplexVector other) const {
    const Parts imaginary = other.pick<1, 1, 3, 3>() * all({-1, 1}).parts_;
    return ComplexVector(parts_ * other.pick<0, 0, 2, 2>() + pick<1, 0, 3, 2>() * imaginary);
  }

 private:
  using Parts [[gnu::vector_size(Count * sizeof(Complex))]] = Real;

  explicit ComplexVector(Parts parts) : parts_(parts) {}

  /// The indices are those for two numbers.
  template <int A, int B, int C, int D>
  [[nodiscard]] Parts pick() const {
    if constexpr (Count == 1) {
      return Parts{parts_[A % 2], parts_[B % 2]};
    } else {
      return Parts{parts_[A], parts_[B], parts_[C], parts_[D]};
    }
  }

  Parts parts_;
};

/// Calls `body.operator()<Vector>(index)` with the widest vectors that cover the range.
template <class Real, class Body>
void for_each_vector(std::int64_t index, std::int64_t end, Body body) {
  using Wide = ComplexVector<Real>;
  for (; index + Wide::count <= end; index += Wide::count) {
    body.template operator()<Wide>(index);
  }
  for (; index < end; ++index) {
    body.template operator()<ComplexVector<Real, 1>>(index);
  }
}

}  // namespace weft::math::fft
