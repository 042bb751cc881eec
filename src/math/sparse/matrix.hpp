#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>

#include "math/type.hpp"

/// Views of an application's matrices. They own nothing, and are copied into commands.
namespace weft::math::sparse {

/// It holds a value of any type exactly.
using Number = std::complex<double>;

Number load(Type type, const void* value);

/// An array of 32-bit or 64-bit integers.
struct Indices {
  void* start = nullptr;
  bool is_wide = false;

  [[nodiscard]] std::int64_t width() const { return is_wide ? 8 : 4; }

  [[nodiscard]] Indices from(std::int64_t place) const {
    return {static_cast<std::byte*>(start) + place * width(), is_wide};
  }

  std::int64_t operator[](std::int64_t place) const {
    return is_wide ? static_cast<const std::int64_t*>(start)[place]
                   : static_cast<const std::int32_t*>(start)[place];
  }

  void set(std::int64_t place, std::int64_t value) const {
    if (is_wide) {
      static_cast<std::int64_t*>(start)[place] = value;
    } else {
      static_cast<std::int32_t*>(start)[place] = static_cast<std::int32_t>(value);
    }
  }

  /// Calls `use` with a pointer of the right type, which is quicker in a long loop.
  template <class Use>
  void visit(Use use) const {
    if (is_wide) {
      use(static_cast<const std::int64_t*>(start));
    } else {
      use(static_cast<const std::int32_t*>(start));
    }
  }
};

enum class Format : std::uint8_t { csr, csc, coo };

/// Where a matrix has entries. The major dimension is the columns in CSC, and otherwise the rows.
/// What the arrays hold is never trusted, since the application may change it at any time.
struct Pattern {
  Format format = Format::csr;
  std::int64_t majors = 0;
  std::int64_t minors = 0;
  std::int64_t entries = 0;
  Indices major;  ///< Offsets, but in COO an index for each entry.
  Indices minor;
  int base = 0;
  bool is_transposed = false;  ///< The view is of the transpose of what is stored.

  [[nodiscard]] bool is_compressed() const { return format != Format::coo; }
  [[nodiscard]] bool lies_by_rows() const { return (format == Format::csc) == is_transposed; }
  [[nodiscard]] std::int64_t rows() const { return lies_by_rows() ? majors : minors; }
  [[nodiscard]] std::int64_t columns() const { return lies_by_rows() ? minors : majors; }
};

/// One array of indices, taken as the places of entries on a diagonal.
inline Pattern diagonal_of(std::int64_t size, std::int64_t entries, Indices indices, int base) {
  return {Format::coo, size, size, entries, indices, indices, base};
}

struct SparseMatrix : Pattern {
  void* values = nullptr;
  Type type = Type::f32;
  bool is_conjugated = false;

  [[nodiscard]] SparseMatrix transposed() const {
    SparseMatrix view = *this;
    view.is_transposed = !is_transposed;
    return view;
  }
};

/// A vector is a matrix of one column. Strides count elements.
struct DenseMatrix {
  void* values = nullptr;
  Type type = Type::f32;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::int64_t row_stride = 1;
  std::int64_t column_stride = 1;
  bool is_conjugated = false;

  [[nodiscard]] bool is_empty() const { return rows == 0 || columns == 0; }

  [[nodiscard]] DenseMatrix transposed() const {
    return {values, type, columns, rows, column_stride, row_stride, is_conjugated};
  }

  [[nodiscard]] DenseMatrix columns_from(std::int64_t index, std::int64_t count = 1) const {
    const std::int64_t offset = is_empty() ? 0 : index * column_stride * size_of(type);
    void* const first = static_cast<std::byte*>(values) + offset;
    return {first, type, rows, count, row_stride, column_stride, is_conjugated};
  }

  template <class T>
  [[nodiscard]] T& at(std::int64_t row, std::int64_t column) const {
    return static_cast<T*>(values)[row * row_stride + column * column_stride];
  }
};

}  // namespace weft::math::sparse
