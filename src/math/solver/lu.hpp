#pragma once

#include "math/solver/types.hpp"

/// Row i is exchanged with row pivots[i] - 1, for each i in turn. With null pivots, none is.
namespace weft::math::solver {

/// p a = l u. Returns the first zero on the diagonal of u, and goes on past it.
template <class T>
int lu(Matrix<T> a, int* pivots);

/// Solves op(a) x = b in place. Each pivot must name a row.
template <class T>
void lu_solve(Op op, MatrixIn<T> factors, const int* pivots, Matrix<T> b);

/// Returns the same as `lu` did.
template <class T>
int lu_invert(MatrixIn<T> factors, const int* pivots, Matrix<T> inverse);

}  // namespace weft::math::solver
