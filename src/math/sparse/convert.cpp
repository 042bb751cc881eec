#include "math/sparse/convert.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "math/sparse/elements.hpp"

namespace weft::math::sparse {
namespace {

void permute(const SparseMatrix& from, std::span<const std::int64_t> sources, void* to) {
  with_type(from.type, [&]<class T>(T) {
    std::ranges::transform(sources, static_cast<T*>(to), [&](std::int64_t source) {
      return static_cast<const T*>(from.values)[source];
    });
  });
}

/// A matrix with no rows need not have an array of offsets.
void write(std::span<const std::int64_t> from, int base, Indices to) {
  for (std::int64_t place = 0; place < std::ssize(from) && to.start != nullptr; ++place) {
    to.set(place, from[place] + base);
  }
}

/// Calls `visit(major, minor, value)` for what is not zero, in the order in which `to` lies.
template <class Visit>
void for_each_nonzero(const DenseMatrix& from, const Pattern& to, Visit visit) {
  const DenseMatrix lines = to.lies_by_rows() ? from : from.transposed();
  with_type(from.type, [&]<class T>(T) {
    for (std::int64_t major = 0; major < lines.rows; ++major) {
      for (std::int64_t minor = 0; minor < lines.columns; ++minor) {
        if (const T& value = lines.at<T>(major, minor); convert<Number>(value) != Number{}) {
          visit(major, minor, value);
        }
      }
    }
  });
}

}  // namespace

OwnedCsr::OwnedCsr(const SparseMatrix& original)
    : rows_(by_rows(original)), values_(rows_.sources.size() * size_of(original.type)) {
  permute(original, rows_.sources, values_.data());
  view_ = {{Format::csr, original.rows(), original.columns(), rows_.starts.back(),
            Indices{rows_.starts.data(), true}, Indices{rows_.columns.data(), true}},
           values_.data(),
           original.type,
           original.is_conjugated};
}

void recompress(const SparseMatrix& from, const SparseMatrix& to) {
  check(from);
  const ByRows<std::int64_t> lines = by_rows(to.lies_by_rows() ? from : from.transposed());
  write(lines.starts, to.base, to.major);
  write(lines.columns, to.base, to.minor);
  if (to.values != nullptr) {
    permute(from, lines.sources, to.values);
  }
}

void compress_rows(const Pattern& coo, Indices offsets) {
  const Pattern rows = diagonal_of(coo.majors, coo.entries, coo.major, coo.base);
  std::vector<std::int64_t> starts(coo.majors + 1);
  for_each_entry(rows, [&](std::int64_t row, std::int64_t, std::int64_t) { ++starts[row + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  write(starts, coo.base, offsets);
}

void expand_rows(const Pattern& csr, Indices rows) {
  check_offsets(csr);
  for (std::int64_t row = 0; row < csr.majors; ++row) {
    const auto [first, end] = entries_of(csr, row);
    for (std::int64_t entry = first; entry < end; ++entry) {
      rows.set(entry, row + csr.base);
    }
  }
}

void sort_entries(const Pattern& pattern, std::int32_t* companions) {
  struct Entry {
    std::int64_t major;
    std::int64_t minor;
    std::int64_t place;
    std::int32_t companion;

    auto operator<=>(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  const auto sort = [&](Range range) {
    entries.clear();
    for (std::int64_t place = range.first; place < range.end; ++place) {
      entries.push_back({pattern.is_compressed() ? 0 : pattern.major[place], pattern.minor[place],
                         place, companions != nullptr ? companions[place] : 0});
    }
    std::ranges::sort(entries);
    for (std::int64_t place = range.first; const Entry& entry : entries) {
      if (!pattern.is_compressed()) {
        pattern.major.set(place, entry.major);
      }
      if (companions != nullptr) {
        companions[place] = entry.companion;
      }
      pattern.minor.set(place++, entry.minor);
    }
  };
  if (!pattern.is_compressed()) {
    sort({0, pattern.entries});
    return;
  }
  check(pattern);
  for (std::int64_t major = 0; major < pattern.majors; ++major) {
    sort(entries_of(pattern, major));
  }
}

void to_dense(const SparseMatrix& from, const DenseMatrix& to) {
  if (to.is_empty()) {
    return;
  }
  const std::int64_t size = size_of(to.type);
  const DenseMatrix lines =
      to.row_stride == 1 && to.column_stride >= to.rows ? to : to.transposed();
  for (std::int64_t line = 0; line < lines.columns; ++line) {
    std::memset(lines.columns_from(line).values, 0, lines.rows * size);
  }
  with_type(to.type, [&]<class T>(T) {
    for_each_entry(from, [&](std::int64_t row, std::int64_t column, std::int64_t entry) {
      to.at<T>(row, column) = static_cast<const T*>(from.values)[entry];
    });
  });
}

std::int64_t count_entries(const DenseMatrix& from, const Pattern& to) {
  std::vector<std::int64_t> starts(to.majors + 1);
  for_each_nonzero(from, to,
                   [&](std::int64_t major, std::int64_t, const auto&) { ++starts[major + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  require_room(to, starts.back());
  if (to.is_compressed()) {
    write(starts, to.base, to.major);
  }
  return starts.back();
}

void from_dense(const DenseMatrix& from, const SparseMatrix& to) {
  if (const std::int64_t count = count_entries(from, to); count != to.entries) {
    fail(Cause::invalid_value, "the dense matrix has {} elements that are not zero, and nnz is {}",
         count, to.entries);
  }
  std::int64_t entry = 0;
  for_each_nonzero(from, to, [&]<class T>(std::int64_t major, std::int64_t minor, const T& value) {
    if (!to.is_compressed()) {
      to.major.set(entry, major + to.base);
    }
    to.minor.set(entry, minor + to.base);
    static_cast<T*>(to.values)[entry++] = value;
  });
}

void gather(const DenseMatrix& from, const SparseMatrix& to) {
  with_type(to.type, [&]<class T>(T) {
    for_each_entry(to, [&](std::int64_t index, std::int64_t, std::int64_t entry) {
      static_cast<T*>(to.values)[entry] = from.at<T>(index, 0);
    });
  });
}

void scatter(const SparseMatrix& from, const DenseMatrix& to) {
  with_type(to.type, [&]<class T>(T) {
    for_each_entry(from, [&](std::int64_t index, std::int64_t, std::int64_t entry) {
      to.at<T>(index, 0) = static_cast<const T*>(from.values)[entry];
    });
  });
}

}  // namespace weft::math::sparse
