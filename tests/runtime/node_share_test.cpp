#include "runtime/node_share.hpp"

#include <gmock/gmock.h>

#include <map>
#include <string>

#include "devices/cpu/cpu_device.hpp"

namespace weft::runtime {
namespace {

using testing::FieldsAre;
using Variables = std::map<std::string, std::string>;

NodeShare share_of(const Variables& variables, unsigned own_cores = 64, unsigned all_cores = 64) {
  const auto variable = [&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  };
  return find_node_share({variable, own_cores, [&](std::string_view) { return all_cores; }});
}

Variables open_mpi(const std::string& rank, const std::string& ranks) {
  return {{"OMPI_COMM_WORLD_LOCAL_RANK", rank}, {"OMPI_COMM_WORLD_LOCAL_SIZE", ranks}};
}

Variables slurm(const std::string& node) {
  return {{"SLURM_LOCALID", "1"},
          {"SLURM_STEP_TASKS_PER_NODE", "4(x2),3,2(x10)"},
          {"SLURM_NODEID", node}};
}

TEST(NodeShare, AProcessWithNoLauncherHasItsCoresToItself) {
  EXPECT_THAT(share_of({}), FieldsAre("", 0, 1, 1));
}

TEST(NodeShare, EachLauncherIsKnownByItsVariables) {
  EXPECT_THAT(share_of(open_mpi("2", "4")), FieldsAre("Open MPI", 2, 4, 4));
  EXPECT_THAT(share_of({{"MPI_LOCALRANKID", "0"}, {"MPI_LOCALNRANKS", "3"}}),
              FieldsAre("Hydra", 0, 3, 3));
  EXPECT_THAT(share_of({{"PALS_LOCAL_RANKID", "7"}, {"PALS_LOCAL_SIZE", "8"}}),
              FieldsAre("PALS", 7, 8, 8));
}

TEST(NodeShare, SlurmListsTheRanksOfEveryNode) {
  EXPECT_THAT(share_of(slurm("1")), FieldsAre("Slurm", 1, 4, 4));
  EXPECT_EQ(share_of(slurm("2")).local_ranks, 3);
  EXPECT_EQ(share_of(slurm("12")).local_ranks, 2);
  EXPECT_EQ(share_of(slurm("13")).launcher, "");
}

TEST(NodeShare, ABatchScriptIsNoRank) {
  EXPECT_EQ(share_of({{"SLURM_LOCALID", "0"}, {"SLURM_TASKS_PER_NODE", "8"}}).launcher, "");
}

TEST(NodeShare, ALauncherInsideASlurmStepKnowsBest) {
  Variables both = slurm("0");
  both.merge(open_mpi("5", "6"));

  EXPECT_THAT(share_of(both), FieldsAre("Open MPI", 5, 6, 6));
}

TEST(NodeShare, ValuesThatMakeNoSenseAreIgnored) {
  for (const Variables& variables : {open_mpi("4", "4"), open_mpi("0", "0"), open_mpi("-1", "2"),
                                     open_mpi("0", "many"), open_mpi("0", "4294967296")}) {
    EXPECT_THAT(share_of(variables), FieldsAre("", 0, 1, 1));
  }
}

TEST(NodeShare, OnlyRanksThatAreBoundTogetherShareCores) {
  const auto sharers = [](const std::string& ranks, unsigned own_cores, unsigned all_cores) {
    return share_of(open_mpi("0", ranks), own_cores, all_cores).ranks_on_same_cores;
  };
  EXPECT_EQ(sharers("8", 2, 64), 1) << "a core of two threads each";
  EXPECT_EQ(sharers("8", 8, 64), 1) << "eight cores each";
  EXPECT_EQ(sharers("8", 32, 64), 4) << "two sockets";
  EXPECT_EQ(sharers("5", 32, 64), 3) << "the fuller of two sockets";
  EXPECT_EQ(sharers("8", 16, 16), 8) << "a launcher that is itself confined";
  EXPECT_EQ(sharers("4", 1, 2), 2) << "more ranks than cores";
}

TEST(NodeShare, APoolGetsItsPartOfTheMaskAndOfTheQuota) {
  EXPECT_EQ(cpu::share_of_cores(32, std::nullopt, {.on_node = 8, .on_same_cores = 4}), 8);
  EXPECT_EQ(cpu::share_of_cores(32, 16, {.on_node = 8, .on_same_cores = 4}), 2);
  EXPECT_EQ(cpu::share_of_cores(2, std::nullopt, {.on_node = 5, .on_same_cores = 5}), 0);
}

TEST(NodeShare, APoolHasAtLeastOneThreadAndTheSettingWins) {
  const auto threads = [](const Config& config) {
    return cpu::make_cpu_devices(config, {60'000, 60'000}).front()->limits().compute_units;
  };
  EXPECT_EQ(threads({}), 1);
  EXPECT_EQ(threads({.cpu_threads = 3}), 3);
}

}  // namespace
}  // namespace weft::runtime
