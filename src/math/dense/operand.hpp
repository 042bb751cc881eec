#pragma once

#include <cstddef>

#include "math/dense/views.hpp"
#include "math/short_floats.hpp"

/// Matrices whose type and order are known only at run time.
namespace weft::math::dense {

enum class Format : std::uint8_t { i8, i32, f16, bf16, f32, f64, c32, c64 };

/// Calls `visit` with a value of the format's type.
template <class Visit>
constexpr auto with_type(Format format, const Visit& visit) {
  switch (format) {
    case Format::i8:
      return visit(std::int8_t{});
    case Format::i32:
      return visit(std::int32_t{});
    case Format::f16:
      return visit(Half{});
    case Format::bf16:
      return visit(Bfloat{});
    case Format::f32:
      return visit(float{});
    case Format::f64:
      return visit(double{});
    case Format::c32:
      return visit(std::complex<float>{});
    default:
      return visit(std::complex<double>{});
  }
}

template <class T>
inline constexpr Format format_of = [] {
  auto format = Format::i8;
  while (!with_type(format, [](auto other) { return std::is_same_v<decltype(other), T>; })) {
    format = static_cast<Format>(static_cast<int>(format) + 1);
  }
  return format;
}();

inline Index bytes_of(Format format) {
  return with_type(format, [](auto value) -> Index { return sizeof value; });
}

struct Operand {
  void* data = nullptr;
  Format format = Format::f32;
  Index rows = 0;
  Index columns = 0;
  Index row_step = 1;  ///< In elements, from one row to the next.
  Index column_step = 0;
  bool is_conjugated = false;

  [[nodiscard]] Operand block(Index row, Index column, Index height, Index width) const {
    const Index offset = (row * row_step + column * column_step) * bytes_of(format);
    std::byte* const start = static_cast<std::byte*>(data) + offset;
    return {start, format, height, width, row_step, column_step, is_conjugated};
  }

  [[nodiscard]] Operand with(Op op) const {
    if (op == Op::none) {
      return *this;
    }
    return {
        data, format, columns, rows, column_step, row_step, is_conjugated != (op == Op::adjoint)};
  }
};

/// Convert between an operand and a matrix of the same shape, of one of the types of BLAS.
template <class T>
void load(const Operand& from, Matrix<T> to);

/// Integers are rounded to the nearest. Those of 8 bits saturate, and those of 32 wrap.
template <class T>
void store(Matrix<const T> from, const Operand& to);

}  // namespace weft::math::dense
