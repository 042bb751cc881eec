#pragma once

#include <cstdint>
#include <numeric>

#include "math/parallel.hpp"
#include "math/sparse/array.hpp"
#include "math/sparse/matrix.hpp"

/// Safe ways to read a pattern. Each index is checked as it is used, which costs a branch that is
/// never taken.
namespace weft::math::sparse {

/// Of one pass over the entries.
inline Time time_of(const Pattern& pattern) {
  return Time(static_cast<double>(pattern.entries) + static_cast<double>(pattern.majors));
}

/// Fails at the first offset or index that is wrong, and names it.
void check(const Pattern& pattern);
void check_offsets(const Pattern& pattern);

/// Fails if the pattern's offsets are too narrow to count that many entries.
void require_room(const Pattern& pattern, std::int64_t entries);

/// For a pattern in which a loop has met such a fault.
[[noreturn, gnu::cold]] void reject(const Pattern& pattern);

/// An index or an offset as if its base were 0. It must then be less than `limit`.
inline std::int64_t checked(const Pattern& pattern, std::int64_t index, std::uint64_t limit) {
  const std::uint64_t from_zero = static_cast<std::uint64_t>(index) - pattern.base;
  if (from_zero >= limit) [[unlikely]] {
    reject(pattern);
  }
  return static_cast<std::int64_t>(from_zero);
}

struct Range {
  std::int64_t first;
  std::int64_t end;
};

/// The entries of a row of CSR or a column of CSC.
inline Range entries_of(const Pattern& pattern, std::int64_t major) {
  const std::int64_t end = checked(pattern, pattern.major[major + 1], pattern.entries + 1ULL);
  return {checked(pattern, pattern.major[major], end + 1ULL), end};
}

/// Calls `visit(row, column, entry)` in the order of storage. The pattern is copied, since no store
/// can then change it.
template <class Visit>
void for_each_entry(const Pattern& original, Visit visit) {
  const Pattern pattern = original;
  const bool lies_by_rows = pattern.lies_by_rows();
  const auto visit_entry = [&](std::int64_t major, std::int64_t entry) {
    const std::int64_t minor = checked(pattern, pattern.minor[entry], pattern.minors);
    visit(lies_by_rows ? major : minor, lies_by_rows ? minor : major, entry);
  };
  if (pattern.is_compressed()) {
    for (std::int64_t major = 0; major < pattern.majors; ++major) {
      const auto [first, end] = entries_of(pattern, major);
      for (std::int64_t entry = first; entry < end; ++entry) {
        visit_entry(major, entry);
      }
    }
  } else {
    for (std::int64_t entry = 0; entry < pattern.entries; ++entry) {
      visit_entry(checked(pattern, pattern.major[entry], pattern.majors), entry);
    }
  }
}

/// Calls `run` on runs of a compressed pattern's majors, which share its entries out evenly.
void parallel_for_majors(const Pattern& pattern, Time time, const std::function<void(Range)>& run);

/// Entries in the order of their rows, and otherwise as they came.
template <class Index>
struct ByRows {
  /// `each` calls its argument as for_each_entry does. It is used twice.
  template <class Each>
  ByRows(std::int64_t rows, Each each) : starts(rows + 2) {
    each([&](std::int64_t row, std::int64_t, std::int64_t) { ++starts[row + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    columns.resize(starts.back());
    sources.resize(starts.back());
    each([&](std::int64_t row, std::int64_t column, std::int64_t entry) {
      const std::int64_t place = starts[row + 1]++;
      columns[place] = static_cast<Index>(column);
      sources[place] = entry;
    });
    starts.pop_back();
  }

  Array<std::int64_t> starts;
  Array<Index> columns;
  Array<std::int64_t> sources;  ///< Where each entry is in the original.
};

ByRows<std::int64_t> by_rows(const Pattern& pattern);

}  // namespace weft::math::sparse
