#include "math/solver/cholesky.hpp"

#include <cmath>

#include "math/dense/level3.hpp"

namespace weft::math::solver {
namespace {

using dense::conjugate_if;
using dense::Diagonal;
using dense::Symmetry;

/// Up to this order, plain loops take less time than calling BLAS does.
constexpr Index small_order = 16;

/// An upper triangle, read by rows, is the lower one of the conjugate.
template <class T>
auto as_lower(Fill fill, Matrix<T> a) {
  const Index down = fill == Fill::lower ? 1 : a.stride;
  const Index across = fill == Fill::lower ? a.stride : 1;
  return [=](Index row, Index column) -> T& { return a.data[row * down + column * across]; };
}

template <class T>
int factorise_small(Fill fill, Matrix<T> a) {
  const auto l = as_lower(fill, a);
  for (Index j = 0; j < a.rows; ++j) {
    Real<T> square = std::real(l(j, j));
    for (Index k = 0; k < j; ++k) {
      square -= std::real(l(j, k) * conjugate_if(true, l(j, k)));
    }
    if (square <= 0 || !std::isfinite(square)) {
      l(j, j) = square;
      return static_cast<int>(j + 1);
    }
    const Real<T> pivot = std::sqrt(square);
    l(j, j) = pivot;
    for (Index i = j + 1; i < a.rows; ++i) {
      T rest = l(i, j);
      for (Index k = 0; k < j; ++k) {
        rest -= l(i, k) * conjugate_if(true, l(j, k));
      }
      l(i, j) = rest / pivot;
    }
  }
  return 0;
}

/// A triangle as two smaller ones and the rectangle between them. Halving again and again leaves
/// nearly all of the work to large products, which the pool shares.
template <class T>
struct Halves {
  Halves(Fill fill, Matrix<T> a) {
    const Index unit = a.rows > small_order ? small_order : 1;
    const Index head = (a.rows / 2 + unit - 1) / unit * unit;
    const Index tail = a.rows - head;
    const bool is_lower = fill == Fill::lower;
    first = a.block(0, 0, head, head);
    second = a.block(head, head, tail, tail);
    corner = is_lower ? a.block(head, 0, tail, head) : a.block(0, head, head, tail);
    side_of_first = is_lower ? Side::right : Side::left;
    side_of_second = is_lower ? Side::left : Side::right;
  }

  Matrix<T> first;
  Matrix<T> second;
  Matrix<T> corner;
  /// Where each triangle stands in a product with the corner.
  Side side_of_first;
  Side side_of_second;
};

template <class T>
void invert_triangle(Fill fill, Matrix<T> a) {
  if (a.rows == 1) {
    a(0, 0) = T{1} / a(0, 0);
    return;
  }
  const Halves half(fill, a);
  dense::trsm<T>(half.side_of_first, fill, Op::none, Diagonal::stored, -1, half.first, half.corner);
  dense::trsm<T>(half.side_of_second, fill, Op::none, Diagonal::stored, 1, half.second,
                 half.corner);
  invert_triangle(fill, half.first);
  invert_triangle(fill, half.second);
}

/// l' l or u u', in place.
template <class T>
void square_triangle(Fill fill, Matrix<T> a) {
  if (a.rows == 1) {
    a(0, 0) = std::norm(a(0, 0));
    return;
  }
  const Halves half(fill, a);
  square_triangle(fill, half.first);
  dense::rank_k_update<T>(Symmetry::hermitian, fill, fill == Fill::lower ? Op::adjoint : Op::none,
                          1, half.corner, 1, half.first);
  dense::trmm<T>(half.side_of_second, fill, Op::adjoint, Diagonal::stored, 1, half.second,
                 half.corner);
  square_triangle(fill, half.second);
}

}  // namespace

template <class T>
int cholesky(Fill fill, Matrix<T> a) {
  if (a.rows <= small_order) {
    return factorise_small(fill, a);
  }
  const Halves half(fill, a);
  if (const int info = cholesky(fill, half.first); info != 0) {
    return info;
  }
  dense::trsm<T>(half.side_of_first, fill, Op::adjoint, Diagonal::stored, 1, half.first,
                 half.corner);
  dense::rank_k_update<T>(Symmetry::hermitian, fill, fill == Fill::lower ? Op::none : Op::adjoint,
                          -1, half.corner, 1, half.second);
  const int info = cholesky(fill, half.second);
  return info != 0 ? static_cast<int>(half.first.rows + info) : 0;
}

template <class T>
void cholesky_solve(Fill fill, MatrixIn<T> factor, Matrix<T> b) {
  const bool is_lower = fill == Fill::lower;
  for (const Op op : {is_lower ? Op::none : Op::adjoint, is_lower ? Op::adjoint : Op::none}) {
    dense::trsm<T>(Side::left, fill, op, Diagonal::stored, 1, factor, b);
  }
}

template <class T>
int cholesky_invert(Fill fill, Matrix<T> factor) {
  const int info = first_zero_on_diagonal(factor);
  if (info == 0 && factor.rows > 0) {
    invert_triangle(fill, factor);
    square_triangle(fill, factor);
  }
  return info;
}

#define WEFT_INSTANTIATE(T)                                   \
  template int cholesky(Fill, Matrix<T>);                     \
  template void cholesky_solve(Fill, MatrixIn<T>, Matrix<T>); \
  template int cholesky_invert(Fill, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
