#include "math/solver/lu.hpp"

#include "math/dense/level3.hpp"
#include "math/solver/lapack.hpp"

namespace weft::math::solver {
namespace {

using dense::Diagonal;

/// A panel this narrow has too little in its products to be worth halving.
constexpr Index narrow_panel = 16;

enum class Order : std::int8_t { forward = 1, backward = -1 };

/// Makes the exchanges from `first` up to `last`.
template <class T>
void exchange_rows(Matrix<T> a, const int* pivots, Index first, Index last, Order order) {
  if (pivots == nullptr) {
    return;
  }
  // Each exchange is likely to fetch a line of the cache.
  const Time time = time_of_bytes(64.0 * static_cast<double>(a.columns * (last - first)));
  parallel_for(a.columns, time, [&](Index column, Index count) {
    WEFT_LAPACK(T, laswp, count, &a(0, column), a.stride, first + 1, last, pivots,
                static_cast<int>(order));
  });
}

template <class T>
int eliminate_in_order(Matrix<T> a) {
  int info = 0;
  for (Index k = 0; k < std::min(a.rows, a.columns); ++k) {
    if (const T pivot = a(k, k); pivot != T{}) {
      for (Index i = k + 1; i < a.rows; ++i) {
        a(i, k) /= pivot;
      }
    } else if (info == 0) {
      info = static_cast<int>(k + 1);
    }
    for (Index j = k + 1; j < a.columns; ++j) {
      const T factor = a(k, j);
      for (Index i = k + 1; i < a.rows; ++i) {
        a(i, j) -= a(i, k) * factor;
      }
    }
  }
  return info;
}

}  // namespace

/// Halving leaves nearly all of the work to large products, which the pool shares.
template <class T>
int lu(Matrix<T> a, int* pivots) {
  const Index steps = std::min(a.rows, a.columns);
  if (steps == 0) {
    return 0;
  }
  if (steps <= narrow_panel) {
    return pivots != nullptr ? WEFT_LAPACK(T, getrf, a.rows, a.columns, a.data, a.stride, pivots)
                             : eliminate_in_order(a);
  }
  const Index head = (steps / 2 + narrow_panel - 1) / narrow_panel * narrow_panel;
  const Matrix<T> left = a.block(0, 0, a.rows, head);
  const Matrix<T> right = a.block(0, head, a.rows, a.columns - head);
  const Matrix<T> top = right.block(0, 0, head, right.columns);
  const Matrix<T> rest = right.block(head, 0, a.rows - head, right.columns);

  const int head_info = lu(left, pivots);
  exchange_rows(right, pivots, 0, head, Order::forward);
  dense::trsm<T>(Side::left, Fill::lower, Op::none, Diagonal::unit, 1, a.block(0, 0, head, head),
                 top);
  dense::gemm<T>(Op::none, Op::none, -1, a.block(head, 0, rest.rows, head), top, 1, rest);

  const int rest_info = lu(rest, pivots != nullptr ? pivots + head : nullptr);
  for (Index row = head; pivots != nullptr && row < steps; ++row) {
    pivots[row] += static_cast<int>(head);
  }
  exchange_rows(left, pivots, head, steps, Order::forward);
  return head_info != 0 || rest_info == 0 ? head_info : static_cast<int>(head + rest_info);
}

template <class T>
void lu_solve(Op op, MatrixIn<T> factors, const int* pivots, Matrix<T> b) {
  if (b.rows == 0) {
    return;
  }
  if (op == Op::none) {
    exchange_rows(b, pivots, 0, b.rows, Order::forward);
    dense::trsm<T>(Side::left, Fill::lower, op, Diagonal::unit, 1, factors, b);
    dense::trsm<T>(Side::left, Fill::upper, op, Diagonal::stored, 1, factors, b);
  } else {
    dense::trsm<T>(Side::left, Fill::upper, op, Diagonal::stored, 1, factors, b);
    dense::trsm<T>(Side::left, Fill::lower, op, Diagonal::unit, 1, factors, b);
    exchange_rows(b, pivots, 0, b.rows, Order::backward);
  }
}

#define WEFT_INSTANTIATE(T)         \
  template int lu(Matrix<T>, int*); \
  template void lu_solve(Op, MatrixIn<T>, const int*, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
