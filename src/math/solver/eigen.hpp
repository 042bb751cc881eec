#pragma once

#include "math/solver/types.hpp"

namespace weft::math::solver {

/// Beyond this order, the size of LAPACK's workspace for vectors overflows its 32 bits.
inline constexpr Index largest_eigenproblem_with_vectors = 32000;

/// A Hermitian matrix, of which only the triangle `fill` is read. Its eigenvectors take its place
/// if they are wanted, and otherwise that triangle may be spoilt.
template <class T>
struct Eigenproblem {
  Matrix<T> a;
  Fill fill;
  bool wants_vectors;
  Real<T>* values;
};

/// The values come out rising. Returns a positive number if it did not converge. If the matrix is
/// not finite, that is its order, and the results are NaN.
template <class T>
int diagonalise(const Eigenproblem<T>& problem);

enum class Pencil : std::uint8_t { ax_is_wbx = 1, abx_is_wx, bax_is_wx };

/// The same with a positive definite `b`, which becomes its Cholesky factor. If there is none, it
/// returns the order plus that of the minor at fault.
template <class T>
int diagonalise(const Eigenproblem<T>& problem, Pencil pencil, Matrix<T> b);

/// Moves `count` values of a solved problem to the front, from `first` on, and their vectors too.
template <class T>
void keep_eigenpairs(const Eigenproblem<T>& problem, Index first, Index count);

}  // namespace weft::math::solver
