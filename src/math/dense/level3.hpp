#pragma once

#include "math/dense/views.hpp"

/// Products of matrices, for the four types of BLAS, shared among the pool's threads. Inside a
/// parallel_for they stay on their thread. Nothing is read that a factor of 0 multiplies.
namespace weft::math::dense {

/// c = alpha op_a(a) op_b(b) + beta c
template <class T>
void gemm(Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a, MatrixIn<T> b, Given<T> beta,
          Matrix<T> c);

/// The same for one triangle of a square c. A Hermitian one is left with a real diagonal.
template <class T>
void gemm_triangle(Symmetry symmetry, Fill fill, Op op_a, Op op_b, Given<T> alpha, MatrixIn<T> a,
                   MatrixIn<T> b, Given<T> beta, Matrix<T> c);

/// One triangle of c = alpha op(a) op(a)' + beta c. This is syrk, or for Hermitian matrices herk,
/// whose factors are real. Any op but none means the one that suits the symmetry.
template <class T>
void rank_k_update(Symmetry symmetry, Fill fill, Op op, Given<T> alpha, MatrixIn<T> a,
                   Given<T> beta, Matrix<T> c);

/// c = alpha a b + beta c, or with b a on the right, where one triangle of a is stored.
template <class T>
void symm(Symmetry symmetry, Side side, Fill fill, Given<T> alpha, MatrixIn<T> a, MatrixIn<T> b,
          Given<T> beta, Matrix<T> c);

/// b = alpha op(a) b, or alpha b op(a) on the right, for a triangular a.
template <class T>
void trmm(Side side, Fill fill, Op op, Diagonal diagonal, Given<T> alpha, MatrixIn<T> a,
          Matrix<T> b);

/// The same with the inverse of op(a).
template <class T>
void trsm(Side side, Fill fill, Op op, Diagonal diagonal, Given<T> alpha, MatrixIn<T> a,
          Matrix<T> b);

}  // namespace weft::math::dense
