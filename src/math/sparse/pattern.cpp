#include "math/sparse/pattern.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"

namespace weft::math::sparse {
namespace {

void check_indices(const Pattern& pattern, Indices indices, std::int64_t limit, const char* noun) {
  indices.visit([&](const auto* first) {
    const auto* const end = first + pattern.entries;
    const auto* const stray = std::find_if(first, end, [&](std::int64_t index) {
      return static_cast<std::uint64_t>(index) - pattern.base >= static_cast<std::uint64_t>(limit);
    });
    if (stray != end) {
      fail(Cause::invalid_value,
           "the {0} index at position {1} is {2}, but there are {3} {0}s and the index base is {4}",
           noun, stray - first, *stray, limit, pattern.base);
    }
  });
}

}  // namespace

void check_offsets(const Pattern& pattern) {
  if (pattern.majors == 0 && pattern.entries == 0) {  // It need not have an array.
    return;
  }
  const char* const noun = pattern.format == Format::csc ? "column" : "row";
  const Indices offsets = pattern.major;
  if (offsets[0] != pattern.base) {
    fail(Cause::invalid_value, "the {} offsets start at {}, and the index base is {}", noun,
         offsets[0], pattern.base);
  }
  for (std::int64_t major = 0; major < pattern.majors; ++major) {
    if (offsets[major + 1] < offsets[major]) {
      fail(Cause::invalid_value, "the {} offsets fall from {} to {} at position {}", noun,
           offsets[major], offsets[major + 1], major + 1);
    }
  }
  if (offsets[pattern.majors] - pattern.base != pattern.entries) {
    fail(Cause::invalid_value, "the {} offsets end at {}, but nnz is {} and the index base is {}",
         noun, offsets[pattern.majors], pattern.entries, pattern.base);
  }
}

void check(const Pattern& pattern) {
  if (pattern.is_compressed()) {
    check_offsets(pattern);
  } else {
    check_indices(pattern, pattern.major, pattern.majors, "row");
  }
  check_indices(pattern, pattern.minor, pattern.minors,
                pattern.format == Format::csc ? "row" : "column");
}

void require_room(const Pattern& pattern, std::int64_t entries) {
  if (pattern.is_compressed() && !pattern.major.is_wide &&
      entries > std::numeric_limits<std::int32_t>::max() - pattern.base) {
    fail(Cause::invalid_value, "{} entries are too many for 32-bit offsets", entries);
  }
}

void reject(const Pattern& pattern) {
  check(pattern);
  fail(Cause::invalid_value, "the indices of a sparse matrix changed while it was in use");
}

void parallel_for_majors(const Pattern& pattern, Time time, const std::function<void(Range)>& run) {
  // A major and an entry are a unit each. Whatever the offsets hold, the runs cover every major.
  const std::int64_t units = pattern.majors + pattern.entries;
  const auto major_at = [&](std::int64_t unit) {
    std::int64_t low = unit == units ? pattern.majors : 0;
    std::int64_t high = unit == 0 ? 0 : pattern.majors;
    while (low < high) {
      const std::int64_t middle = std::midpoint(low, high);
      if (pattern.major[middle] < unit - middle + pattern.base) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  parallel_for(units, time, [&](std::int64_t first, std::int64_t count) {
    run({major_at(first), major_at(first + count)});
  });
}

ByRows<std::int64_t> by_rows(const Pattern& pattern) {
  return {pattern.rows(), [&](auto visit) { for_each_entry(pattern, visit); }};
}

}  // namespace weft::math::sparse
