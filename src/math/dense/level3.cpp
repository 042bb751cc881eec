#include "math/dense/level3.hpp"

#include <array>
#include <vector>

#include "math/dense/level1.hpp"
#include "math/dense/level2.hpp"
#include "math/dense/openblas.hpp"
#include "math/dense/sharing.hpp"

namespace weft::math::dense {
namespace {

/// Up to this many multiplications, plain loops finish before OpenBLAS has packed the matrices.
constexpr double tiny_product = 64;

template <class T>
Index depth_of(Op op_a, Matrix<const T> a) {
  return op_a == Op::none ? a.columns : a.rows;
}

/// The part of `a` that gives those rows of op(a).
template <class T>
Matrix<T> rows_of(Op op, Matrix<T> a, Range rows) {
  return op == Op::none ? a.block(rows.first, 0, rows.count, a.columns)
                        : a.block(0, rows.first, a.rows, rows.count);
}

template <class T>
Matrix<T> columns_of(Op op, Matrix<T> a, Range columns) {
  return rows_of(op == Op::none ? Op::transpose : Op::none, a, columns);
}

template <class T>
Matrix<T> block_of(Matrix<T> a, Range rows, Range columns) {
  return a.block(rows.first, columns.first, rows.count, columns.count);
}

template <class T>
void scale_columns(T beta, Matrix<T> c) {
  share_range(c.columns, time_of_pass<T>(1.0 * c.rows * c.columns), [&](Range columns) {
    for (Index column = columns.first; column < columns.end(); ++column) {
      scale_output(beta, c.column(column));
    }
  });
}

template <class T>
void tiny_gemm(Op op_a, Op op_b, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
               Matrix<T> c) {
  const auto at = [](Op op, Matrix<const T> matrix, Index row, Index column) {
    return op == Op::none ? matrix(row, column)
                          : conjugate_if(op == Op::adjoint, matrix(column, row));
  };
  for (Index j = 0; j < c.columns; ++j) {
    for (Index i = 0; i < c.rows; ++i) {
      T sum = 0;
      for (Index k = 0; k < depth_of(op_a, a); ++k) {
        sum += at(op_a, a, i, k) * at(op_b, b, k, j);
      }
      c(i, j) = beta == T(0) ? alpha * sum : alpha * sum + beta * c(i, j);
    }
  }
}

template <class T>
void lone_gemm(Op op_a, Op op_b, T alpha, Matrix<const T> a, Matrix<const T> b, T beta,
               Matrix<T> c) {
  WEFT_CBLAS(T, gemm)(CblasColMajor, to_cblas(op_a), to_cblas(op_b), c.rows, c.columns,
                      depth_of(op_a, a), factor(alpha), a.data, a.stride, b.data, b.stride,
                      factor(beta), c.data, c.stride);
}

/// For a small result from long inputs. Each thread sums a share of the depth, so that the inputs
/// are read only once.
template <class T>
void deep_gemm(Op op_a, Op op_b, T alpha, Matrix<const T> a, Matrix<const T> b, T beta, Matrix<T> c,
               Time time) {
  const Index parts = threads_for(time);
  std::vector<T> sums((parts - 1) * c.rows * c.columns);
  const auto result_of = [&](Index part) -> Matrix<T> {
    return part == 0 ? c
                     : Matrix<T>{&sums[(part - 1) * c.rows * c.columns], c.rows, c.columns, c.rows};
  };
  parallel_for_each(parts, time, [&](Index part) {
    const Range depth = share_of(depth_of(op_a, a), part, parts);
    lone_gemm(op_a, op_b, alpha, columns_of(op_a, a, depth), rows_of(op_b, b, depth),
              part == 0 ? beta : T(1), result_of(part));
  });
  share_range(c.columns, time_of_pass<T>(std::ssize(sums)), [&](Range columns) {
    for (Index column = columns.first; column < columns.end(); ++column) {
      for (Index part = 1; part < parts; ++part) {
        axpy(1, result_of(part).column(column), c.column(column));
      }
    }
  });
}

/// A product whose result is a triangle: squares on the diagonal, and rectangles beside them.
template <class T>
struct TriangleProduct {
  Symmetry symmetry;
  Fill fill;
  Op op_a;
  Op op_b;
  T alpha;
  Matrix<const T> a;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;

  void multiply(Range rows, Range columns, T kept, Matrix<T> result) const {
    if (alpha == T(0) || depth_of(op_a, a) == 0) {  // Then a and b may be null.
      return scale_columns(kept, result);
    }
    gemm(op_a, op_b, alpha, rows_of(op_a, a, rows), columns_of(op_b, b, columns), kept, result);
  }

  /// The rectangle in those columns of the triangle that spans `all`.
  void beside(Range columns, Range all) const {
    const Range rows = fill == Fill::upper ? Range{all.first, columns.first - all.first}
                                           : Range{columns.end(), all.end() - columns.end()};
    multiply(rows, columns, beta, block_of(c, rows, columns));
  }

  /// Halves the triangle until it costs little to compute the whole of its square.
  void square(Range range) const {
    constexpr Index small = 32;
    if (range.count > small) {
      for (const Index half : {0, 1}) {
        const Range share = share_of(range.count, half, 2);
        square({range.first + share.first, share.count});
        beside({range.first + share.first, share.count}, range);
      }
      return;
    }
    std::array<T, small * small> values;
    const Matrix<T> product{values.data(), range.count, range.count, small};
    const Matrix<T> result = block_of(c, range, range);
    multiply(range, range, 0, product);
    for (Index j = 0; j < range.count; ++j) {
      if (symmetry == Symmetry::hermitian) {
        result(j, j) = std::real(result(j, j));
        product(j, j) = std::real(product(j, j));
      }
      const Index end = fill == Fill::upper ? j + 1 : range.count;
      for (Index i = fill == Fill::upper ? 0 : j; i < end; ++i) {
        result(i, j) = beta == T(0) ? product(i, j) : product(i, j) + beta * result(i, j);
      }
    }
  }

  template <class Square>
  void share(const Square& make_square) const {
    const Time time = time_of_product<T>(c.rows, c.rows, depth_of(op_a, a)) / 2;
    const Index parts = threads_for(time);
    parallel_for_each(parts, time, [&](Index part) {
      if (const Range columns = share_of_triangle(fill, c.rows, part, parts); columns.count > 0) {
        make_square(columns);
        beside(columns, {0, c.rows});
      }
    });
  }
};

/// A square matrix on the left treats each column of `b` alone, and on the right each row. `run`
/// gets the rows and columns of each thread's part.
template <class T, class Run>
void share_other_side(Side side, Matrix<T> b, const Run& run) {
  const bool is_left = side == Side::left;
  const Time time = time_of_product<T>(b.rows, b.columns, is_left ? b.rows : b.columns);
  share_range(is_left ? b.columns : b.rows, time, [&](Range range) {
    run(is_left ? Range{0, b.rows} : range, is_left ? range : Range{0, b.columns});
  });
}

template <class T, class Routine>
void apply_triangle(Routine* routine, Side side, Fill fill, Op op, Diagonal diagonal, T alpha,
                    Matrix<const T> a, Matrix<T> b) {
  if (alpha == T(0) || a.rows == 0) {
    return scale_columns(T(0), b);
  }
  share_other_side(side, b, [&](Range rows, Range columns) {
    routine(CblasColMajor, to_cblas(side), to_cblas(fill), to_cblas(op), to_cblas(diagonal),
            rows.count, columns.count, factor(alpha), a.data, a.stride,
            block_of(b, rows, columns).data, b.stride);
  });
}

}  // namespace

template <class T>
void gemm(Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a, MatrixIn<T> b, Given<T> beta,
          Matrix<T> c) {
  const Index depth = depth_of(op_a, a);
  if (c.rows == 0 || c.columns == 0) {
    return;
  }
  if (alpha == T(0) || depth == 0) {
    return scale_columns(beta, c);
  }
  if (1.0 * c.rows * c.columns * depth <= tiny_product) {
    return tiny_gemm(op_a, op_b, alpha, a, b, beta, c);
  }
  // With one column or row of results, packing the matrix would take longer than using it.
  const auto conjugates = [](Op op) { return Complex<T> && op == Op::adjoint; };
  if (c.columns == 1 && !conjugates(op_b)) {
    return gemv(op_a, alpha, a, op_b == Op::none ? b.column(0) : b.row(0), beta, c.column(0));
  }
  if (c.rows == 1 && !conjugates(op_a) && !conjugates(op_b)) {
    return gemv(op_b == Op::none ? Op::transpose : Op::none, alpha, b,
                op_a == Op::none ? a.row(0) : a.column(0), beta, c.row(0));
  }
  const Time time = time_of_product<T>(c.rows, c.columns, depth);
  if (const Index parts = threads_for(time);
      parts > 1 && depth >= 2 * parts * std::max({c.rows, c.columns, grain})) {
    return deep_gemm(op_a, op_b, alpha, a, b, beta, c, time);
  }
  share_blocks(c.rows, c.columns, time, [&](Range rows, Range columns) {
    lone_gemm(op_a, op_b, alpha, rows_of(op_a, a, rows), columns_of(op_b, b, columns), beta,
              block_of(c, rows, columns));
  });
}

template <class T>
void gemm_triangle(Symmetry symmetry, Fill fill, Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a,
                   MatrixIn<T> b, Given<T> beta, Matrix<T> c) {
  const TriangleProduct<T> product{symmetry, fill, op_a, op_b, alpha, a, b, beta, c};
  product.share([&](Range range) { product.square(range); });
}

template <class T>
void rank_k_update(Symmetry symmetry, Fill fill, Op op, Given<T> alpha, MatrixIn<T> a,
                   Given<T> beta, Matrix<T> c) {
  const Op mirror = Complex<T> && symmetry == Symmetry::hermitian ? Op::adjoint : Op::transpose;
  const Op op_a = op == Op::none ? Op::none : mirror;
  const Op op_b = op == Op::none ? mirror : Op::none;
  const TriangleProduct<T> product{symmetry, fill, op_a, op_b, alpha, a, a, beta, c};
  product.share([&](Range range) {
    const auto call = [&](auto* routine, auto scale, auto kept) {
      routine(CblasColMajor, to_cblas(fill), to_cblas(op_a), range.count, depth_of(op_a, a), scale,
              rows_of(op_a, a, range).data, a.stride, kept, block_of(c, range, range).data,
              c.stride);
    };
    // OpenBLAS's would take a beta of NaN for 0.
    if (alpha == T(0) || depth_of(op_a, a) == 0 || std::isnan(magnitude(beta))) {
      product.square(range);
    } else if (mirror == Op::adjoint) {
      call(form_for<Real<T>>(cblas_cherk, cblas_zherk), std::real(alpha), std::real(beta));
    } else {
      call(WEFT_CBLAS(T, syrk), factor(alpha), factor(beta));
    }
  });
}

template <class T>
void symm(Symmetry symmetry, Side side, Fill fill, Given<T> alpha, MatrixIn<T> a, MatrixIn<T> b,
          Given<T> beta, Matrix<T> c) {
  if (alpha == T(0) || a.rows == 0) {
    return scale_columns(beta, c);
  }
  auto* const routine = symmetry == Symmetry::symmetric
                            ? WEFT_CBLAS(T, symm)
                            : form_for<T>(cblas_ssymm, cblas_dsymm, cblas_chemm, cblas_zhemm);
  share_other_side(side, c, [&](Range rows, Range columns) {
    routine(CblasColMajor, to_cblas(side), to_cblas(fill), rows.count, columns.count, factor(alpha),
            a.data, a.stride, block_of(b, rows, columns).data, b.stride, factor(beta),
            block_of(c, rows, columns).data, c.stride);
  });
}

template <class T>
void trmm(Side side, Fill fill, Op op, Diagonal diagonal, Given<T> alpha, MatrixIn<T> a,
          Matrix<T> b) {
  apply_triangle(WEFT_CBLAS(T, trmm), side, fill, op, diagonal, alpha, a, b);
}

template <class T>
void trsm(Side side, Fill fill, Op op, Diagonal diagonal, Given<T> alpha, MatrixIn<T> a,
          Matrix<T> b) {
  apply_triangle(WEFT_CBLAS(T, trsm), side, fill, op, diagonal, alpha, a, b);
}

#define WEFT_INSTANTIATE(T)                             \
  template decltype(gemm<T>) gemm<T>;                   \
  template decltype(gemm_triangle<T>) gemm_triangle<T>; \
  template decltype(rank_k_update<T>) rank_k_update<T>; \
  template decltype(symm<T>) symm<T>;                   \
  template decltype(trmm<T>) trmm<T>;                   \
  template decltype(trsm<T>) trsm<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::dense
