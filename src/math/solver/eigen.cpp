#include "math/solver/eigen.hpp"

#include "math/dense/level3.hpp"
#include "math/solver/cholesky.hpp"
#include "math/solver/lapack.hpp"

namespace weft::math::solver {
namespace {

template <class T>
bool is_finite(Fill fill, Matrix<T> a) {
  for (Index j = 0; j < a.columns; ++j) {
    const bool rest_is_finite =
        fill == Fill::upper ? all_finite(&a(0, j), j) : all_finite(&a(j, j) + 1, a.rows - j - 1);
    if (!rest_is_finite || !std::isfinite(std::real(a(j, j)))) {
      return false;
    }
  }
  return true;
}

template <class T>
int divide_and_conquer(const Eigenproblem<T>& problem) {
  const Matrix<T> a = problem.a;
  const Index n = a.rows;
  const Workspace<int> integers(3 + 5 * n);
  const auto call = [&](auto... workspaces) {
    return WEFT_LAPACK_EITHER(T, syevd, heevd, problem.wants_vectors ? 'V' : 'N',
                              letter_of(problem.fill), n, a.data, a.stride, problem.values,
                              workspaces..., integers.data(), integers.size());
  };
  // The size that LAPACK asks for has no room for blocks when it transforms the vectors back.
  constexpr Index room_per_row = 64;
  constexpr Index room = 65 * room_per_row;
  const Index square = problem.wants_vectors ? n * n : 0;
  const Index for_blocks = room_per_row * n + room;
  if constexpr (math::Complex<T>) {
    const Workspace<T> work(2 * n + square + for_blocks);
    const Workspace<Real<T>> reals(1 + 5 * n + 2 * square);
    return call(work.data(), work.size(), reals.data(), reals.size());
  } else {
    const Workspace<T> work(1 + 6 * n + 2 * square + for_blocks);
    return call(work.data(), work.size());
  }
}

}  // namespace

template <class T>
int diagonalise(const Eigenproblem<T>& problem) {
  const Matrix<T> a = problem.a;
  if (is_finite(problem.fill, a)) {
    return divide_and_conquer(problem);
  }
  std::fill_n(problem.values, a.rows, not_a_number<Real<T>>);
  if (problem.wants_vectors) {
    fill_with_nan(a);
  }
  return static_cast<int>(a.rows);
}

template <class T>
int diagonalise(const Eigenproblem<T>& problem, Pencil pencil, Matrix<T> b) {
  const Matrix<T> a = problem.a;
  const Fill fill = problem.fill;
  if (const int minor = cholesky(fill, b); minor != 0) {
    return static_cast<int>(a.rows + minor);
  }
  WEFT_LAPACK_EITHER(T, sygst, hegst, static_cast<int>(pencil), letter_of(fill), a.rows, a.data,
                     a.stride, b.data, b.stride);
  const int info = diagonalise(problem);
  if (info == 0 && problem.wants_vectors) {
    const bool multiplies = pencil == Pencil::bax_is_wx;
    const Op op = multiplies == (fill == Fill::lower) ? Op::none : Op::adjoint;
    (multiplies ? dense::trmm<T> : dense::trsm<T>)(Side::left, fill, op, dense::Diagonal::stored, 1,
                                                   b, a);
  }
  return info;
}

template <class T>
void keep_eigenpairs(const Eigenproblem<T>& problem, Index first, Index count) {
  for (Index j = 0; first > 0 && j < count; ++j) {
    problem.values[j] = problem.values[first + j];
    if (problem.wants_vectors) {
      std::copy_n(&problem.a(0, first + j), problem.a.rows, &problem.a(0, j));
    }
  }
}

#define WEFT_INSTANTIATE(T)                                            \
  template int diagonalise(const Eigenproblem<T>&);                    \
  template int diagonalise(const Eigenproblem<T>&, Pencil, Matrix<T>); \
  template void keep_eigenpairs(const Eigenproblem<T>&, Index, Index);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
