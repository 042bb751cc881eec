#include <mpi.h>

#include <atomic>
#include <optional>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

TEST(Closing, FailsWhatIsPendingAndLeavesEventsUsable) {
  Event done;
  Event pending;
  {
    Communicator brief(MPI_COMM_WORLD);
    pending = brief.receive({}, rank(), 1);
    brief.send({}, right(), 0);
    done = brief.receive({}, left(), 0);
    done.wait();
  }
  EXPECT_THAT(done.wait(), is_message(left(), 0, 0));
  EXPECT_TRUE(pending.is_done());
  EXPECT_FAULT(pending.wait(), invalid_state, "closed");
}

TEST(Closing, LeavesAWindowThatRefusesOperations) {
  std::optional<Communicator> brief(MPI_COMM_WORLD);
  auto window = Window<int>::allocate(*brief, 1);
  window.local()[0] = 5;
  brief.reset();
  EXPECT_FAULT(window.put(window.local(), right(), 0).wait(), invalid_state, "closed");
  EXPECT_EQ(window.local()[0], 5);
}

TEST(Closing, TellsThePeersAfterAllThatWasSent) {
  WEFT_NEEDS_RANKS(2);
  Communicator brief(MPI_COMM_WORLD);
  const int leaver = ranks() - 1;
  int value = 0;
  if (rank() == leaver) {
    for (value = 0; value < leaver; ++value) {
      brief.send(one(value), value, 0).wait();
    }
    return;
  }
  try {
    brief.receive({}, leaver, 1).wait();
    ADD_FAILURE() << "a message came from nowhere";
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::peer_left);
    EXPECT_EQ(error.rank(), leaver);
    EXPECT_THAT(error.what(), HasSubstr("rank " + std::to_string(leaver)));
  }
  brief.receive(one(value), leaver, 0).wait();
  EXPECT_EQ(value, rank());

  const Bytes unwanted = pattern(0, large);
  EXPECT_FAULT(brief.send(unwanted, leaver, 0).wait(), peer_left, "closed");
  EXPECT_FAULT(brief.probe(leaver, any_tag).wait(), peer_left, "closed");
  EXPECT_FAULT(brief.barrier().wait(), peer_left, "closed");
}

TEST(Closing, DoesNotWaitForMessagesThatNobodyReceives) {
  const Bytes unwanted = pattern(0, large);
  Event send;
  {
    Communicator brief(MPI_COMM_WORLD);
    brief.send({}, right(), 0);
    send = brief.send(unwanted, right(), 0);
    brief.probe(left(), 0).wait();
  }
  EXPECT_TRUE(send.is_done());
}

TEST(Closing, LeavesAGatherFromAnySourceItsOwnRanksMessage) {
  Communicator brief(MPI_COMM_WORLD);
  if (rank() != 0) {
    brief.send({}, 0, 0).wait();
    return;
  }
  for (int peer = 1; peer < ranks(); ++peer) {
    EXPECT_FAULT(brief.receive({}, peer, 1).wait(), peer_left, "closed");
    brief.receive({}, any_source, 0).wait();
  }
  const Event own = brief.receive({}, any_source, 0);
  brief.send({}, 0, 0);
  EXPECT_THAT(own.wait(), is_message(0, 0, 0));
}

TEST(Closing, FailsTheRepliesOfAHandlerRatherThanThrowInIt) {
  std::atomic<int> handled = 0;
  Communicator brief(MPI_COMM_WORLD);
  brief.set_handler(0, [&](Message& message) {
    ++handled;
    brief.send_active(0, {}, {}, message.source());
  });
  brief.send_active(0, {}, {}, right());
  while (handled < 50 && rank() == 0) {
    std::ignore = brief.try_probe(rank(), 0);
  }
  brief.barrier().wait();
  EXPECT_TRUE(rank() != 0 || handled >= 50);
}

TEST(Closing, OfAWindowFailsThoseWhoWaitForItsNotices) {
  WEFT_NEEDS_RANKS(2);
  auto window = Window<int>::allocate(world(), 1);
  window.put({}, right(), 0, Notice{});
  if (rank() == 1) {
    window.wait(0, Notice{}).wait();
    EXPECT_FAULT(window.wait(0, Notice{}).wait(), peer_left, "rank 0 has closed the window");
  }
}

TEST(Closing, ByAnExceptionWaitsForNobodyAndFailsWhatWaitsForThatRank) {
  WEFT_NEEDS_RANKS(2);
  const auto live = [] {
    Communicator brief(MPI_COMM_WORLD);
    const auto window = Window<int>::allocate(brief, 1);
    if (rank() == 0) {
      throw std::range_error("of the program's own");
    }
    meet();  // Which rank 0 reaches only after it has closed.
    EXPECT_FAULT(brief.receive({}, 0, 0).wait(), peer_left, "rank 0");
    EXPECT_FAULT(brief.receive({}, any_source, 0).wait(), peer_left, "rank 0");
  };
  try {
    live();
  } catch (const std::range_error&) {
    meet();
  }
}

}  // namespace
}  // namespace weft::test
