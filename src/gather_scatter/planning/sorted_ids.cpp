#include "gather_scatter/planning/sorted_ids.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace weft::gs {
namespace {

/// A pass writes to so many places at once that their cache lines still fit the second cache.
constexpr unsigned most_digit_bits = 12;
/// Ids with so few gaps take one pass, whose counts need no more memory than a second pass would.
constexpr std::size_t most_counts_for_a_point = sizeof(Holding) / sizeof(std::uint32_t);
/// With more, ids in no order miss the caches so often that two passes are faster.
constexpr std::size_t most_counts = std::size_t{1} << 20;

std::uint64_t magnitude(std::int64_t id) {
  return id < 0 ? 0 - static_cast<std::uint64_t>(id) : id;
}

/// The digits in which the ids differ. A rank's ids mostly lie close together, so they are few.
struct Digits {
  explicit Digits(std::span<const std::int64_t> ids) {
    std::uint64_t most = 0;
    std::uint64_t in_any = 0;
    std::uint64_t in_all = least;
    for (const std::int64_t id : ids) {
      if (const std::uint64_t value = magnitude(id); value != 0) {
        least = std::min(least, value);
        most = std::max(most, value);
        in_any |= value;
        in_all &= value;
        ++points;
      }
    }
    if (least < most) {
      lowest_bit = std::countr_zero(in_any ^ in_all);
      const std::uint64_t range = (most - least) >> lowest_bit;
      const unsigned all_bits = std::bit_width(range);
      if (range >= std::min(most_counts_for_a_point * points, most_counts)) {
        count = (all_bits + most_digit_bits - 1) / most_digit_bits;
      }
      bits = (all_bits + count - 1) / count;
      values = count == 1 ? range + 1 : std::size_t{1} << bits;
    }
  }

  [[nodiscard]] std::size_t of(std::uint64_t id, unsigned place) const {
    return ((id - least) >> lowest_bit >> (place * bits)) & ((1U << bits) - 1);
  }

  std::size_t points = 0;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  unsigned lowest_bit = 0;
  unsigned count = 1;
  unsigned bits = 0;
  std::size_t values = 1;  ///< Of one digit.
};

/// One pass of a radix sort, over the holdings that `for_each` gives to its argument.
void deal(const auto& for_each, const Digits digits, unsigned place, Holding* into) {
  const auto starts = List<std::uint32_t>::of_size(digits.values);
  std::ranges::fill(starts, 0);
  for_each([&](const Holding& holding) { ++starts[digits.of(holding.id, place)]; });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint32_t{0});
  for_each([&](const Holding& holding) { into[starts[digits.of(holding.id, place)]++] = holding; });
}

}  // namespace

List<Holding> sort_ids(std::span<const std::int64_t> ids) {
  const Digits digits(ids);
  auto sorted = List<Holding>::of_size(digits.points);
  const auto for_each_point = [ids](auto visit) {
    for (std::uint32_t point = 0; point < ids.size(); ++point) {
      if (const std::int64_t id = ids[point]; id != 0) {
        visit({magnitude(id), id < 0, point});
      }
    }
  };
  deal(for_each_point, digits, 0, sorted.data());
  auto earlier = List<Holding>::of_size(digits.count > 1 ? digits.points : 0);
  for (unsigned place = 1; place < digits.count; ++place) {
    std::swap(sorted, earlier);
    deal([&](auto visit) { std::ranges::for_each(earlier, visit); }, digits, place, sorted.data());
  }
  return sorted;
}

}  // namespace weft::gs
