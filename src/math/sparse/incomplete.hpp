#pragma once

#include <cstdint>
#include <optional>

#include "math/sparse/matrix.hpp"

/// Factorisations that keep the pattern of a square CSR matrix, whose indices have 32 bits and
/// whose rows are sorted. Each returns the first row whose pivot is zero or missing, if any.
namespace weft::math::sparse {

/// A pivot that is no larger than the tolerance is replaced by the value.
struct Boost {
  double tolerance;
  Number value;
};

/// It looks only at the pattern.
std::optional<std::int64_t> find_missing_pivot(const Pattern& pattern);

/// Leaves L, without its unit diagonal, and U in the place of the values.
std::optional<std::int64_t> factorise_lu(const SparseMatrix& matrix, std::optional<Boost> boost);

/// Reads and replaces only the lower triangle. A pivot that is not positive counts as zero.
std::optional<std::int64_t> factorise_cholesky(const SparseMatrix& matrix);

}  // namespace weft::math::sparse
