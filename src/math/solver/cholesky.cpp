#include "math/solver/cholesky.hpp"

#include "math/dense/level3.hpp"
#include "math/solver/lapack.hpp"

namespace weft::math::solver {
namespace {

using dense::conjugate_if;
using dense::Diagonal;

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

}  // namespace

/// Halving leaves nearly all of the work to large products, which the pool shares.
template <class T>
int cholesky(Fill fill, Matrix<T> a) {
  if (a.rows <= small_order) {
    return factorise_small(fill, a);
  }
  const Index head = (a.rows / 2 + small_order - 1) / small_order * small_order;
  const Index tail = a.rows - head;
  const Matrix<T> first = a.block(0, 0, head, head);
  const Matrix<T> second = a.block(head, head, tail, tail);
  if (const int info = cholesky(fill, first); info != 0) {
    return info;
  }
  const bool is_lower = fill == Fill::lower;
  const Matrix<T> corner = is_lower ? a.block(head, 0, tail, head) : a.block(0, head, head, tail);
  dense::trsm<T>(is_lower ? Side::right : Side::left, fill, Op::adjoint, Diagonal::stored, 1, first,
                 corner);
  dense::rank_k_update<T>(dense::Symmetry::hermitian, fill, is_lower ? Op::none : Op::adjoint, -1,
                          corner, 1, second);
  const int info = cholesky(fill, second);
  return info != 0 ? static_cast<int>(head + info) : 0;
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
  return WEFT_LAPACK(T, potri, letter_of(fill), factor.rows, factor.data, factor.stride);
}

#define WEFT_INSTANTIATE(T)                                   \
  template int cholesky(Fill, Matrix<T>);                     \
  template void cholesky_solve(Fill, MatrixIn<T>, Matrix<T>); \
  template int cholesky_invert(Fill, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
