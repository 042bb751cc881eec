#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

TEST(Together, EndsWhenAllItsOperationsHave) {
  const Bytes sent = pattern(rank(), large);
  Bytes from_left(large);
  Bytes from_right(large);
  together({}, [&](On all) {
    world().send(sent, right(), 0, all);
    world().send(sent, left(), 1, all);
    world().receive(from_left, left(), 0, all);
    world().receive(from_right, right(), 1, all);
  }).wait();
  EXPECT_TRUE(is_pattern(from_left, left()));
  EXPECT_TRUE(is_pattern(from_right, right()));
  EXPECT_FALSE(together({}, [](On) {}).wait().is_cancelled);
}

TEST(Together, FailsWithTheOperationThatFails) {
  const int value = 0;
  const Event both = together({}, [&](On all) {
    world().receive({}, left(), 0, all);
    world().send(one(value), right(), 0, all);
  });
  EXPECT_FAULT(both.wait(), truncated, "4 bytes");
}

TEST(Together, StartsNothingIfAnOperationIsRefused) {
  const auto add = [](On all) {
    world().send({}, right(), 1, all);
    world().send({}, ranks(), 1, all);
  };
  EXPECT_FAULT(together({}, add), wrong_rank, "");
  world().send({}, right(), 2);
  EXPECT_EQ(world().receive({}, left(), any_tag).wait().tag, 2);
}

TEST(Cancelling, WithdrawsAReceiveSoThatTheNextGetsTheMessage) {
  int withdrawn = 0;
  int kept = 0;
  const Event first = world().receive(one(withdrawn), any_source, 0);
  const Event second = world().receive(one(kept), left(), 0);
  EXPECT_TRUE(first.cancel());
  EXPECT_TRUE(first.wait().is_cancelled);
  meet();
  const int value = 8;
  world().send(one(value), right(), 0).wait();
  EXPECT_FALSE(second.wait().is_cancelled);
  EXPECT_FALSE(second.cancel());
  EXPECT_EQ(withdrawn, 0);
  EXPECT_EQ(kept, value);
}

TEST(Cancelling, WithdrawsAProbe) {
  const Event probe = world().probe(left(), 0);
  EXPECT_TRUE(probe.cancel());
  EXPECT_TRUE(probe.wait().is_cancelled);
}

TEST(Cancelling, IsTooLateForASendThatHasStarted) {
  const Bytes sent = pattern(0, large);
  Bytes got(large);
  const Event send = world().send(sent, right(), 0);
  EXPECT_FALSE(send.cancel());
  world().receive(got, left(), 0).wait();
  EXPECT_FALSE(send.wait().is_cancelled);
  EXPECT_TRUE(is_pattern(got, 0));
  EXPECT_FALSE(Event().cancel());
}

TEST(Cancelling, LosesNoMessageWhenItRacesWithOne) {
  for (int round = 0; round < 100; ++round) {
    int got = -1;
    const Event receive = world().receive(one(got), left(), 0);
    world().send(one(round), right(), 0).wait();
    const bool was_in_time = receive.cancel();
    ASSERT_EQ(receive.wait().is_cancelled, was_in_time);
    if (was_in_time) {
      ASSERT_EQ(got, -1);
      world().receive(one(got), left(), 0).wait();
    }
    ASSERT_EQ(got, round);
  }
}

}  // namespace
}  // namespace weft::test
