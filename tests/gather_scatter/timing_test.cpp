// Ranks and instances that are out of step.

#include <thread>

#include "gather_scatter/support.hpp"

namespace weft::test {
namespace {

WEFT_FOR_EACH_METHOD(Timing);

TEST_P(Timing, RandomDelaysChangeNoResult) {
  std::mt19937 random(rank());
  const auto dawdle = [&] {
    if (random() % 8 == 0) {
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 1000));
    }
  };
  const Mesh one_way([](int of_rank) { return Ids{of_rank == 0 ? 1 : -1}; });
  for (const Mesh& mesh : {one_way, Mesh::one_way_ring(), Mesh::random(5, 30, 0.5)}) {
    GatherScatter assembly = make(mesh);
    for (unsigned round = 0; round < 60; ++round) {
      const Direction direction = round < 40 ? Direction::forward : Direction::transposed;
      std::vector<float> values = inputs<float>(mesh.own().size(), round);
      dawdle();
      assembly.begin(values, Reduction::sum, direction);
      dawdle();
      assembly.end();
      ASSERT_EQ(values, expected<float>(mesh, round, Reduction::sum, direction)) << round;
    }
  }
}

TEST_P(Timing, ManyInstancesCanBeUnderWayAtOnce) {
  constexpr unsigned count = 20;
  const Mesh mesh = Mesh::random(6, 30);
  std::vector<GatherScatter> assemblies;
  std::vector<std::vector<double>> values(count);
  for (unsigned index = 0; index < count; ++index) {
    values[index] = inputs<double>(mesh.own().size(), index);
    assemblies.push_back(make(mesh));
    assemblies.back().begin(values[index], Reduction::sum);
  }
  for (unsigned index = count; index-- > 0;) {
    assemblies[index].end();
    EXPECT_EQ(values[index], expected<double>(mesh, index));
  }
}

TEST(Methods, ThatAreLeftToWeftAreTheSameOnAllRanksAndRight) {
  const Mesh hub([](int of_rank) { return Ids{1, 2 + (of_rank / 2), 1}; });
  GatherScatter assembly(world(), hub.own());
  int staged = assembly.method() == Method::staged ? 1 : 0;
  world().all_reduce(one(staged), one(staged), Reduction::sum).wait();
  EXPECT_NE(assembly.method(), Method::automatic);
  EXPECT_THAT(staged, testing::AnyOf(0, ranks()));
  for (unsigned round = 0; round < 3; ++round) {
    EXPECT_TRUE(sums_rightly(assembly, hub, round));
  }
}

}  // namespace
}  // namespace weft::test
