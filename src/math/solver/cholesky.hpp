#pragma once

#include "math/solver/types.hpp"

/// Positive definite matrices. Only the triangle `fill` is read or written.
namespace weft::math::solver {

/// a = l l' or u' u. Returns the order of the first leading minor that is not positive definite or
/// not finite, at which it stops.
template <class T>
int cholesky(Fill fill, Matrix<T> a);

template <class T>
void cholesky_solve(Fill fill, MatrixIn<T> factor, Matrix<T> b);

/// Turns the factor into the inverse of its matrix. Returns the first zero on its diagonal.
template <class T>
int cholesky_invert(Fill fill, Matrix<T> factor);

}  // namespace weft::math::solver
