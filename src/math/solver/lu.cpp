#include "math/solver/lu.hpp"

#include "math/dense/level1.hpp"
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

/// Multiplying is quicker, but the reciprocal of a pivot at either end of the range is of no use.
template <class T>
void divide(dense::Vector<T> x, T pivot) {
  if (const T reciprocal = T{1} / pivot; std::isnormal(dense::magnitude(reciprocal))) {
    dense::scale(reciprocal, x);
  } else {
    std::for_each_n(x.data, x.size, [pivot](T& value) { value /= pivot; });
  }
}

/// Column by column. OpenBLAS's getrf cannot do without pivots, turns NaN into 0, and overflows on
/// a subnormal pivot.
template <class T>
int eliminate(Matrix<T> a, int* pivots) {
  int info = 0;
  for (Index k = 0; k < std::min(a.rows, a.columns); ++k) {
    if (pivots != nullptr) {
      const Index row =
          k + dense::find_extreme<T>(dense::Extreme::largest, a.column(k).part(k, a.rows - k));
      pivots[k] = static_cast<int>(row + 1);
      dense::swap(a.row(k), a.row(row));
    }
    const auto below = [&](Index column) { return a.column(column).part(k + 1, a.rows - k - 1); };
    if (a(k, k) != T{}) {
      divide(below(k), a(k, k));
    } else if (info == 0) {
      info = static_cast<int>(k + 1);
    }
    for (Index j = k + 1; j < a.columns; ++j) {
      dense::axpy(-a(k, j), below(k), below(j));
    }
  }
  return info;
}

}  // namespace

/// Halving leaves nearly all of the work to large products, which the pool shares.
template <class T>
int lu(Matrix<T> a, int* pivots) {
  const Index steps = std::min(a.rows, a.columns);
  if (steps <= narrow_panel) {
    return eliminate(a, pivots);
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

template <class T>
int lu_invert(MatrixIn<T> factors, const int* pivots, Matrix<T> inverse) {
  for (Index column = 0; column < inverse.columns; ++column) {
    std::fill_n(&inverse(0, column), inverse.rows, T{});
    inverse(column, column) = 1;
  }
  lu_solve(Op::none, factors, pivots, inverse);
  return first_zero_on_diagonal(factors);
}

#define WEFT_INSTANTIATE(T)                                   \
  template int lu(Matrix<T>, int*);                           \
  template int lu_invert(MatrixIn<T>, const int*, Matrix<T>); \
  template void lu_solve(Op, MatrixIn<T>, const int*, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
