#pragma once

#include "math/dense/views.hpp"

/// LU factors of square matrices, laid out as LAPACK's are. Pivots count from 1. Where they are
/// null no rows are exchanged, which LAPACK cannot do.
namespace weft::math::dense {

template <class T>
void factor_lu(Matrix<T> a, int* pivots);

/// The place of the first 0 on the diagonal, from 1, or 0 if the factors are regular.
template <class T>
int first_zero_pivot(Matrix<const T> lu);

/// b becomes the x of op(a) x = b.
template <class T>
void solve_lu(Op op, MatrixIn<T> lu, const int* pivots, Matrix<T> b);

template <class T>
void invert_lu(MatrixIn<T> lu, const int* pivots, Matrix<T> inverse);

}  // namespace weft::math::dense
