#include "math/sparse/sparse_product.hpp"

#include <algorithm>
#include <bit>

#include "math/sparse/elements.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::math::sparse {
namespace {

/// Calls `visit(column, entry of A, entry of B)` for each term of a row of the product.
template <class Visit>
void for_each_term(const Pattern& a, const Pattern& b, std::int64_t row, Visit visit) {
  const Range left = entries_of(a, row);
  for (std::int64_t i = left.first; i < left.end; ++i) {
    const Range right = entries_of(b, checked(a, a.minor[i], a.minors));
    for (std::int64_t j = right.first; j < right.end; ++j) {
      visit(checked(b, b.minor[j], b.minors), i, j);
    }
  }
}

/// The columns of one row of the product, in a hash table whose size follows the row's.
class RowTable {
 public:
  void collect(const Pattern& a, const Pattern& b, std::int64_t row) {
    std::int64_t terms = 0;
    const Range left = entries_of(a, row);
    for (std::int64_t i = left.first; i < left.end; ++i) {
      const Range right = entries_of(b, checked(a, a.minor[i], a.minors));
      terms += right.end - right.first;
    }
    const int bits = std::bit_width(static_cast<std::uint64_t>(std::min(terms, b.minors))) + 1;
    shift_ = 64 - bits;
    slots_.assign(std::size_t{1} << bits, {});
    columns_.clear();
    for_each_term(a, b, row, [&](std::int64_t column, std::int64_t, std::int64_t) {
      if (Slot& slot = slot_of(column); slot.column != column) {
        slot.column = column;
        columns_.push_back(column);
      }
    });
  }

  [[nodiscard]] std::int64_t size() const { return std::ssize(columns_); }

  /// Writes the columns in order, and notes the place of each.
  void sort_into(std::int64_t* columns) {
    std::ranges::sort(columns_);
    for (std::int64_t place = 0; place < size(); ++place) {
      columns[place] = columns_[place];
      slot_of(columns_[place]).place = place;
    }
  }

  std::int64_t place_of(std::int64_t column) { return slot_of(column).place; }

 private:
  struct Slot {
    std::int64_t column = -1;
    std::int64_t place = 0;
  };

  Slot& slot_of(std::int64_t column) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::size_t index = column * golden_ratio >> shift_;
    while (slots_[index].column != column && slots_[index].column >= 0) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return slots_[index];
  }

  int shift_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::int64_t> columns_;
};

void for_each_row(const Pattern& a, const Pattern& b,
                  const std::function<void(std::int64_t, RowTable&)>& visit) {
  const double terms_per_entry = time_of(b).count() / std::max<std::int64_t>(b.majors, 1);
  parallel_for_majors(a, time_of(a) * terms_per_entry * 4, [&](Range rows) {
    RowTable table;
    for (std::int64_t row = rows.first; row < rows.end; ++row) {
      table.collect(a, b, row);
      visit(row, table);
    }
  });
}

}  // namespace

SparseProduct::SparseProduct(const SparseMatrix& a, const SparseMatrix& b)
    : type_(a.type), starts_(a.majors + 1) {
  check(a);
  check(b);
  for_each_row(a, b, [&](std::int64_t row, RowTable& table) { starts_[row + 1] = table.size(); });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  columns_.resize(entries());
  values_.resize(entries() * size_of(type_));
  with_field(type_, [&]<class T>(T) {
    for_each_row(a, b, [&](std::int64_t row, RowTable& table) {
      table.sort_into(columns_.data() + starts_[row]);
      T* const sums = reinterpret_cast<T*>(values_.data()) + starts_[row];
      for_each_term(a, b, row, [&](std::int64_t column, std::int64_t i, std::int64_t j) {
        sums[table.place_of(column)] +=
            times(static_cast<const T*>(a.values)[i], static_cast<const T*>(b.values)[j]);
      });
    });
  });
}

void SparseProduct::write(Number alpha, Number beta, const SparseMatrix& c) const {
  for (std::int64_t row = 0; row <= rows() && c.major.start != nullptr; ++row) {
    c.major.set(row, starts_[row] + c.base);
  }
  with_field(type_, [&]<class T>(T) {
    const T* const sums = reinterpret_cast<const T*>(values_.data());
    for (std::int64_t entry = 0; entry < entries(); ++entry) {
      c.minor.set(entry, columns_[entry] + c.base);
      blend(static_cast<T*>(c.values)[entry], times(convert<T>(alpha), sums[entry]),
            convert<T>(beta));
    }
  });
}

}  // namespace weft::math::sparse
