#include <mpi.h>

#include "gather_scatter/support.hpp"

namespace weft::test {
namespace {

WEFT_FOR_EACH_METHOD(Refusals);

Mesh hub() {
  return Mesh([](int) { return Ids{1, 2, 2}; });
}

/// Each rank shares an id with the next, and the last with none.
Mesh chain() {
  return Mesh([](int of_rank) { return Ids{of_rank + 1, of_rank + 2}; });
}

TEST_P(Refusals, ThatAllRanksMeetLeaveTheGatherScatterUsable) {
  GatherScatter assembly = make(hub());
  std::vector<double> three(3);
  std::vector<double> four(4);
  EXPECT_FAULT(assembly.apply(four, Reduction::sum), invalid_argument,
               "an array has 4 values, and the gather-scatter needs 3");
  EXPECT_FAULT(assembly.apply(interleaved(four, 2), Reduction::sum), invalid_argument,
               "needs 6: 2 for each of its 3 points");
  EXPECT_FAULT(assembly.begin(separate(three, four), Reduction::sum), invalid_argument, "4 values");
  EXPECT_FAULT(assembly.apply(separate(three, three), Reduction::sum), invalid_argument, "overlap");
  EXPECT_FAULT(assembly.apply(interleaved(three, 0), Reduction::sum), invalid_argument, "not 0");
  EXPECT_FAULT(assembly.apply(three, Reduction::bit_or), invalid_argument, "no bit_or of double");
  EXPECT_FAULT(assembly.end(), invalid_state, "`begin` comes first");
  EXPECT_FAULT(assembly.help(), invalid_state, "between a `begin`");
  assembly.begin(three, Reduction::sum);
  EXPECT_FAULT(assembly.apply(three, Reduction::sum), invalid_state, "Call `end` first");
  assembly.end();
  EXPECT_TRUE(sums_rightly(assembly, hub()));
}

TEST_P(Refusals, OfOneRankFailItsNeighbours) {
  WEFT_NEEDS_RANKS(2);
  Ids ids(5000);  // Too many for a put that needs nothing of its target.
  std::iota(ids.begin(), ids.end(), 1);
  GatherScatter assembly(world(), ids, GetParam());
  std::vector<double> values(rank() == 0 ? 2 : ids.size());
  if (rank() == 0) {
    EXPECT_FAULT(assembly.apply(values, Reduction::sum), invalid_argument, "has 2 values");
  } else {
    EXPECT_FAULT(assembly.apply(values, Reduction::sum), mismatch,
                 ranks() == 2 ? "rank 0 is at one that was refused" : "do not match");
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

TEST_P(Refusals, NameWhatTheRanksDisagreeAbout) {
  WEFT_NEEDS_RANKS(2);
  std::vector<double> usual(3);
  std::vector<float> narrow(3);
  std::vector<double> several(3 * 9);
  const std::map<std::string, std::function<void(GatherScatter&)>> oddities{
      {"a max of 1 double field", [&](auto& gs) { gs.apply(usual, Reduction::max); }},
      {"a sum of 1 float field", [&](auto& gs) { gs.apply(narrow, Reduction::sum); }},
      {"of 9 double fields", [&](auto& gs) { gs.apply(interleaved(several, 9), Reduction::sum); }},
      {"a transposed", [&](auto& gs) { gs.apply(usual, Reduction::sum, Direction::transposed); }},
  };
  for (const auto& oddity : oddities) {
    GatherScatter assembly = make(hub());
    const auto call = [&] {
      rank() == 0 ? oddity.second(assembly) : void(assembly.apply(usual, Reduction::sum));
    };
    EXPECT_FAULT(call(), mismatch, ranks() == 2 ? oddity.first : "do not match");
    EXPECT_FAULT(assembly.apply(usual, Reduction::sum), mismatch, "do not match");
  }
}

TEST_P(Refusals, ReachEveryRankBeforeAnyGetsAWrongSum) {
  WEFT_NEEDS_RANKS(3);
  const Mesh mesh = chain();
  GatherScatter assembly = make(mesh);
  const auto go_on = [&] {
    if (std::vector<double> wide(2 * 6); rank() == 0) {
      assembly.apply(interleaved(wide, 6), Reduction::sum);
    }
    for (int round = 0; round < ranks(); ++round) {
      EXPECT_TRUE(sums_rightly(assembly, mesh, round));
    }
  };
  EXPECT_FAULT(go_on(), mismatch, "do not match");
}

TEST_P(Refusals, GarbleNoSlabOfRanksThatCanStillFinish) {
  WEFT_NEEDS_RANKS(3);
  constexpr std::size_t fields = 5;
  const Mesh mesh = chain();
  const std::vector<double> ones(mesh.own().size() * fields, 1);
  std::vector<double> right = ones;
  GatherScatter assembly = make(mesh);
  assembly.apply(interleaved(right, fields), Reduction::sum);
  const auto go_on = [&] {
    for (int round = 0; round < ranks(); ++round) {
      std::vector<double> values = ones;
      assembly.apply(interleaved(values, fields), rank() == 0 ? Reduction::max : Reduction::sum);
      EXPECT_EQ(values, right);
    }
  };
  EXPECT_FAULT(go_on(), mismatch, "do not match");
}

TEST_P(Refusals, SayThatANeighbourHasClosed) {
  WEFT_NEEDS_RANKS(2);
  GatherScatter assembly = make(hub());
  if (std::vector<int> values(3); rank() != 0) {
    EXPECT_FAULT(assembly.apply(values, Reduction::sum), peer_left, "has closed");
  }
}

TEST(SetUp, FailsOnAllRanksIfItDoesOnOne) {
  WEFT_NEEDS_RANKS(2);
  const std::array<std::int64_t, 1> ids{1};
  const std::span too_many(ids.data(), rank() == 0 ? std::size_t{1} << 30 : 1);
  EXPECT_THAT([&] { GatherScatter(world(), too_many); },
              rank() == 0 ? fails_with(Fault::invalid_argument, "can have 1073741823 points")
                          : fails_with(Fault::mismatch, "the ids of rank 0 were refused"));
  EXPECT_FAULT(GatherScatter(world(), ids, rank() == 0 ? Method::direct : Method::staged), mismatch,
               "different methods");
}

TEST(SetUp, IsUndoneWithItsCommunicator) {
  std::optional<Communicator> ranks = Communicator::world();
  GatherScatter assembly(*ranks, hub().own());
  ranks.reset();
  std::vector<int> values(3);
  EXPECT_FAULT(assembly.apply(values, Reduction::sum), invalid_state, "has been closed");
}

}  // namespace
}  // namespace weft::test
