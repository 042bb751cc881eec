#include "math/sparse/incomplete.hpp"

#include <algorithm>
#include <vector>

#include "math/sparse/elements.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::math::sparse {
namespace {

/// A pattern that has been checked, with each row split at its diagonal.
class SplitRows {
 public:
  explicit SplitRows(const Pattern& pattern)
      : pattern_(pattern), columns_(static_cast<const std::int32_t*>(pattern.minor.start)) {
    check(pattern);
    splits_.reserve(pattern.majors);
    for (std::int64_t row = 0; row < pattern.majors; ++row) {
      const auto [first, end] = entries_of(pattern, row);
      const auto* const fall =
          std::adjacent_find(columns_ + first, columns_ + end, std::greater_equal{});
      if (fall != columns_ + end) {
        fail(Cause::invalid_value,
             "row {} has column {} before column {}, and the columns must rise. "
             "cusparseXcsrsort sorts them",
             row + pattern.base, fall[0], fall[1]);
      }
      splits_.push_back(find({first, end}, row + pattern.base));
    }
  }

  [[nodiscard]] std::int64_t column_of(std::int64_t entry) const {
    return columns_[entry] - pattern_.base;
  }
  [[nodiscard]] std::int64_t diagonal(std::int64_t row) const { return splits_[row]; }
  [[nodiscard]] bool has_diagonal(std::int64_t row) const {
    return splits_[row] < entries_of(pattern_, row).end && column_of(splits_[row]) == row;
  }
  [[nodiscard]] Range left(std::int64_t row) const {
    return {entries_of(pattern_, row).first, splits_[row]};
  }
  [[nodiscard]] Range right(std::int64_t row) const {
    return {splits_[row] + (has_diagonal(row) ? 1 : 0), entries_of(pattern_, row).end};
  }

  /// Calls `visit` with each pair of entries that are in the same column. It searches rather than
  /// steps, so that one long row does not slow down all that refer to it.
  template <class Visit>
  void for_each_match(Range a, Range b, Visit visit) const {
    while (a.first < a.end && b.first < b.end) {
      if (columns_[a.first] < columns_[b.first]) {
        a.first = find(a, columns_[b.first]);
      } else if (columns_[b.first] < columns_[a.first]) {
        b.first = find(b, columns_[a.first]);
      } else {
        visit(a.first++, b.first++);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t find(Range range, std::int64_t column) const {
    return std::lower_bound(columns_ + range.first, columns_ + range.end, column) - columns_;
  }

  Pattern pattern_;
  const std::int32_t* columns_;
  std::vector<std::int64_t> splits_;
};

template <class T>
T pivot_of(const SplitRows& rows, const T* values, std::int64_t row) {
  return rows.has_diagonal(row) ? values[rows.diagonal(row)] : T{};
}

/// These two return whether the row has a good pivot.
template <class T>
bool eliminate_lu(const SplitRows& rows, T* values, std::int64_t row, std::optional<Boost> boost) {
  const Range left = rows.left(row);
  const std::int64_t end = rows.right(row).end;
  for (std::int64_t entry = left.first; entry < left.end; ++entry) {
    const std::int64_t above = rows.column_of(entry);
    const T factor = values[entry] /= pivot_of(rows, values, above);
    rows.for_each_match({entry + 1, end}, rows.right(above), [&](auto ours, auto theirs) {
      values[ours] -= times(factor, values[theirs]);
    });
  }
  if (boost && rows.has_diagonal(row) && std::abs(values[left.end]) <= boost->tolerance) {
    values[left.end] = convert<T>(boost->value);
  }
  return pivot_of(rows, values, row) != T{};
}

template <class T>
bool eliminate_cholesky(const SplitRows& rows, T* values, std::int64_t row) {
  const Range left = rows.left(row);
  auto square = std::real(pivot_of(rows, values, row));
  for (std::int64_t entry = left.first; entry < left.end; ++entry) {
    const std::int64_t above = rows.column_of(entry);
    T sum = values[entry];
    rows.for_each_match({left.first, entry}, rows.left(above), [&](auto ours, auto theirs) {
      sum -= times(values[ours], conjugate(values[theirs]));
    });
    values[entry] = sum / std::real(pivot_of(rows, values, above));
    square -= std::norm(values[entry]);
  }
  if (rows.has_diagonal(row)) {
    values[left.end] = std::sqrt(square);
  }
  return square > 0;
}

/// `step` is taken for every row, even after one has failed.
template <class Step>
std::optional<std::int64_t> first_failure(const Pattern& pattern, Step step) {
  const SplitRows rows(pattern);
  std::optional<std::int64_t> failure;
  for (std::int64_t row = 0; row < pattern.majors; ++row) {
    if (!step(rows, row) && !failure) {
      failure = row;
    }
  }
  return failure;
}

}  // namespace

std::optional<std::int64_t> find_missing_pivot(const Pattern& pattern) {
  return first_failure(pattern, std::mem_fn(&SplitRows::has_diagonal));
}

std::optional<std::int64_t> factorise_lu(const SparseMatrix& matrix, std::optional<Boost> boost) {
  std::optional<std::int64_t> failure;
  with_field(matrix.type, [&]<class T>(T) {
    failure = first_failure(matrix, [&](const SplitRows& rows, std::int64_t row) {
      return eliminate_lu(rows, static_cast<T*>(matrix.values), row, boost);
    });
  });
  return failure;
}

std::optional<std::int64_t> factorise_cholesky(const SparseMatrix& matrix) {
  std::optional<std::int64_t> failure;
  with_field(matrix.type, [&]<class T>(T) {
    failure = first_failure(matrix, [&](const SplitRows& rows, std::int64_t row) {
      return eliminate_cholesky(rows, static_cast<T*>(matrix.values), row);
    });
  });
  return failure;
}

}  // namespace weft::math::sparse
