#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "math/sparse/array.hpp"
#include "math/sparse/matrix.hpp"
#include "math/sparse/schedule.hpp"

namespace weft::math::sparse {

/// Which part of a square matrix, as it is stored, a solve uses.
struct Part {
  bool is_upper = false;
  bool has_unit_diagonal = false;

  bool operator==(const Part&) const = default;
};

/// A copy of a triangle, packed in the order in which it is solved. Entries at one place add up,
/// and a diagonal entry that is missing is zero. Any number of solves may use it at once.
class Triangle {
 public:
  Triangle(const SparseMatrix& matrix, Part part);

  /// These are laid out as the matrix's were.
  void set_values(const void* values);
  /// One for each row.
  void set_diagonal(const void* values);

  /// Solves A C = alpha B. The two may be in the same place.
  void solve(Number alpha, const DenseMatrix& b, const DenseMatrix& c) const;

 private:
  struct Step {
    Row row;
    std::uint32_t entries;
  };

  struct DiagonalEntry {
    Row row;
    std::int64_t source;
  };

  template <class T>
  struct Values {
    Array<T> entries;
    Array<T> pivots;  ///< One for each step, unless the diagonal is unit.
  };

  template <class T>
  void set_pivots(Values<T>& values, const T* diagonal) const;
  template <bool IsUnit, class T>
  void solve_tile(const Values<T>& values, const Tile& tile, T alpha, const T* x, T* y) const;
  void solve_vector(Number alpha, const DenseMatrix& x, const DenseMatrix& y) const;

  bool is_conjugated_;
  bool has_unit_diagonal_;
  unsigned threads_ = 1;
  std::vector<Tile> tiles_;
  Array<Step> steps_;
  Array<Row> columns_;
  Array<std::int64_t> sources_;
  Array<DiagonalEntry> diagonal_;
  std::variant<Values<float>, Values<double>, Values<std::complex<float>>,
               Values<std::complex<double>>>
      values_;
};

}  // namespace weft::math::sparse
