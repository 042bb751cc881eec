#include "math/sparse/elements.hpp"

#include <algorithm>

#include "math/parallel.hpp"

namespace weft::math::sparse {
namespace {

/// Rows that are copied together, so that a change of order uses whole cache lines on both sides.
constexpr std::int64_t band_height = 32;

/// There is one of these for each pair of types, so it is kept small.
template <class To, class From>
void copy_run(const void* from, std::int64_t from_stride, void* to, std::int64_t to_stride,
              std::int64_t count, bool conjugates) {
#pragma clang loop vectorize(disable) unroll(disable)
  for (std::int64_t i = 0; i < count; ++i) {
    const From value = static_cast<const From*>(from)[i * from_stride];
    static_cast<To*>(to)[i * to_stride] = convert<To>(conjugates ? conjugate(value) : value);
  }
}

}  // namespace

Number load(Type type, const void* value) {
  return with_type(type,
                   [&]<class T>(T) { return convert<Number>(*static_cast<const T*>(value)); });
}

void copy(const DenseMatrix& from, const DenseMatrix& to) {
  if (from.is_empty()) {
    return;
  }
  if (from.rows < std::min(band_height, from.columns)) {
    copy(from.transposed(), to.transposed());
    return;
  }
  decltype(&copy_run<float, float>) run = nullptr;
  with_type(from.type, [&]<class From>(From) {
    with_type(to.type, [&]<class To>(To) { run = copy_run<To, From>; });
  });
  const std::int64_t from_size = size_of(from.type);
  const std::int64_t to_size = size_of(to.type);
  const auto copy_rows = [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t row = first; row < first + count; row += band_height) {
      for (std::int64_t column = 0; column < from.columns; ++column) {
        run(static_cast<const std::byte*>(from.values) +
                (row * from.row_stride + column * from.column_stride) * from_size,
            from.row_stride,
            static_cast<std::byte*>(to.values) +
                (row * to.row_stride + column * to.column_stride) * to_size,
            to.row_stride, std::min(band_height, first + count - row), from.is_conjugated);
      }
    }
  };
  parallel_for(from.rows, Time(static_cast<double>(from.rows) * from.columns), copy_rows);
}

Plain::Plain(const DenseMatrix& original, Type type, Copy when) : view_(original) {
  const bool has_plain_rows =
      (original.columns == 1 ? original.row_stride : original.column_stride) == 1;
  if (when == Copy::if_needed && original.type == type && has_plain_rows &&
      !original.is_conjugated && !original.is_empty()) {
    return;
  }
  storage_.resize(original.rows * original.columns * size_of(type));
  view_ = {storage_.data(), type, original.rows, original.columns, original.columns, 1};
  copy(original, view_);
}

Plain::Plain(const SparseMatrix& original, Type type)
    : Plain(DenseMatrix{.values = original.values,
                        .type = original.type,
                        .rows = original.entries,
                        .is_conjugated = original.is_conjugated},
            type) {}

}  // namespace weft::math::sparse
