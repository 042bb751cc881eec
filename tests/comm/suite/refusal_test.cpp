#include <mpi.h>

#include <limits>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

constexpr std::size_t too_many = std::numeric_limits<std::size_t>::max() / 2;

/// A refused call sends nothing, and takes no place among the collectives.
class Refusals : public testing::Test {
 protected:
  void TearDown() override {
    window_.flush_all().wait();
    world().send({}, right(), 77);
    EXPECT_EQ(world().receive({}, left(), any_tag).wait().tag, 77);
    meet();
    EXPECT_THAT(window_.local(), testing::Each(0));
    EXPECT_TRUE(window_.wait(left(), Notice{}).cancel());
    meet();
  }

  std::array<int, 2> two_{1, 2};
  Window<int> window_ = Window<int>::allocate(world(), 4);
};

TEST_F(Refusals, NameAWrongRank) {
  for (const int wrong : {ranks(), -2, std::numeric_limits<int>::min()}) {
    const std::string words = "rank " + std::to_string(wrong);
    EXPECT_FAULT(world().send(two_, wrong, 0), wrong_rank, words);
    EXPECT_FAULT(world().receive(two_, wrong, 0), wrong_rank, words);
    EXPECT_FAULT(world().probe(wrong, 0), wrong_rank, words);
    EXPECT_FAULT(std::ignore = world().try_probe(wrong, 0), wrong_rank, words);
    EXPECT_FAULT(world().send_active(0, {}, two_, wrong), wrong_rank, words);
    EXPECT_FAULT(world().write(two_, wrong), wrong_rank, words);
    EXPECT_FAULT(world().read(two_, wrong), wrong_rank, words);
    EXPECT_FAULT(world().read_some(two_, wrong), wrong_rank, words);
    EXPECT_FAULT(std::ignore = world().route_to(wrong), wrong_rank, words);
    EXPECT_FAULT(std::ignore = window_.size_of(wrong), wrong_rank, words);
    EXPECT_FAULT(window_.put(two_, wrong, 0), wrong_rank, words);
    EXPECT_FAULT(window_.put(two_, wrong, 0, Notice{}), wrong_rank, words);
    EXPECT_FAULT(window_.get(two_, wrong, 0), wrong_rank, words);
    EXPECT_FAULT(window_.wait(wrong, Notice{}), wrong_rank, words);
    EXPECT_FAULT(window_.atomic(Reduction::sum, 1, wrong, 0), wrong_rank, words);
    EXPECT_FAULT(window_.compare_exchange(0, 1, wrong, 0, {}), wrong_rank, words);
    EXPECT_FAULT(window_.flush(wrong), wrong_rank, words);
  }
}

TEST_F(Refusals, KeepAnySourceForReceivesAndProbes) {
  EXPECT_FAULT(world().send(two_, any_source, 0), wrong_rank, "rank -1");
  EXPECT_FAULT(world().read(two_, any_source), wrong_rank, "rank -1");
  EXPECT_FAULT(window_.put(two_, any_source, 0), wrong_rank, "rank -1");
  EXPECT_FAULT(window_.wait(any_source, Notice{}), wrong_rank, "rank -1");
}

TEST_F(Refusals, NameANegativeTag) {
  EXPECT_FAULT(world().send(two_, right(), any_tag), invalid_argument, "tag -1");
  EXPECT_FAULT(world().receive(two_, left(), -2), invalid_argument, "tag -2");
  EXPECT_FAULT(world().probe(left(), -2), invalid_argument, "tag -2");
  EXPECT_FAULT(std::ignore = world().try_probe(left(), -2), invalid_argument, "tag -2");
}

TEST_F(Refusals, NameMemoryThatCannotBeThere) {
  int* const null = nullptr;
  EXPECT_FAULT(world().send({null, 1}, right(), 0), invalid_argument, "null");
  EXPECT_FAULT(world().receive({two_, {null, 1}}, left(), 0), invalid_argument, "null");
  EXPECT_FAULT(world().send({two_.data(), too_many}, right(), 0), invalid_argument, "at most");
  EXPECT_FAULT(world().send(BufferSpan<int>{}, right(), 0), invalid_argument, "cl_mem");
}

TEST_F(Refusals, NameAHeaderPastItsLimit) {
  const std::array<std::byte, header_limit + 1> header{};
  EXPECT_FAULT(world().send_active(0, header, {}, right()), invalid_argument, "128 bytes, not 129");
}

TEST_F(Refusals, NameAnAccessOutsideAWindow) {
  const std::string words = "rank " + std::to_string(right());
  for (const std::size_t offset : {std::size_t{3}, std::size_t{4}, too_many, too_many / 2}) {
    EXPECT_FAULT(window_.put(two_, right(), offset), outside_window, words);
    EXPECT_FAULT(window_.put(two_, right(), offset, Notice{}), outside_window, words);
    EXPECT_FAULT(window_.get(two_, right(), offset), outside_window, words);
    EXPECT_FAULT(window_.atomic(Reduction::sum, 1, right(), offset + 1), outside_window, words);
    EXPECT_FAULT(window_.compare_exchange(0, 1, right(), offset + 1, {}), outside_window, words);
  }
  EXPECT_FAULT(window_.put({}, right(), 5), outside_window, "which has 16");
  EXPECT_THAT(two_, testing::ElementsAre(1, 2));
}

TEST_F(Refusals, NameANoticeThatTheWindowLacks) {
  EXPECT_FAULT(window_.put(two_, right(), 0, Notice{8}), invalid_argument, "no notice 8");
  EXPECT_FAULT(window_.wait(left(), Notice{8}), invalid_argument, "no notice 8");
}

TEST_F(Refusals, NameNoticesThatAWindowCannotHave) {
  EXPECT_FAULT(Window<int>::allocate(world(), 1, 65537), invalid_argument, "65536 notices");
  if (ranks() > 1) {
    EXPECT_FAULT(Window<int>::allocate(world(), 1, rank()), mismatch, "notices");
  }
}

TEST_F(Refusals, NameAReductionThatDoesNotApply) {
  std::array<float, 2> floats{};
  auto window = Window<double>::allocate(world(), 1);
  EXPECT_FAULT(world().all_reduce(floats, floats, Reduction::bit_or), invalid_argument,
               "there is no bit_or");
  EXPECT_FAULT(window.atomic(Reduction::bit_xor, 1, right(), 0), invalid_argument,
               "there is no bit_xor");
  EXPECT_FAULT(world().all_reduce(two_, two_, Reduction::replace), invalid_argument, "replace");
}

TEST_F(Refusals, NameAResultOfTheWrongSize) {
  int result = 0;
  EXPECT_FAULT(world().all_reduce(two_, one(result), Reduction::sum), invalid_argument,
               "2 values has room for 1");
  EXPECT_FAULT(window_.atomic(Reduction::sum, 1, right(), 0, two_), invalid_argument,
               "one element, not 2");
}

TEST_F(Refusals, NameWhatOnlyAQueueCanDo) {
  const Event receive = world().receive({}, left(), 1);
  EXPECT_FAULT(std::ignore = receive.opencl(), invalid_state, "cl_command_queue");
  EXPECT_FAULT(std::ignore = Event().opencl(), invalid_state, "cl_command_queue");
  EXPECT_TRUE(receive.cancel());
}

TEST_F(Refusals, NameACommunicatorThatCannotBeMade) {
  EXPECT_FAULT(Communicator(MPI_COMM_NULL), invalid_argument, "MPI_COMM_NULL");
  EXPECT_FAULT(Communicator::world({.transports = "pigeon"}), invalid_argument, "pigeon");
  EXPECT_FAULT(Communicator::world({.deadline = std::chrono::seconds(-1)}), invalid_argument,
               "deadline");
}

TEST_F(Refusals, NameACommunicatorOrWindowThatWasMovedFrom) {
  Communicator communicator = Communicator::world();
  auto window = Window<int>::allocate(communicator, 2);
  const Communicator taker = std::move(communicator);
  const auto window_taker = std::move(window);
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_FAULT(communicator.barrier(), invalid_state, "moved");
  EXPECT_FAULT(window.put(two_, right(), 0), invalid_state, "moved");
  // NOLINTEND(bugprone-use-after-move)
}

TEST(WindowThatOneRankCannotMake, FailsOnAllAndSparesTheCommunicator) {
  const bool is_greedy = rank() == ranks() - 1;
  const auto allocate = [&] { Window<char>::allocate(world(), is_greedy ? 1ULL << 60 : 1); };
  if (is_greedy) {
    EXPECT_THAT(allocate, testing::Throws<Error>());
  } else {
    EXPECT_THAT(allocate, fails_with(Fault::mismatch, "rank " + std::to_string(ranks() - 1)));
  }
  EXPECT_EQ(Window<char>::allocate(world(), 1).size_of(right()), 1U);
}

}  // namespace
}  // namespace weft::test
