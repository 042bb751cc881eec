#include "math/dense/elementwise.hpp"

#include <array>

#include "math/dense/sharing.hpp"

namespace weft::math::dense {
namespace {

/// A transposed input is read in strips of so many columns, whose cache lines outlast their use.
constexpr Index strip = 64;

/// Adds some of a column of factor op(a) to `sums`.
template <class T>
void add_run(Op op, T factor, Matrix<const T> a, Range rows, Index column, T* sums) {
  if (factor == T(0)) {
    return;
  }
  if (op == Op::none) {
    for (Index i = 0; i < rows.count; ++i) {
      sums[i] += factor * a(rows.first + i, column);
    }
  } else {
    for (Index i = 0; i < rows.count; ++i) {
      sums[i] += factor * conjugate_if(op == Op::adjoint, a(column, rows.first + i));
    }
  }
}

}  // namespace

template <class T>
void add_matrices(Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a, Given<T> beta, MatrixIn<T> b,
                  Matrix<T> c) {
  const Index width = op_a == Op::none && op_b == Op::none ? 1 : strip;
  const auto add_tile = [&](Range rows, Range columns) {
    for (Index column = columns.first; column < columns.end(); ++column) {
      std::array<T, strip> sums{};
      add_run(op_a, alpha, a, rows, column, sums.data());
      add_run(op_b, beta, b, rows, column, sums.data());
      std::copy_n(sums.data(), rows.count, &c(rows.first, column));
    }
  };
  const Time time = time_of_pass<T>(3.0 * c.rows * c.columns);
  share_blocks(c.rows, c.columns, time, [&](Range rows, Range columns) {
    for (Index j = columns.first; j < columns.end(); j += width) {
      for (Index i = rows.first; i < rows.end(); i += strip) {
        add_tile({i, std::min(strip, rows.end() - i)}, {j, std::min(width, columns.end() - j)});
      }
    }
  });
}

template <class T>
void multiply_by_diagonal(Side side, MatrixIn<T> a, VectorIn<T> x, Matrix<T> c) {
  const Time time = time_of_pass<T>(2.0 * c.rows * c.columns);
  share_blocks(c.rows, c.columns, time, [&](Range rows, Range columns) {
    for (Index j = columns.first; j < columns.end(); ++j) {
      for (Index i = rows.first; i < rows.end(); ++i) {
        c(i, j) = a(i, j) * (side == Side::left ? x[i] : x[j]);
      }
    }
  });
}

#define WEFT_INSTANTIATE(T)                           \
  template decltype(add_matrices<T>) add_matrices<T>; \
  template decltype(multiply_by_diagonal<T>) multiply_by_diagonal<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::dense
