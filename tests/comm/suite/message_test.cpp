#include <algorithm>
#include <limits>
#include <numeric>
#include <thread>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

/// Sends `size` bytes round the ring, to a receive that is posted before or after they arrive.
void pass_on(std::size_t size, bool is_expected) {
  SCOPED_TRACE(testing::Message() << size << (is_expected ? " expected" : " unexpected"));
  const Bytes sent = pattern(size + rank(), size);
  Bytes got = blank(size + 3);
  Event receive;
  if (is_expected) {
    receive = world().receive(got, left(), 1);
    meet();
  }
  const Event send = world().send(sent, right(), 1);
  if (!is_expected) {
    EXPECT_THAT(world().probe(left(), 1).wait(), is_message(left(), 1, size));
    receive = world().receive(got, left(), 1);
  }
  EXPECT_THAT(receive.wait(), is_message(left(), 1, size));
  send.wait();
  EXPECT_TRUE(is_pattern(ByteView(got).first(size), size + left()));
  EXPECT_TRUE(is_blank(ByteView(got).subspan(size)));
}

TEST(Messages, ArriveWholeAroundEveryThreshold) {
  for (const std::size_t threshold :
       {std::size_t{1}, eager_limit, 16 * kib, 64 * kib, 128 * kib, mib, 2 * mib}) {
    pass_on(threshold - 1, true);
    pass_on(threshold, true);
    pass_on(threshold, false);
    pass_on(threshold + 1, true);
    pass_on(threshold + 1, false);
  }
  pass_on(0, false);
}

TEST(Messages, ArriveWholeAndInOrderPastSixteenMebibytes) {
  constexpr std::size_t size = (16 * mib) + 5;
  const Bytes sent = pattern(1, rank() == 0 ? size : 0);
  std::vector<Event> sends;
  if (rank() == 0) {
    sends.push_back(world().send(sent, ranks() - 1, 1));
    sends.push_back(world().send({}, ranks() - 1, 2));
  }
  if (rank() == ranks() - 1) {
    Bytes got(size);
    EXPECT_THAT(world().receive(got, 0, any_tag).wait(), is_message(0, 1, size));
    EXPECT_THAT(world().receive({}, 0, any_tag).wait(), is_message(0, 2, 0));
    EXPECT_TRUE(is_pattern(got, 1));
  }
  wait_all(sends);
}

TEST(Messages, CarryTypedElements) {
  struct Point {
    double x;
    int id;
  };
  const std::array<Point, 2> sent{{{0.5, rank()}, {1.5, 7}}};
  std::vector<Point> got(5);
  world().send(sent, right(), 0);
  EXPECT_EQ(world().receive({got.data(), got.size()}, left(), 0).wait().count<Point>(), 2U);
  EXPECT_THAT(got[0], testing::FieldsAre(0.5, left()));
  EXPECT_THAT(got[1], testing::FieldsAre(1.5, 7));
  meet();
}

TEST(Messages, UpToTheEagerLimitNeedNoReceiveToEnd) {
  constexpr int count = 100;
  Bytes buffer;
  for (int index = 0; index < count; ++index) {
    buffer = pattern(index, eager_limit);
    world().send(buffer, right(), 0).wait();
  }
  meet();
  for (int index = 0; index < count; ++index) {
    world().receive(buffer, left(), 0).wait();
    ASSERT_TRUE(is_pattern(buffer, index));
  }
}

TEST(Messages, KeepTheirOrderWhenMoreWaitThanSharedMemoryHolds) {
  constexpr std::size_t count = 100;
  const auto size_of = [](std::size_t index) { return eager_limit + 1 + (index * 701); };
  std::vector<Bytes> sent(count);
  std::vector<Event> sends(count);
  for (std::size_t index = 0; index < count; ++index) {
    sent[index] = pattern(index, size_of(index));
    sends[index] = world().send(sent[index], right(), 0);
  }
  meet();
  for (std::size_t index = 0; index < count; ++index) {
    Bytes got = blank(size_of(index));
    EXPECT_THAT(world().receive(got, left(), 0).wait(), is_message(left(), 0, got.size()));
    EXPECT_TRUE(is_pattern(got, index));
  }
  std::ranges::for_each(sends, &Event::wait);
}

TEST(Messages, GoOnWhenTheirEventsAreDropped) {
  const Bytes sent = pattern(rank(), large);
  Bytes got(large);
  int small = -1;
  world().receive(one(small), left(), 1);
  const int five = 5;
  world().send(one(five), right(), 1);
  world().send(sent, right(), 0);
  world().receive(got, left(), 0).wait();
  EXPECT_TRUE(is_pattern(got, left()));
  EXPECT_EQ(small, 5);
  meet();
}

TEST(Messages, EndForAProgramThatOnlyAsksWhetherTheyHave) {
  const Bytes sent = pattern(rank(), large);
  Bytes got(large);
  const Event receive = world().receive(got, left(), 0);
  EXPECT_FALSE(receive.is_done());
  meet();
  const Event send = world().send(sent, right(), 0);
  while (!receive.is_done() || !send.is_done()) {
    std::this_thread::yield();
  }
  EXPECT_TRUE(is_pattern(got, left()));
  EXPECT_THAT(receive.wait(), is_message(left(), 0, large));
}

TEST(Tags, PickMessagesOutOfOrderByAllTheirBits) {
  const std::array<Tag, 5> tags{0, 1, Tag{1} << 32, (Tag{1} << 32) + 1,
                                std::numeric_limits<Tag>::max()};
  for (const Tag& tag : tags) {
    world().send(one(tag), right(), tag).wait();
  }
  for (const Tag tag : {tags[4], tags[3], tags[2], tags[1], tags[0]}) {
    Tag got = -1;
    EXPECT_THAT(world().receive(one(got), left(), tag).wait(), is_message(left(), tag, sizeof got));
    EXPECT_EQ(got, tag);
  }
}

TEST(Wildcards, TakeEachSendersMessagesInOrder) {
  constexpr int each = 20;
  for (int index = 0; index < each; ++index) {
    const int value = (100 * rank()) + index;
    world().send(one(value), 0, each - index).wait();
  }
  std::vector<int> next(ranks());
  for (int count = 0; rank() == 0 && count < each * ranks(); ++count) {
    int value = -1;
    const Status status = world().receive(one(value), any_source, any_tag).wait();
    const int index = next.at(status.source)++;
    EXPECT_EQ(value, (100 * status.source) + index);
    EXPECT_EQ(status.tag, each - index);
  }
}

TEST(Wildcards, DoNotChangeThatTheEarliestReceiveWins) {
  std::array<int, 5> got{};
  std::vector<Event> receives;
  receives.push_back(world().receive(one(got[0]), any_source, 3));
  receives.push_back(world().receive(one(got[1]), left(), 3));
  receives.push_back(world().receive(one(got[2]), any_source, any_tag));
  receives.push_back(world().receive(one(got[3]), left(), any_tag));
  receives.push_back(world().receive(one(got[4]), left(), 3));
  meet();
  for (int value = 1; value <= 5; ++value) {
    world().send(one(value), right(), 3).wait();
  }
  wait_all(receives);
  EXPECT_THAT(got, ElementsAre(1, 2, 3, 4, 5));
}

TEST(Wildcards, SeeNothingButTaggedMessages) {
  const Event receive = world().receive({}, any_source, any_tag);
  int value = 1;
  world().write(one(value), right()).wait();
  world().read(one(value), left()).wait();
  world().all_reduce(one(value), one(value), Reduction::sum).wait();
  EXPECT_EQ(world().try_probe(any_source, any_tag), std::nullopt);
  EXPECT_TRUE(receive.cancel());
}

TEST(Order, HoldsAcrossSizes) {
  const std::array<std::size_t, 8> sizes{large, 1, eager_limit + 1, 0, mib, eager_limit, large, 8};
  std::vector<Bytes> sent;
  std::vector<Event> sends;
  for (const std::size_t size : sizes) {
    sent.push_back(pattern(sent.size(), size));
    sends.push_back(world().send(sent.back(), right(), 0));
  }
  Bytes got(mib);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    ASSERT_EQ(world().receive(got, left(), 0).wait().bytes, sizes[index]);
    EXPECT_TRUE(is_pattern(ByteView(got).first(sizes[index]), index));
  }
  wait_all(sends);
}

TEST(Order, HoldsThroughABurstThatFillsEveryQueue) {
  std::vector<int> sent(2000);
  std::iota(sent.begin(), sent.end(), 0);
  std::vector<Event> events;
  events.reserve(2 * sent.size());
  for (const int& value : sent) {
    events.push_back(world().send(one(value), right(), 0));
  }
  std::vector<int> got(sent.size());
  for (int& value : got) {
    events.push_back(world().receive(one(value), left(), 0));
  }
  wait_all(events);
  EXPECT_EQ(got, sent);
}

TEST(Probes, FindWhatAReceiveWouldAndLeaveIt) {
  EXPECT_EQ(world().try_probe(any_source, any_tag), std::nullopt);
  const Event early = world().probe(any_source, 6);
  meet();
  const Bytes sent = pattern(0, 30);
  world().send({sent.data(), 10}, right(), 5).wait();
  world().send(sent, right(), 6).wait();

  EXPECT_THAT(early.wait(), is_message(left(), 6, 30));
  EXPECT_THAT(world().probe(left(), any_tag).wait(), is_message(left(), 5, 10));
  EXPECT_THAT(world().try_probe(any_source, 6), testing::Optional(is_message(left(), 6, 30)));
  EXPECT_EQ(world().try_probe(left(), 7), std::nullopt);
  Bytes got(30);
  EXPECT_THAT(world().receive(got, left(), any_tag).wait(), is_message(left(), 5, 10));
  EXPECT_THAT(world().receive(got, left(), any_tag).wait(), is_message(left(), 6, 30));
  EXPECT_EQ(world().try_probe(left(), any_tag), std::nullopt);
}

TEST(Probes, DoNotSeeAMessageThatAnEarlierReceiveTakes) {
  const Event receive = world().receive({}, left(), any_tag);
  const Event probe = world().probe(left(), any_tag);
  meet();
  world().send({}, right(), 1);
  world().send({}, right(), 2);
  EXPECT_EQ(receive.wait().tag, 1);
  EXPECT_EQ(probe.wait().tag, 2);
  world().receive({}, left(), 2).wait();
}

TEST(Truncation, FillsTheBufferConsumesTheMessageAndSparesTheSender) {
  using Sizes = std::pair<std::size_t, std::size_t>;
  for (const auto& [size, room] :
       {Sizes{9, 8}, Sizes{1, 0}, Sizes{eager_limit + 1, eager_limit}, Sizes{large, 100},
        Sizes{large, 0}, Sizes{large, large - 1}, Sizes{(2 * mib) + 9, mib + 1}}) {
    SCOPED_TRACE(testing::Message() << size << " into " << room);
    const Bytes sent = pattern(size, size);
    Bytes got = blank(size);
    const Event send = world().send(sent, right(), 1);
    world().send({}, right(), 2);
    const Event receive = world().receive({got.data(), room}, left(), any_tag);
    EXPECT_FAULT(receive.wait(), truncated, std::to_string(size) + " bytes");
    EXPECT_TRUE(is_pattern(ByteView(got).first(room), size));
    EXPECT_TRUE(is_blank(ByteView(got).subspan(room)));
    EXPECT_THAT(world().receive({}, left(), any_tag).wait(), is_message(left(), 2, 0));
    EXPECT_NO_THROW(send.wait());
  }
}

TEST(ScatteredBuffers, TravelAsIfTheyLayEndToEnd) {
  const int id = rank();
  const std::array<short, 3> body{1, 2, 3};
  world().send({one(id), body}, right(), 0).wait();
  int got_id = -1;
  std::array<short, 2> front{};
  std::array<short, 2> back{};
  EXPECT_EQ(world().receive({one(got_id), front, back}, left(), 0).wait().bytes, 10U);
  EXPECT_EQ(got_id, left());
  EXPECT_THAT(front, ElementsAre(1, 2));
  EXPECT_THAT(back, ElementsAre(3, 0));
}

TEST(ScatteredBuffers, MayBeCutDifferentlyOnEitherSide) {
  std::mt19937 random(rank());
  using Counts = std::pair<std::size_t, std::size_t>;
  for (const std::size_t size : {std::size_t{40}, eager_limit, large}) {
    for (const auto& [from, into] :
         {Counts{7, 1}, Counts{1, 7}, Counts{3, 5}, Counts{1500, 1100}}) {
      // Pieces in reverse, so that nothing can take them for one run of memory.
      const auto backwards = [&](Bytes& memory, std::size_t count) {
        auto pieces = cut(memory, count, random);
        std::ranges::reverse(pieces);
        return pieces;
      };
      const Bytes whole = pattern(from, size);
      Bytes sent(size);
      Bytes got = blank(size);
      const auto sources = backwards(sent, from);
      const auto targets = backwards(got, into);
      const unsigned char* next = whole.data();
      for (const auto piece : sources) {
        std::copy_n(std::exchange(next, next + piece.size()), piece.size(), piece.data());
      }

      const Event send = world().send(In::scattered(sources), right(), 0);
      EXPECT_EQ(world().receive(Out::scattered(targets), left(), 0).wait().bytes, size);
      send.wait();

      Bytes joined;
      for (const auto piece : targets) {
        joined.insert(joined.end(), piece.data(), piece.data() + piece.size());
      }
      EXPECT_TRUE(is_pattern(joined, from)) << size << " bytes, " << from << " to " << into;
    }
  }
}

}  // namespace
}  // namespace weft::test
