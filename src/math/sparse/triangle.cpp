#include "math/sparse/triangle.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "math/sparse/elements.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::math::sparse {
namespace {

/// In steps. The processor cannot foresee chains that take turns, and this saves a quarter of the
/// time of a system that has outgrown the caches.
constexpr std::size_t prefetch_distance = 64;

/// A complex division is too slow for every solve, so such a pivot is kept as its reciprocal.
template <class T>
T pivot_from(T diagonal) {
  return Complex<T> ? T{1} / diagonal : diagonal;
}

template <class T>
T divide(T value, T pivot) {
  return Complex<T> ? times(value, pivot) : value / pivot;
}

void require_32_bits(std::int64_t count, const char* what) {
  if (count >= std::numeric_limits<Row>::max() - 2) {
    fail(Cause::unsupported, "a triangular solve takes fewer than 2^32 {}, and here there are {}",
         what, count);
  }
}

/// An upper triangle is a lower one that is numbered from its other end.
struct Numbering {
  Row operator()(std::int64_t index) const {
    return static_cast<Row>(is_backward ? size - 1 - index : index);
  }

  std::int64_t size;
  bool is_backward;
};

}  // namespace

Triangle::Triangle(const SparseMatrix& matrix, Part part)
    : is_conjugated_(matrix.is_conjugated), has_unit_diagonal_(part.has_unit_diagonal) {
  const std::int64_t size = matrix.rows();
  require_32_bits(size, "rows");
  check(matrix);

  const Numbering renumber{size, part.is_upper != matrix.is_transposed};
  diagonal_.reserve(has_unit_diagonal_ ? 0 : size);
  bool wants_diagonal = !has_unit_diagonal_;
  const ByRows<Row> lower(size, [&](auto visit) {
    const bool takes_diagonal = std::exchange(wants_diagonal, false);
    for_each_entry(matrix, [=, this](std::int64_t row, std::int64_t column, std::int64_t entry) {
      if (renumber(column) < renumber(row)) {
        visit(renumber(row), renumber(column), entry);
      } else if (column == row && takes_diagonal) {
        diagonal_.push_back({static_cast<Row>(row), entry});
      }
    });
  });

  Schedule schedule = make_schedule({lower.starts, lower.columns});
  threads_ = schedule.threads;
  tiles_ = std::move(schedule.tiles);
  steps_.resize(size);
  columns_.resize(lower.columns.size());
  sources_.resize(lower.columns.size());
  const auto pack = [&, renumber](const Tile& tile) {
    std::int64_t place = tile.first_need;
    for (Row step = tile.first; step < tile.end; ++step) {
      const Row row = schedule.order[step];
      const std::int64_t first = lower.starts[row];
      const std::int64_t count = lower.starts[row + 1] - first;
      require_32_bits(count, "entries in a row");
      steps_[step] = {renumber(row), static_cast<std::uint32_t>(count)};
#pragma clang loop vectorize(disable) unroll(disable)
      for (std::int64_t i = 0; i < count; ++i, ++place) {
        // If the columns are sorted, the sum then ends with the value that was solved last.
        const std::int64_t entry = first + (renumber.is_backward ? count - 1 - i : i);
        columns_[place] = renumber(lower.columns[entry]);
        sources_[place] = lower.sources[entry];
      }
    }
  };
  parallel_for(std::ssize(tiles_), time_of(matrix) * 4,
               [&](std::int64_t first, std::int64_t count) {
                 std::ranges::for_each(std::span(tiles_).subspan(first, count), pack);
               });
  with_field(matrix.type, [&]<class T>(T) { values_ = Values<T>{}; });
  set_values(matrix.values);
}

template <class T>
void Triangle::set_pivots(Values<T>& values, const T* diagonal) const {
  values.pivots.resize(has_unit_diagonal_ ? 0 : steps_.size());
  for (std::size_t step = 0; step < values.pivots.size(); ++step) {
    const T value = diagonal[steps_[step].row];
    values.pivots[step] = pivot_from(is_conjugated_ ? conjugate(value) : value);
  }
}

void Triangle::set_values(const void* values) {
  const auto set = [&]<class T>(Values<T>& packed) {
    const T* const given = static_cast<const T*>(values);
    packed.entries.resize(sources_.size());
    std::ranges::transform(sources_, packed.entries.begin(), [&](std::int64_t source) {
      return is_conjugated_ ? conjugate(given[source]) : given[source];
    });
    Array<T> diagonal(has_unit_diagonal_ ? 0 : steps_.size());
    for (const auto [row, source] : diagonal_) {
      diagonal[row] += given[source];
    }
    set_pivots(packed, diagonal.data());
  };
  std::visit(set, values_);
}

void Triangle::set_diagonal(const void* values) {
  std::visit([&]<class T>(Values<T>& packed) { set_pivots(packed, static_cast<const T*>(values)); },
             values_);
}

template <bool IsUnit, class T>
void Triangle::solve_tile(const Values<T>& values, const Tile& tile, T alpha, const T* x,
                          T* y) const {
  const Step* const steps = steps_.data();
  const Row* const columns = columns_.data();
  const T* const entries = values.entries.data();
  const T* const pivots = values.pivots.data();
  std::int64_t entry = tile.first_need;
  for (std::size_t step = tile.first, last = tile.end; step < last; ++step) {
    const Row coming = steps[std::min(step + prefetch_distance, last - 1)].row;
    __builtin_prefetch(x + coming);
    __builtin_prefetch(y + coming, 1);
    const auto [row, count] = steps[step];
    T sum = times(alpha, x[row]);
#pragma clang loop vectorize(disable) unroll(disable)
    for (const std::int64_t end = entry + count; entry != end; ++entry) {
      sum -= times(entries[entry], y[columns[entry]]);
    }
    if constexpr (IsUnit) {
      y[row] = sum;
    } else {
      y[row] = divide(sum, pivots[step]);
    }
  }
}

void Triangle::solve_vector(Number alpha, const DenseMatrix& x, const DenseMatrix& y) const {
  const auto solve = [&]<class T>(const Values<T>& values) {
    const auto solve_one =
        has_unit_diagonal_ ? &Triangle::solve_tile<true, T> : &Triangle::solve_tile<false, T>;
    run_tiles(tiles_, threads_, [&](const Tile& tile) {
      (this->*solve_one)(values, tile, convert<T>(alpha), static_cast<const T*>(x.values),
                         static_cast<T*>(y.values));
    });
  };
  std::visit(solve, values_);
}

void Triangle::solve(Number alpha, const DenseMatrix& b, const DenseMatrix& c) const {
  if (c.is_empty()) {
    return;
  }
  // Columns are solved where they lie only if their elements are side by side, and if no column of
  // the result can overwrite another of B.
  const bool is_reshaped = b.values == c.values && b.column_stride != c.column_stride;
  const Plain rights(b.transposed(), b.type,
                     b.row_stride != 1 || is_reshaped || c.row_stride != 1
                         ? Plain::Copy::always
                         : Plain::Copy::if_needed);
  const DenseMatrix from = rights.view().transposed();
  const DenseMatrix to = c.row_stride == 1 ? c : from;
  const auto solve_columns = [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t column = first; column < first + count; ++column) {
      solve_vector(alpha, from.columns_from(column), to.columns_from(column));
    }
  };
  if (c.columns < threads_) {
    solve_columns(0, c.columns);
  } else {
    parallel_for(c.columns, time_of_solve(steps_.size(), columns_.size()) * c.columns,
                 solve_columns);
  }
  if (to.values != c.values) {
    copy(to, c);
  }
}

}  // namespace weft::math::sparse
