#include "math/dense/lu.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "math/dense/level3.hpp"

namespace weft::math::dense {
namespace {

/// Panels no wider than this are quicker by plain loops than by products.
constexpr Index narrow_panel = 16;

template <class T>
void exchange_rows(Matrix<T> a, Index one, Index other) {
  for (Index column = 0; one != other && column < a.columns; ++column) {
    std::swap(a(one, column), a(other, column));
  }
}

/// Eliminates below the diagonal in the columns from `first` to `end`, and changes the others only
/// by exchanging rows.
template <class T>
void eliminate(Matrix<T> a, Index first, Index end, int* pivots) {
  for (Index k = first; k < end; ++k) {
    T* const column = &a(0, k);
    if (pivots != nullptr) {
      const Index row =
          std::ranges::max_element(column + k, column + a.rows, {}, magnitude<T>) - column;
      pivots[k] = static_cast<int>(row + 1);
      exchange_rows(a, k, row);
    }
    if (const T pivot = column[k]; pivot != T(0)) {
      std::for_each(column + k + 1, column + a.rows, [pivot](T& value) { value /= pivot; });
    }
    for (Index j = k + 1; j < end; ++j) {
      const T above = a(k, j);
      for (Index i = k + 1; i < a.rows; ++i) {
        a(i, j) -= column[i] * above;
      }
    }
  }
}

/// The same by halves, so that most of the work is in products.
template <class T>
void factor_columns(Matrix<T> a, Index first, Index end, int* pivots) {
  if (end - first <= narrow_panel) {
    return eliminate(a, first, end, pivots);
  }
  const Index left = (end - first) / 2;
  const Index middle = first + left;
  const Matrix<T> upper = a.block(first, middle, left, end - middle);
  factor_columns(a, first, middle, pivots);
  trsm(Side::left, Fill::lower, Op::none, Diagonal::unit, 1, a.block(first, first, left, left),
       upper);
  gemm(Op::none, Op::none, -1, a.block(middle, first, a.rows - middle, left), upper, 1,
       a.block(middle, middle, a.rows - middle, end - middle));
  factor_columns(a, middle, end, pivots);
}

template <class T>
void apply_pivots(const int* pivots, bool is_forward, Matrix<T> b) {
  for (Index step = 0; pivots != nullptr && step < b.rows; ++step) {
    const Index row = is_forward ? step : b.rows - 1 - step;
    if (pivots[row] < 1 || pivots[row] > b.rows) {
      fail(Cause::illegal_address, "pivot {} is {}, and the rows run from 1 to {}", row + 1,
           pivots[row], b.rows);
    }
    exchange_rows(b, row, pivots[row] - 1);
  }
}

}  // namespace

template <class T>
void factor_lu(Matrix<T> a, int* pivots) {
  factor_columns(a, 0, a.columns, pivots);
}

template <class T>
int first_zero_pivot(Matrix<const T> lu) {
  for (int k = 0; k < lu.rows; ++k) {
    if (lu(k, k) == T(0)) {
      return k + 1;
    }
  }
  return 0;
}

template <class T>
void solve_lu(Op op, MatrixIn<T> lu, const int* pivots, Matrix<T> b) {
  if (op == Op::none) {
    apply_pivots(pivots, true, b);
    trsm(Side::left, Fill::lower, op, Diagonal::unit, 1, lu, b);
    trsm(Side::left, Fill::upper, op, Diagonal::stored, 1, lu, b);
  } else {
    trsm(Side::left, Fill::upper, op, Diagonal::stored, 1, lu, b);
    trsm(Side::left, Fill::lower, op, Diagonal::unit, 1, lu, b);
    apply_pivots(pivots, false, b);
  }
}

template <class T>
void invert_lu(MatrixIn<T> lu, const int* pivots, Matrix<T> inverse) {
  for (Index column = 0; column < inverse.columns; ++column) {
    std::fill_n(&inverse(0, column), inverse.rows, T(0));
    inverse(column, column) = 1;
  }
  solve_lu(Op::none, lu, pivots, inverse);
}

#define WEFT_INSTANTIATE(T)                                   \
  template decltype(factor_lu<T>) factor_lu<T>;               \
  template decltype(first_zero_pivot<T>) first_zero_pivot<T>; \
  template decltype(solve_lu<T>) solve_lu<T>;                 \
  template decltype(invert_lu<T>) invert_lu<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::dense
