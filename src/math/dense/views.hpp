#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include "math/complex.hpp"

/// Dense linear algebra on arrays that the caller owns.
namespace weft::math::dense {

using Index = std::int64_t;

/// OpenBLAS counts in 32 bits, so no side or stride of a matrix may be longer.
inline constexpr Index longest_side = INT32_MAX;

enum class Op : std::uint8_t { none, transpose, adjoint };
enum class Fill : std::uint8_t { lower, upper };
enum class Side : std::uint8_t { left, right };
enum class Diagonal : std::uint8_t { stored, unit };
/// For real numbers these are the same.
enum class Symmetry : std::uint8_t { symmetric, hermitian };

template <class T>
using Real = decltype(std::real(T{}));

template <class T>
T conjugate_if(bool condition, T value) {
  if constexpr (Complex<T>) {
    return condition ? std::conj(value) : value;
  } else {
    return value;
  }
}

/// The size by which BLAS compares numbers.
template <class T>
Real<T> magnitude(T value) {
  if constexpr (Complex<T>) {
    return std::abs(value.real()) + std::abs(value.imag());
  } else {
    return std::abs(value);
  }
}

template <class T>
struct Vector {
  T* data;  ///< Element 0, which comes last in memory if the step is negative.
  Index size;
  Index step = 1;

  T& operator[](Index index) const { return data[index * step]; }
  [[nodiscard]] Vector part(Index first, Index count) const {
    return {data + first * step, count, step};
  }
  operator Vector<const T>() const { return {data, size, step}; }
};

/// Stored by columns.
template <class T>
struct Matrix {
  T* data;
  Index rows;
  Index columns;
  Index stride;  ///< The leading dimension.

  T& operator()(Index row, Index column) const { return data[row + column * stride]; }
  [[nodiscard]] Matrix block(Index row, Index column, Index height, Index width) const {
    return {data + row + column * stride, height, width, stride};
  }
  [[nodiscard]] Vector<T> column(Index index) const { return {data + index * stride, rows}; }
  [[nodiscard]] Vector<T> row(Index index) const { return {data + index, columns, stride}; }
  operator Matrix<const T>() const { return {data, rows, columns, stride}; }
};

/// Inputs take their type from the output, so that they may be given without const.
template <class T>
using Given = std::type_identity_t<T>;
template <class T>
using VectorIn = Given<Vector<const T>>;
template <class T>
using MatrixIn = Given<Matrix<const T>>;

}  // namespace weft::math::dense

/// Applies a macro to each of the four types of BLAS.
#define WEFT_EACH_BLAS_TYPE(apply) \
  apply(float) apply(double) apply(std::complex<float>) apply(std::complex<double>)
