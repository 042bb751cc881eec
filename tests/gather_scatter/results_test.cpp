// Results are compared bit for bit, so they are the same with every method and transport.

#include <thread>

#include "gather_scatter/support.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr std::array both_directions{Direction::forward, Direction::transposed};

WEFT_FOR_EACH_METHOD(Results);

template <class T>
void expect_every_reduction(GatherScatter& assembly, const Mesh& mesh) {
  for (const auto reduction :
       {Reduction::sum, Reduction::product, Reduction::min, Reduction::max}) {
    for (const Direction direction : both_directions) {
      std::vector<T> values = inputs<T>(mesh.own().size(), 1);
      assembly.apply(values, reduction, direction);
      EXPECT_EQ(values, expected<T>(mesh, 1, reduction, direction));
    }
  }
}

TEST_P(Results, AreRightForEveryTypeReductionAndDirection) {
  const Mesh mesh = Mesh::random(1, 100, 0.4);
  GatherScatter assembly = make(mesh);
  EXPECT_EQ(assembly.method(), GetParam());
  expect_every_reduction<float>(assembly, mesh);
  expect_every_reduction<double>(assembly, mesh);
  expect_every_reduction<std::int32_t>(assembly, mesh);
  expect_every_reduction<std::uint32_t>(assembly, mesh);
  expect_every_reduction<std::int64_t>(assembly, mesh);
  expect_every_reduction<std::uint64_t>(assembly, mesh);
}

TEST_P(Results, AreRightForRowsOfPairsOfEveryWidth) {
  for (const int side : {2, 3, 4, 5, 6, 7, 8, 9, 21}) {
    const Mesh mesh = Mesh::strips(6, side);
    GatherScatter assembly = make(mesh);
    EXPECT_TRUE(sums_rightly(assembly, mesh)) << side;
  }
}

TEST_P(Results, AreRightWhereElementsAreInNoOrderAndSomeTouchNoOthers) {
  constexpr int elements = 60;
  constexpr int side = 23;
  Mesh mesh = Mesh::strips(elements, side);
  for (Ids& ids : mesh.ids) {
    const Ids ordered = std::exchange(ids, Ids(2000));
    for (int element = 0; element < elements; ++element) {
      const int first = element * 23 % elements * side * side;
      std::copy_n(ordered.begin() + first, side * side, std::back_inserter(ids));
    }
  }
  GatherScatter assembly = make(mesh);
  EXPECT_TRUE(sums_rightly(assembly, mesh));
}

TEST_P(Results, AreRightForAnyNumberOfFieldsInEitherLayout) {
  for (const Mesh& mesh : {Mesh::random(2, 60, 0.2), Mesh::strips(3, 5)}) {
    GatherScatter assembly = make(mesh);
    const std::size_t points = mesh.own().size();
    for (const unsigned fields : {1, 3, 7, 14}) {
      std::vector<std::vector<double>> arrays(fields);
      std::vector<double> packed(points * fields);
      for (unsigned field = 0; field < fields; ++field) {
        arrays[field] = inputs<double>(points, field);
        for (std::size_t point = 0; point < points; ++point) {
          packed[(point * fields) + field] = arrays[field][point];
        }
      }
      assembly.apply(separate(arrays), Reduction::sum);
      assembly.begin(interleaved(packed, fields), Reduction::sum);
      assembly.end();
      for (unsigned field = 0; field < fields; ++field) {
        EXPECT_EQ(arrays[field], expected<double>(mesh, field));
        for (std::size_t point = 0; point < points; ++point) {
          ASSERT_EQ(packed[(point * fields) + field], arrays[field][point]);
        }
      }
    }
  }
}

TEST_P(Results, AreRightWithEmptyRanksZerosAHubAndTheWidestIds) {
  constexpr std::int64_t widest = std::numeric_limits<std::int64_t>::max();
  for (const Mesh& mesh : {
           Mesh([](int) { return Ids{}; }),
           Mesh([](int) { return Ids(9, 0); }),
           Mesh([](int) { return Ids(3000, 5); }),
           Mesh([](int of) { return of % 2 == 0 ? Ids{} : Ids{4, of, 4}; }),
           Mesh([&](int of) { return Ids{widest, 1, -widest, widest - of, 1LL << 40}; }),
       }) {
    GatherScatter assembly = make(mesh);
    for (const Direction direction : both_directions) {
      EXPECT_TRUE(sums_rightly(assembly, mesh, 0, direction));
    }
  }
}

TEST_P(Results, AreRightWhereThreadsShareTheWorkAndSlabsAreLong) {
  const Mesh mesh([](int of_rank) {
    Ids ids(100'000);
    for (int point = 0; std::int64_t& id : ids) {
      id = 1 + (point % 10 == 0 ? point : (100'000 * (of_rank + 1)) + (point % 50'000));
      ++point;
    }
    return ids;
  });
  GatherScatter assembly = make(mesh);
  std::vector<int> values(mesh.own().size(), 1);
  assembly.apply(values, Reduction::sum);
  for (std::size_t point = 0; point < values.size(); ++point) {
    ASSERT_EQ(values[point], point % 10 == 0 ? ranks() : 2) << point;
  }
}

TEST_P(Results, TakeFromBeginOnlyTheSharedPoints) {
  const Mesh mesh = Mesh::random(3, 200, 0.2);
  GatherScatter assembly = make(mesh);
  const std::vector<bool> is_shared = assembly.shared_points();
  const std::vector<double> ready = inputs<double>(mesh.own().size(), 0);
  std::vector<double> values = ready;
  for (std::size_t point = 0; point < values.size(); ++point) {
    values[point] = is_shared[point] ? ready[point] : 1e9;
  }
  assembly.begin(values, Reduction::sum);
  std::ranges::copy(ready, values.begin());
  assembly.end();
  EXPECT_EQ(values, expected<double>(mesh, 0));
  EXPECT_EQ(std::ranges::count(is_shared, true) == 0, ranks() == 1);
}

TEST_P(Results, AreTheSameWhenTheProgramsThreadsHelp) {
  const Mesh mesh = Mesh::strips(3000, 4);
  GatherScatter assembly = make(mesh);
  std::vector<int> alone = inputs<int>(mesh.own().size(), 0);
  std::vector<int> helped = alone;
  assembly.begin(helped, Reduction::sum);
  {
    const std::array helpers{std::jthread([&] { assembly.help(); }),
                             std::jthread([&] { assembly.help(); })};
  }
  EXPECT_NE(helped, alone);
  assembly.end();
  assembly.apply(alone, Reduction::sum);
  EXPECT_EQ(helped, alone);
}

TEST(GatherScatter, KnowsMultiplicitiesAndNeighbours) {
  GatherScatter assembly(world(), Ids{0, 7, 7, -7, 100 + rank(), rank() == 0 ? 9 : -9});
  EXPECT_THAT(assembly.multiplicity(), ElementsAre(1, 2 * ranks(), 2 * ranks(), 2 * ranks(), 1, 1));
  ASSERT_EQ(assembly.neighbours().size(), ranks() - 1);
  for (int index = 0; const Neighbour& neighbour : assembly.neighbours()) {
    const int peer = index < rank() ? index : index + 1;
    EXPECT_THAT(neighbour, testing::FieldsAre(peer, 2, rank() == 0 ? 2 : 1, peer == 0 ? 2 : 1));
    ++index;
  }
}

TEST(GatherScatter, FindsTheLeadingDigitsThatIntegersHaveInCommon) {
  GatherScatter assembly(world(), Ids{1, 1, 1});
  std::array<std::int64_t, 3> values{0b1011'01LL << 40, 0, 0b1011'1 + (rank() == 0 ? 0 : -1)};
  assembly.apply(values, Reduction::common_prefix);
  EXPECT_THAT(values, Each(0b1011));
}

TEST(FlagCopies, LeavesOneOfTheUnflaggedPointsOfEachId) {
  const Mesh mesh = Mesh::random(4, 300, 0.5);
  Ids ids = mesh.own();
  flag_copies(world(), ids);
  const std::vector<int> before = GatherScatter(world(), mesh.own()).multiplicity();
  const std::vector<int> after = GatherScatter(world(), ids).multiplicity();
  for (std::size_t point = 0; point < ids.size(); ++point) {
    EXPECT_EQ(after[point], std::min(before[point], 1));
    EXPECT_THAT(ids[point], testing::AnyOf(mesh.own()[point], -std::abs(mesh.own()[point])));
  }
}

}  // namespace
}  // namespace weft::test
