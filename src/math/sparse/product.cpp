#include "math/sparse/product.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "math/sparse/convert.hpp"
#include "math/sparse/elements.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::math::sparse {
namespace {

/// Sums of this many bytes stay in registers while a row's entries go by.
constexpr std::size_t panel_bytes = 128;
/// As many as a cache has ways, for columns that are a power of two apart.
constexpr std::int64_t columns_at_once = 8;

template <class T>
struct Product {
  T alpha;
  Pattern a;
  const T* a_values;
  const T* b;
  std::int64_t b_stride;
  T beta;
  DenseMatrix c;
};

/// A is compressed by rows. The operands are copied, since no store can then change them.
template <class T, class Index>
void gather_vector(const Product<T>& product, const Index* columns, Range rows) {
  const auto [alpha, a, values, x, x_stride, beta, y] = product;
  for (std::int64_t row = rows.first; row < rows.end; ++row) {
    const auto [first, end] = entries_of(a, row);
    T sum{};
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::int64_t entry = first; entry < end; ++entry) {
      sum += times(values[entry], x[checked(a, columns[entry], a.minors)]);
    }
    blend(y.template at<T>(row, 0), times(alpha, sum), beta);
  }
}

/// Makes a row of C from `column` on, in panels that narrow towards its end.
template <std::size_t Width, class T>
void gather_row(const Product<T>& product, std::int64_t row, Range entries, std::int64_t column) {
  const Pattern& a = product.a;
  for (; column + std::int64_t{Width} <= product.c.columns; column += Width) {
    std::array<T, Width> sums{};
    for (std::int64_t entry = entries.first; entry < entries.end; ++entry) {
      const T value = product.a_values[entry];
      const T* const b = product.b + checked(a, a.minor[entry], a.minors) * product.b_stride;
      for (std::size_t i = 0; i < Width; ++i) {
        sums[i] += times(value, b[column + i]);
      }
    }
    const std::array<T, Width> totals = sums;
#pragma clang loop unroll(disable)
    for (std::size_t i = 0; i < Width; ++i) {
      blend(product.c.template at<T>(row, column + i), times(product.alpha, totals[i]),
            product.beta);
    }
  }
  if constexpr (Width > 1) {
    gather_row<Width / 2>(product, row, entries, column);
  }
}

template <class T>
void gather(const Product<T>& product) {
  const Pattern& a = product.a;
  parallel_for_majors(a, time_of_product(a, product.c.columns), [&](Range rows) {
    if (product.c.columns == 1) {
      a.minor.visit([&](const auto* columns) { gather_vector(product, columns, rows); });
      return;
    }
    for (std::int64_t row = rows.first; row < rows.end; ++row) {
      gather_row<panel_bytes / sizeof(T)>(product, row, entries_of(a, row), 0);
    }
  });
}

/// A is compressed by columns.
template <class T, class Index>
void scatter_columns(const Product<T>& product, const Index* rows) {
  const auto [alpha, a, values, x, x_stride, beta, y] = product;
  for (std::int64_t column = 0; column < a.majors; ++column) {
    const auto [first, end] = entries_of(a, column);
    const T factor = times(alpha, x[column]);
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::int64_t entry = first; entry < end; ++entry) {
      y.template at<T>(checked(a, rows[entry], a.minors), 0) += times(values[entry], factor);
    }
  }
}

/// For entries in any order, and one column.
template <class T>
void scatter(const Product<T>& product) {
  const DenseMatrix y = product.c;
  const T alpha = product.alpha;
  const T beta = product.beta;
  for (std::int64_t row = 0; row < y.rows; ++row) {
    blend(y.at<T>(row, 0), T{}, beta);
  }
  if (product.a.is_compressed()) {
    product.a.minor.visit([&](const auto* rows) { scatter_columns(product, rows); });
    return;
  }
  for_each_entry(product.a, [&](std::int64_t row, std::int64_t column, std::int64_t entry) {
    y.at<T>(row, 0) += times(product.a_values[entry], times(alpha, product.b[column]));
  });
}

bool is_compressed_by_rows(const Pattern& pattern) {
  return pattern.is_compressed() && pattern.lies_by_rows();
}

template <class T>
void multiply_in(T alpha, const SparseMatrix& a, const DenseMatrix& b, T beta,
                 const DenseMatrix& c) {
  const Plain values(a, c.type);
  // What lies by columns is taken a few at a time, or every element would miss the cache.
  const bool lies_by_rows = b.column_stride == 1 && c.column_stride == 1;
  const std::int64_t width = lies_by_rows ? c.columns : columns_at_once;
  for (std::int64_t first = 0; first < c.columns; first += width) {
    const std::int64_t count = std::min(width, c.columns - first);
    const Plain rows(b.columns_from(first, count), c.type);
    const Product<T> product{alpha,
                             a,
                             values.row<T>(),
                             rows.row<T>(),
                             rows.view().row_stride,
                             beta,
                             c.columns_from(first, count)};
    if (is_compressed_by_rows(a)) {
      gather(product);
    } else {
      scatter(product);
    }
  }
}

/// Several partial sums, so that the additions need not wait for each other.
template <class T>
T dot(const T* a, const T* b, std::int64_t count) {
  constexpr std::int64_t lanes = 32 / sizeof(T);
  std::array<T, lanes> sums{};
  std::int64_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      sums[lane] += times(a[i + lane], b[i + lane]);
    }
  }
  T sum = std::accumulate(sums.begin(), sums.end(), T{});
  for (; i < count; ++i) {
    sum += times(a[i], b[i]);
  }
  return sum;
}

/// Lets `update` change the matrix as if it had that type.
void update_as(Type type, const DenseMatrix& matrix,
               const std::function<void(const DenseMatrix&)>& update) {
  if (matrix.type == type) {
    update(matrix);
    return;
  }
  const Plain wide(matrix, type);
  update(wide.view());
  copy(wide.view(), matrix);
}

}  // namespace

Time time_of_product(const Pattern& pattern, std::int64_t width) {
  return time_of(pattern) * (0.75 + static_cast<double>(width) / 4);
}

void multiply(Type compute, Number alpha, const SparseMatrix& a, const DenseMatrix& b, Number beta,
              const DenseMatrix& c) {
  if (c.is_empty()) {
    return;
  }
  // Several columns repay the sorting, after which threads can share the rows.
  std::optional<OwnedCsr> sorted;
  if (c.columns > 1 && !is_compressed_by_rows(a)) {
    sorted.emplace(a);
  }
  const SparseMatrix& left = sorted ? sorted->view() : a;
  update_as(compute, c, [&](const DenseMatrix& result) {
    if (compute == Type::i32) {  // Unsigned, so that sums wrap round.
      multiply_in<std::uint32_t>(convert<std::int32_t>(alpha), left, b, convert<std::int32_t>(beta),
                                 result);
      return;
    }
    with_field(compute, [&]<class T>(T) {
      multiply_in(convert<T>(alpha), left, b, convert<T>(beta), result);
    });
  });
}

void multiply_sampled(Type compute, Number alpha, const DenseMatrix& a, const DenseMatrix& b,
                      Number beta, const SparseMatrix& c) {
  const Plain rows(a, compute);
  const Plain columns(b.transposed(), compute);
  update_as(compute, {c.values, c.type, c.entries}, [&](const DenseMatrix& values) {
    with_field(compute, [&]<class T>(T) {
      parallel_for_majors(c, time_of_product(c, a.columns), [&](Range run) {
        for (std::int64_t row = run.first; row < run.end; ++row) {
          const auto [first, end] = entries_of(c, row);
          for (std::int64_t entry = first; entry < end; ++entry) {
            const std::int64_t column = checked(c, c.minor[entry], c.minors);
            const T sum = dot(rows.row<T>(row), columns.row<T>(column), a.columns);
            blend(values.at<T>(entry, 0), times(convert<T>(alpha), sum), convert<T>(beta));
          }
        }
      });
    });
  });
}

}  // namespace weft::math::sparse
