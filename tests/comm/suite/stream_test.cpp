#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

TEST(ByteStreams, KeepTheirBytesWhereverEitherSideCuts) {
  std::mt19937 random(rank());
  for (const std::size_t size : {std::size_t{300}, 100 * kib, 3 * mib}) {
    Bytes sent = pattern(rank(), size);
    Bytes got = blank(size);
    std::vector<Event> events;
    for (const auto piece : cut(sent, size < mib ? 40 : 4, random)) {
      events.push_back(world().write(In::scattered(cut(piece, 2, random)), right()));
    }
    for (const auto piece : cut(got, 25, random)) {
      events.push_back(world().read(Out::scattered(cut(piece, 3, random)), left()));
      if (random() % 2 == 0) {
        const Status status = events.back().wait();
        EXPECT_EQ(status.bytes, piece.size());
        EXPECT_EQ(status.source, left());
      }
    }
    wait_all(events);
    EXPECT_TRUE(is_pattern(got, left()));
  }
}

TEST(ByteStreams, GiveReadSomeWhatThereIs) {
  const Bytes sent = pattern(0, 10 + large);
  Bytes got = blank(sent.size() + 100);
  const Event first = world().read_some(got, left());
  world().write({}, right());
  world().write({sent.data(), 10}, right());
  EXPECT_EQ(first.wait().bytes, 10U);
  meet();

  const Event write = world().write(ByteView(sent).subspan(10), right());
  for (std::size_t done = 10; done < sent.size();) {
    const std::size_t room = std::min(got.size() - done, 70 * kib);
    const std::size_t bytes = world().read_some({&got[done], room}, left()).wait().bytes;
    ASSERT_GT(bytes, 0U);
    ASSERT_LE(bytes, room);
    done += bytes;
  }
  write.wait();
  EXPECT_TRUE(is_pattern(ByteView(got).first(sent.size()), 0));
  EXPECT_TRUE(is_blank(ByteView(got).subspan(sent.size())));
}

TEST(ByteStreams, AreOneForEachPairOfRanks) {
  for (int peer = 0; peer < ranks(); ++peer) {
    const int value = (10 * rank()) + peer;
    world().write(one(value), peer).wait();
  }
  for (int peer = ranks() - 1; peer >= 0; --peer) {
    int value = -1;
    world().read(one(value), peer).wait();
    EXPECT_EQ(value, (10 * peer) + rank());
  }
}

TEST(ByteStreams, NeedNoBytesForAnEmptyRead) {
  EXPECT_EQ(world().read({}, left()).wait().bytes, 0U);
}

TEST(ByteStreams, LetAReadBeCancelledOnlyBeforeItsFirstByte) {
  std::array<char, 2> got{};
  const Event withdrawn = world().read(got, left());
  EXPECT_TRUE(withdrawn.cancel());
  EXPECT_TRUE(withdrawn.wait().is_cancelled);

  const Event begun = world().read(got, left());
  meet();
  world().write({"a", 1}, right());
  world().send({}, right(), 0);
  world().receive({}, left(), 0).wait();
  EXPECT_FALSE(begun.cancel());
  meet();
  world().write({"b", 1}, right());
  EXPECT_EQ(begun.wait().bytes, 2U);
  EXPECT_THAT(got, testing::ElementsAre('a', 'b'));
}

TEST(ByteStreams, EndWhenTheWriterCloses) {
  WEFT_NEEDS_RANKS(2);
  Communicator brief = Communicator::world();
  if (rank() == 0) {
    const Bytes sent = pattern(0, 100);
    for (int peer = 1; peer < ranks(); ++peer) {
      brief.write(sent, peer).wait();
    }
    return;
  }
  Bytes got = blank(150);
  EXPECT_EQ(brief.read({got.data(), 60}, 0).wait().bytes, 60U);
  EXPECT_EQ(brief.read({&got[60], 90}, 0).wait().bytes, 40U);
  EXPECT_EQ(brief.read_some(got, 0).wait().bytes, 0U);
  EXPECT_EQ(brief.read(got, 0).wait().bytes, 0U);
  EXPECT_TRUE(is_pattern(ByteView(got).first(100), 0));
  EXPECT_TRUE(is_blank(ByteView(got).subspan(100)));
}

}  // namespace
}  // namespace weft::test
