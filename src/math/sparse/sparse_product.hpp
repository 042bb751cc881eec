#pragma once

#include <cstdint>

#include "math/sparse/array.hpp"
#include "math/sparse/matrix.hpp"

namespace weft::math::sparse {

/// The product of two CSR matrices of one type, kept until the application has made room for it.
/// Its rows are sorted, and it has an entry even where terms cancel.
class SparseProduct {
 public:
  SparseProduct(const SparseMatrix& a, const SparseMatrix& b);

  [[nodiscard]] std::int64_t rows() const { return std::ssize(starts_) - 1; }
  [[nodiscard]] std::int64_t entries() const { return starts_.back(); }
  [[nodiscard]] Type type() const { return type_; }

  /// C = alpha A B + beta C. Unless beta is zero, C already has the product's pattern.
  void write(Number alpha, Number beta, const SparseMatrix& c) const;

 private:
  Type type_;
  Array<std::int64_t> starts_;
  Array<std::int64_t> columns_;
  Array<std::byte> values_;
};

}  // namespace weft::math::sparse
