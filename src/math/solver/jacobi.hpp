#pragma once

#include "math/solver/eigen.hpp"

namespace weft::math::solver {

/// Above this order a SIMD register's worth of matrices outgrows the first cache, and LAPACK's
/// direct method is faster. That makes no sweeps and leaves no residual.
inline constexpr Index largest_jacobi_order = 32;

struct JacobiSettings {
  static constexpr int default_sweeps = 100;

  /// For the residual, as a fraction of the matrix's Frobenius norm. It counts as at least epsilon.
  double tolerance = 0;
  int max_sweeps = default_sweeps;
  bool sorts = true;
};

struct JacobiOutcome {
  int sweeps = 0;
  double residual = 0;  ///< The Frobenius norm of what is left off the diagonal.
};

/// Problems whose matrices follow one another, as do their values.
template <class T>
struct EigenBatch {
  Eigenproblem<T> first;
  Index count;
  int* infos;  ///< Each becomes 0, or the order plus 1 if it did not converge or is not finite.

  Eigenproblem<T> operator[](Index index) const {
    return {nth(first.a, index), first.fill, first.wants_vectors,
            first.values + index * first.a.rows};
  }

  [[nodiscard]] Time time() const {
    return time_of_products<T>(10.0 * static_cast<double>(count), first.a.rows, first.a.rows,
                               first.a.rows);
  }
};

/// Returns how the first problem went. No problem's results depend on the others.
template <class T>
JacobiOutcome diagonalise_each(const EigenBatch<T>& batch, const JacobiSettings& settings);

}  // namespace weft::math::solver
