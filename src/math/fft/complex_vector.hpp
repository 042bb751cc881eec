#pragma once

#include <complex>
#include <cstdint>
#include <cstring>
#include <utility>

namespace weft::math::fft {

/// Complex numbers in a vector register. Compilers vectorise loops over std::complex poorly.
template <class Real, int Count = 32 / sizeof(std::complex<Real>)>
class ComplexVector {
 public:
  using Complex = std::complex<Real>;
  static constexpr int count = Count;

  static ComplexVector load(const Complex* from) {
    ComplexVector loaded;
    std::memcpy(&loaded.parts_, from, sizeof(Parts));
    return loaded;
  }

  static ComplexVector all(Complex value) {
    return generate([&](int part) { return part % 2 == 0 ? value.real() : value.imag(); });
  }

  void store(Complex* to) const { std::memcpy(static_cast<void*>(to), &parts_, sizeof(Parts)); }

  [[nodiscard]] ComplexVector conjugate() const { return {parts_ * all({1, -1}).parts_}; }
  [[nodiscard]] ComplexVector reversed() const {
    return generate([&](int part) { return parts_[part ^ (2 * Count - 2)]; });
  }

  ComplexVector operator+(const ComplexVector& other) const { return {parts_ + other.parts_}; }
  ComplexVector operator-(const ComplexVector& other) const { return {parts_ - other.parts_}; }
  ComplexVector operator*(Real factor) const { return {parts_ * factor}; }
  ComplexVector operator*(const ComplexVector& other) const {
    const ComplexVector real = generate([&](int part) { return other.parts_[part & ~1]; });
    const ComplexVector imaginary = generate([&](int part) { return other.parts_[part | 1]; });
    const ComplexVector swapped = generate([&](int part) { return parts_[part ^ 1]; });
    return {parts_ * real.parts_ - swapped.parts_ * imaginary.conjugate().parts_};
  }

 private:
  using Parts [[gnu::vector_size(Count * sizeof(Complex))]] = Real;

  ComplexVector() = default;
  ComplexVector(const Parts& parts) : parts_(parts) {}

  template <class PartAt>
  static ComplexVector generate(PartAt part_at) {
    return [&]<int... Part>(std::integer_sequence<int, Part...>) {
      return ComplexVector(Parts{part_at(Part)...});
    }(std::make_integer_sequence<int, 2 * Count>());
  }

  Parts parts_;
};

/// Calls `body.operator()<Vector>(index)` with the widest vectors that cover the range.
template <class Real, class Body>
[[gnu::always_inline]] inline void for_each_vector(std::int64_t index, std::int64_t end,
                                                   Body body) {
  using Wide = ComplexVector<Real>;
  for (; index + Wide::count <= end; index += Wide::count) {
    body.template operator()<Wide>(index);
  }
  for (; index < end; ++index) {
    body.template operator()<ComplexVector<Real, 1>>(index);
  }
}

}  // namespace weft::math::fft
