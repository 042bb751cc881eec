#pragma once

#include <cstddef>

#include "math/dense/views.hpp"
#include "math/type.hpp"

/// Matrices whose type and order are known only at run time.
namespace weft::math::dense {

struct Operand {
  void* data = nullptr;
  Type type = Type::f32;
  Index rows = 0;
  Index columns = 0;
  Index row_step = 1;  ///< In elements, from one row to the next.
  Index column_step = 0;
  bool is_conjugated = false;

  [[nodiscard]] Operand block(Index row, Index column, Index height, Index width) const {
    const Index offset = (row * row_step + column * column_step) * size_of(type);
    std::byte* const start = static_cast<std::byte*>(data) + offset;
    return {start, type, height, width, row_step, column_step, is_conjugated};
  }

  [[nodiscard]] Operand with(Op op) const {
    if (op == Op::none) {
      return *this;
    }
    return {data, type, columns, rows, column_step, row_step, is_conjugated != (op == Op::adjoint)};
  }
};

/// Convert between an operand and a matrix of the same shape, of one of the types of BLAS.
template <class T>
void load(const Operand& from, Matrix<T> to);

/// Integers are rounded to the nearest. Those of 8 bits saturate, and those of 32 wrap.
template <class T>
void store(Matrix<const T> from, const Operand& to);

}  // namespace weft::math::dense
