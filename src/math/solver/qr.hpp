#pragma once

#include "math/solver/types.hpp"

/// q is kept as Householder reflectors: one below the diagonal of each column, with a factor in
/// tau.
namespace weft::math::solver {

/// a = q r
template <class T>
void qr(Matrix<T> a, T* tau);

/// Replaces `a` with the first columns of the product of the `count` reflectors in it.
template <class T>
void form_q(Matrix<T> a, Index count, const T* tau);

/// c = op(q) c, or c op(q) on the right. Any op but none means the adjoint.
template <class T>
void multiply_by_q(Side side, Op op, MatrixIn<T> reflectors, const T* tau, Matrix<T> c);

}  // namespace weft::math::solver
