#pragma once

#include <cstdint>

#include "math/sparse/array.hpp"
#include "math/sparse/matrix.hpp"
#include "math/sparse/pattern.hpp"

/// Changes of format and of order. Values keep their type.
namespace weft::math::sparse {

/// A copy of any matrix, compressed by rows.
class OwnedCsr {
 public:
  explicit OwnedCsr(const SparseMatrix& original);
  OwnedCsr(const OwnedCsr&) = delete;
  OwnedCsr& operator=(const OwnedCsr&) = delete;

  [[nodiscard]] const SparseMatrix& view() const { return view_; }

 private:
  ByRows<std::int64_t> rows_;
  Array<std::byte> values_;
  SparseMatrix view_;
};

/// `to` is compressed the other way. If it has no values, only the pattern is written.
void recompress(const SparseMatrix& from, const SparseMatrix& to);

/// Between COO's sorted rows and CSR's offsets. The columns play no part.
void compress_rows(const Pattern& coo, Indices offsets);
void expand_rows(const Pattern& csr, Indices rows);

/// Sorts by major and then by minor index, in place, and moves `companions` along with the entries
/// unless it is null. Equal entries keep their order.
void sort_entries(const Pattern& pattern, std::int32_t* companions);

void to_dense(const SparseMatrix& from, const DenseMatrix& to);

/// How many elements are not zero. It also writes the offsets of `to`, if that has any.
std::int64_t count_entries(const DenseMatrix& from, const Pattern& to);
/// `to` must have just that many entries.
void from_dense(const DenseMatrix& from, const SparseMatrix& to);

/// Between a dense vector and a sparse one, whose pattern is `diagonal_of` its indices.
void gather(const DenseMatrix& from, const SparseMatrix& to);
void scatter(const SparseMatrix& from, const DenseMatrix& to);

}  // namespace weft::math::sparse
