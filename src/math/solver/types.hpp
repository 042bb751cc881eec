#pragma once

#include "math/dense/views.hpp"
#include "math/parallel.hpp"

/// Factorisations and eigenproblems of dense matrices, for the four types of BLAS.
///
/// Results are laid out as LAPACK's are. So is the `info` that some return: 0 if all went well, and
/// otherwise where it did not, counting from 1.
namespace weft::math::solver {

using dense::Fill;
using dense::Index;
using dense::Matrix;
using dense::MatrixIn;
using dense::Op;
using dense::Real;
using dense::Side;

/// The time of `passes` products of an m by k matrix and a k by n one. With small matrices, the
/// overheads are most of it.
template <class T>
Time time_of_products(double passes, Index m, Index n, Index k) {
  constexpr double overhead = 16;
  return time_of_flops(passes * (math::Complex<T> ? 8 : 2) * static_cast<double>(m) *
                       static_cast<double>(n) * (static_cast<double>(k) + overhead));
}

/// Matrix `index` of those that are stored one after another, starting with `first`.
template <class T>
Matrix<T> nth(Matrix<T> first, Index index) {
  return first.block(0, index * first.columns, first.rows, first.columns);
}

/// The info of a triangle that is to be inverted.
template <class T>
int first_zero_on_diagonal(Matrix<T> a) {
  for (Index k = 0; k < a.rows; ++k) {
    if (a(k, k) == T{}) {
      return static_cast<int>(k + 1);
    }
  }
  return 0;
}

}  // namespace weft::math::solver
