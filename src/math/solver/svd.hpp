#pragma once

#include "math/solver/types.hpp"

namespace weft::math::solver {

/// Beyond this shorter side, the size of LAPACK's workspace for vectors overflows its 32 bits.
inline constexpr Index largest_svd_with_vectors = 20000;

/// a = u diag(values) v', with the values falling. It spoils `a`.
///
/// `left` takes as many columns of u as it has room for: none, the shorter side of `a`, or all.
/// `right` likewise takes rows of v', or with Op::none columns of v. One of them may lie over `a`.
/// Returns false if it did not converge. If `a` is not finite, the results are then NaN.
template <class T>
bool svd(Matrix<T> a, Real<T>* values, Matrix<T> left, Op op_right, Matrix<T> right);

}  // namespace weft::math::solver
