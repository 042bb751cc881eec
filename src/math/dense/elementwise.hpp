#pragma once

#include "math/dense/views.hpp"

/// Routines that make each element of a matrix from the matching ones of others.
namespace weft::math::dense {

/// c = alpha op_a(a) + beta op_b(b). An input that is not transposed may be c itself, and one whose
/// factor is 0 is not read.
template <class T>
void add_matrices(Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a, Given<T> beta, MatrixIn<T> b,
                  Matrix<T> c);

/// c = diag(x) a, or a diag(x) on the right.
template <class T>
void multiply_by_diagonal(Side side, MatrixIn<T> a, VectorIn<T> x, Matrix<T> c);

}  // namespace weft::math::dense
