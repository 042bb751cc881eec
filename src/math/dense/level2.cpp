#include "math/dense/level2.hpp"

#include <vector>

#include "math/dense/level1.hpp"
#include "math/dense/openblas.hpp"
#include "math/dense/sharing.hpp"

namespace weft::math::dense {
namespace {

/// An input whose elements are adjacent, for which it is copied if need be.
template <class T>
class Adjacent {
 public:
  /// `spare` more can be read after them.
  explicit Adjacent(Vector<const T> x, Index spare = 0) : view_(x) {
    if (x.step != 1 || spare > 0) {
      copy_.resize(x.size + spare);
      copy(x, Vector<T>{copy_.data(), x.size});
      view_ = {copy_.data(), x.size};
    }
  }
  Adjacent(const Adjacent&) = delete;
  Adjacent& operator=(const Adjacent&) = delete;

  const Vector<const T>* operator->() const { return &view_; }
  T operator[](Index index) const { return view_.data[index]; }

 private:
  std::vector<T> copy_;
  Vector<const T> view_;
};

/// Lets `change` work on x with its elements adjacent.
template <class T, class Change>
void change_adjacent(Vector<T> x, const Change& change) {
  if (x.step == 1) {
    change(x);
    return;
  }
  std::vector<T> values(x.size);
  const Vector<T> adjacent{values.data(), x.size};
  copy(x, adjacent);
  change(adjacent);
  copy(adjacent, x);
}

/// Some elements of a column, and the row of the first.
template <class T>
struct Run {
  Vector<const T> values;
  Index row;
};

template <class T>
Run<T> whole_column(const Band<const T>& a, Index column) {
  return {a.column(column), a.first_row(column)};
}

/// These two are for half of a square matrix.
template <class T>
Run<T> off_diagonal(const Band<const T>& a, Index column) {
  const Vector<const T> values = a.column(column);
  const Index skipped = a.above == 0 ? 1 : 0;
  return {values.part(skipped, values.size - 1), a.first_row(column) + skipped};
}

template <class T>
T& on_diagonal(const Band<T>& a, Index column) {
  return a.column(column)[column - a.first_row(column)];
}

template <class T>
Range share_of_columns(const Band<T>& a, Index part, Index parts) {
  const bool is_triangle =
      (a.below == 0 || a.above == 0) && a.below + a.above + 1 >= a.columns && a.rows == a.columns;
  return is_triangle
             ? share_of_triangle(a.below == 0 ? Fill::upper : Fill::lower, a.columns, part, parts)
             : share_of(a.columns, part, parts);
}

template <class T, class Visit>
void share_columns(const Band<T>& a, const Visit& visit) {
  const Time time = time_of_pass<T>(a.elements());
  const Index parts = threads_for(time);
  parallel_for_each(parts, time, [&](Index part) {
    const Range columns = share_of_columns(a, part, parts);
    for (Index column = columns.first; column < columns.end(); ++column) {
      visit(column);
    }
  });
}

/// The part of a vector that one thread sums into.
template <class T>
struct Window {
  Index first = 0;
  std::vector<T> sums;

  Vector<T> beside(const Run<T>& run) { return {sums.data() + (run.row - first), run.values.size}; }
  T& operator[](Index row) { return sums[row - first]; }
};

/// y += alpha times all that `add_column` adds to the rows of each column.
template <class T, class Add>
void sum_columns(T alpha, const Band<const T>& a, Vector<T> y, const Add& add_column) {
  const Time time = time_of_pass<T>(a.elements());
  std::vector<Window<T>> windows(threads_for(time));
  parallel_for_each(std::ssize(windows), time, [&](Index part) {
    const Range columns = share_of_columns(a, part, std::ssize(windows));
    Window<T>& window = windows[part];
    window.first = a.first_row(columns.first);
    window.sums.resize(std::min(a.rows, columns.end() + a.below) - window.first);
    for (Index column = columns.first; column < columns.end(); ++column) {
      add_column(column, window);
    }
  });
  for (const Window<T>& window : windows) {
    const Index size = std::ssize(window.sums);
    axpy(alpha, {window.sums.data(), size}, y.part(window.first, size));
  }
}

/// y += alpha op(a) x for the runs that `run_of` takes from the columns.
template <class T>
void add_product(Op op, T alpha, const Band<const T>& a, Vector<const T> strided_x, Vector<T> y,
                 Run<T> (*run_of)(const Band<const T>&, Index)) {
  const Adjacent<T> x(strided_x);
  if (op == Op::none) {
    sum_columns(alpha, a, y, [&](Index column, Window<T>& window) {
      const Run<T> run = run_of(a, column);
      axpy(x[column], run.values, window.beside(run));
    });
  } else {
    share_columns(a, [&](Index column) {
      const Run<T> run = run_of(a, column);
      y[column] += alpha * dot(op == Op::adjoint, run.values, x->part(run.row, run.values.size));
    });
  }
}

}  // namespace

template <class T>
void gemv(Op op, Given<T> alpha, MatrixIn<T> a, VectorIn<T> x, Given<T> beta, Vector<T> y) {
  scale_output(beta, y);
  if (alpha == T(0) || x.size == 0) {
    return;
  }
  // These kernels of OpenBLAS 0.3.21 read a step past the end of x.
  const Adjacent<T> input(x, Complex<T> && op == Op::none ? 1 : 0);
  const T one = 1;
  change_adjacent(y, [&](Vector<T> output) {
    share_range(y.size, time_of_pass<T>(1.0 * a.rows * a.columns), [&](Range range) {
      const Matrix<const T> part = op == Op::none ? a.block(range.first, 0, range.count, a.columns)
                                                  : a.block(0, range.first, a.rows, range.count);
      WEFT_CBLAS(T, gemv)(CblasColMajor, to_cblas(op), part.rows, part.columns, factor(alpha),
                          part.data, part.stride, input->data, 1, factor(one), &output[range.first],
                          1);
    });
  });
}

template <class T>
void band_product(Op op, Given<T> alpha, Band<const T> a, VectorIn<T> x, Given<T> beta,
                  Vector<T> y) {
  scale_output(beta, y);
  if (alpha != T(0)) {
    add_product(op, alpha, a, x, y, whole_column<T>);
  }
}

template <class T>
void symmetric_product(Symmetry symmetry, Given<T> alpha, Band<const T> a, VectorIn<T> x,
                       Given<T> beta, Vector<T> y) {
  scale_output(beta, y);
  if (alpha == T(0)) {
    return;
  }
  const bool is_hermitian = symmetry == Symmetry::hermitian;
  const Adjacent<T> input(x);
  sum_columns(alpha, a, y, [&](Index column, Window<T>& window) {
    const Run<T> run = off_diagonal(a, column);
    const T diagonal = on_diagonal(a, column);
    axpy(input[column], run.values, window.beside(run));
    window[column] += dot(is_hermitian, run.values, input->part(run.row, run.values.size)) +
                      (is_hermitian ? std::real(diagonal) : diagonal) * input[column];
  });
}

template <class T>
void triangular_product(Op op, Diagonal diagonal, Band<const T> a, Vector<T> x) {
  std::vector<T> values(x.size);
  const Vector<T> input{values.data(), x.size};
  copy(x, input);
  if (diagonal == Diagonal::unit) {
    add_product<T>(op, 1, a, input, x, off_diagonal<T>);
  } else {
    band_product(op, 1, a, input, 0, x);
  }
}

template <class T>
void triangular_solve(Op op, Diagonal diagonal, Band<const T> a, Vector<T> x) {
  const bool conjugates = op == Op::adjoint;
  const bool runs_forward = (a.above == 0) == (op == Op::none);
  change_adjacent(x, [&](Vector<T> solution) {
    for (Index step = 0; step < a.columns; ++step) {
      const Index column = runs_forward ? step : a.columns - 1 - step;
      const Run<T> run = off_diagonal(a, column);
      const Vector<T> others = solution.part(run.row, run.values.size);
      if (op != Op::none) {
        solution[column] -= dot(conjugates, run.values, others);
      }
      if (diagonal == Diagonal::stored) {
        solution[column] /= conjugate_if(conjugates, on_diagonal(a, column));
      }
      if (op == Op::none) {
        axpy(-solution[column], run.values, others);
      }
    }
  });
}

template <class T>
void add_outer_product(bool conjugates_y, Given<T> alpha, VectorIn<T> x, VectorIn<T> y, Band<T> a) {
  if (alpha == T(0)) {
    return;
  }
  const Adjacent<T> input(x);
  share_columns(a, [&](Index column) {
    const Vector<T> values = a.column(column);
    axpy(alpha * conjugate_if(conjugates_y, y[column]),
         input->part(a.first_row(column), values.size), values);
  });
}

template <class T>
void symmetric_update(Symmetry symmetry, Given<T> alpha, VectorIn<T> x, const Vector<const T>* y,
                      Band<T> a) {
  const bool is_hermitian = symmetry == Symmetry::hermitian;
  add_outer_product(is_hermitian, alpha, x, y != nullptr ? *y : x, a);
  if (y != nullptr) {
    add_outer_product(is_hermitian, conjugate_if(is_hermitian, alpha), *y, x, a);
  }
  for (Index column = 0; is_hermitian && alpha != T(0) && column < a.columns; ++column) {
    on_diagonal(a, column) = std::real(on_diagonal(a, column));
  }
}

#define WEFT_INSTANTIATE(T)                                       \
  template decltype(gemv<T>) gemv<T>;                             \
  template decltype(band_product<T>) band_product<T>;             \
  template decltype(symmetric_product<T>) symmetric_product<T>;   \
  template decltype(triangular_product<T>) triangular_product<T>; \
  template decltype(triangular_solve<T>) triangular_solve<T>;     \
  template decltype(add_outer_product<T>) add_outer_product<T>;   \
  template decltype(symmetric_update<T>) symmetric_update<T>;

WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::dense
