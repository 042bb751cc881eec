#include "gather_scatter/planning/sorted_ids.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>
#include <vector>

namespace weft::gs {
namespace {

using Entry = std::tuple<std::uint64_t /*id*/, std::uint32_t /*point*/, bool /*is_flagged*/>;

TEST(SortedIds, AreByIdAndThenByPointHoweverFarApartTheyLie) {
  constexpr std::uint32_t points = 5000;
  std::mt19937_64 random(1);
  for (const std::int64_t range : {1L, 7L, 1L * points, 2L * points, 4L * points, 1L << 50}) {
    for (const std::int64_t step : {1, 8}) {
      std::vector<std::int64_t> ids(points);
      std::vector<Entry> expected;
      for (std::uint32_t point = 0; point < points; ++point) {
        if (random() % 10 != 0) {
          const std::int64_t id = 1001 + (step * static_cast<std::int64_t>(random() % range));
          ids[point] = random() % 4 == 0 ? -id : id;
          expected.emplace_back(id, point, ids[point] < 0);
        }
      }
      std::ranges::sort(expected);
      std::vector<Entry> sorted;
      for (const Holding holding : sort_ids(ids)) {
        sorted.emplace_back(+holding.id, +holding.holder, is_flagged(holding));
      }
      EXPECT_EQ(sorted, expected) << range << " ids, " << step << " apart";
    }
  }
}

}  // namespace
}  // namespace weft::gs
