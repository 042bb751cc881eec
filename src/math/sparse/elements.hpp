#pragma once

#include <complex>
#include <type_traits>

#include "base/error.hpp"
#include "math/complex.hpp"
#include "math/sparse/array.hpp"
#include "math/sparse/matrix.hpp"

/// The C++ types of elements, their arithmetic, and conversions between them.
namespace weft::math::sparse {

/// Calls `use` with a zero of a type that systems can be solved in.
template <class Use>
void with_field(Type type, Use use) {
  switch (type) {
    case Type::f32:
      return use(float{});
    case Type::f64:
      return use(double{});
    case Type::c32:
      return use(std::complex<float>{});
    case Type::c64:
      return use(std::complex<double>{});
    default:
      fail(Cause::internal, "a sparse routine was given a type that it cannot compute in");
  }
}

/// A real type takes the real part.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (Complex<From> && !Complex<To>) {
    return convert<To>(value.real());
  } else if constexpr (sizeof(From) <= 2 || sizeof(To) == 2) {
    return To(static_cast<float>(value));
  } else {
    return To(value);
  }
}

template <class T>
T conjugate(T value) {
  if constexpr (Complex<T>) {
    return std::conj(value);
  } else {
    return value;
  }
}

/// The textbook's product. That of std::complex calls out to rescue infinities.
template <class T>
T times(T a, T b) {
  if constexpr (Complex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

/// Adds `beta` times what `place` held, which is not even read if that is zero.
template <class T>
void blend(T& place, T value, T beta) {
  place = beta == T{} ? value : value + times(beta, place);
}

/// Converts each element to the type of `to`, which has the same shape.
void copy(const DenseMatrix& from, const DenseMatrix& to);

/// A matrix in the form that a loop wants: of one type, not conjugated, and with the elements of
/// each row side by side. It is a copy only if the original will not do.
class Plain {
 public:
  enum class Copy : std::uint8_t { if_needed, always };

  Plain(const DenseMatrix& original, Type type, Copy when = Copy::if_needed);
  /// The values, as a vector.
  Plain(const SparseMatrix& original, Type type);
  Plain(const Plain&) = delete;
  Plain& operator=(const Plain&) = delete;

  [[nodiscard]] const DenseMatrix& view() const { return view_; }

  template <class T>
  [[nodiscard]] const T* row(std::int64_t index = 0) const {
    return static_cast<const T*>(view_.values) + index * view_.row_stride;
  }

 private:
  Array<std::byte> storage_;
  DenseMatrix view_;
};

}  // namespace weft::math::sparse
