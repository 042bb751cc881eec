#include <mutex>
#include <thread>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

TEST(Threads, InjectAtOnce) {
  constexpr int threads = 6;
  constexpr std::size_t slab = 20 * kib;
  auto window = Window<unsigned char>::allocate(world(), threads * slab, threads);
  in_threads(threads, [&](int thread) {
    const Notice notice{static_cast<std::uint32_t>(thread)};
    for (int round = 0; round < 12; ++round) {
      const std::size_t size = round % 3 == 0 ? slab : 64;
      const std::size_t seed = (100 * thread) + round;
      const Bytes sent = pattern(seed, size);
      Bytes got(size);
      const Event put = window.put(sent, right(), thread * slab, notice);
      window.wait(left(), notice).wait();
      EXPECT_TRUE(is_pattern(window.local().subspan(thread * slab, size), seed));
      // This goes against the puts, and so allows the next.
      const Event send = world().send(sent, left(), thread);
      world().receive(got, right(), thread).wait();
      EXPECT_TRUE(is_pattern(got, seed));
      put.wait();
      send.wait();
    }
  });
}

TEST(Threads, ThatTakeTurnsKeepTheOrderOfTheirSends) {
  constexpr int count = 120;
  std::vector<Bytes> sent;
  std::vector<Event> sends;
  std::mutex turn;
  in_threads(4, [&](int) {
    for (int index = 0; index < count / 4; ++index) {
      const std::scoped_lock lock(turn);
      const auto number = static_cast<Tag>(sent.size());
      sent.push_back(pattern(number, number % 5 == 0 ? 20 * kib : 8));
      sends.push_back(world().send(sent.back(), right(), number));
      std::this_thread::yield();
    }
  });
  meet();
  Bytes got(20 * kib);
  for (Tag number = 0; number < count; ++number) {
    const Status status = world().receive(got, left(), any_tag).wait();
    ASSERT_EQ(status.tag, number);
    EXPECT_TRUE(is_pattern(ByteView(got).first(status.bytes), number));
  }
  wait_all(sends);
}

TEST(Threads, ThatWriteToOneStreamAtOnceDoNotMixTheirBytes) {
  constexpr int threads = 3;
  constexpr std::size_t size = (4 * mib) + 1;
  Bytes got(threads * size);
  const Event read = world().read(got, left());
  in_threads(threads, [](int thread) {
    const Bytes sent(size, thread);
    world().write(sent, right()).wait();
  });
  read.wait();
  for (auto start = got.begin(); start != got.end(); start += size) {
    EXPECT_EQ(std::count(start, start + size, *start), size);
  }
}

TEST(Threads, ShareWildcardMessagesWithNoneTakenTwice) {
  constexpr int threads = 4;
  constexpr int each = 25;
  std::vector<int> counts(threads * each);
  in_threads(threads, [&](int thread) {
    for (int index = 0; index < each; ++index) {
      int value = (thread * each) + index;
      world().send(one(value), right(), 0).wait();
      world().receive(one(value), any_source, 0).wait();
      ++counts.at(value);
    }
  });
  EXPECT_THAT(counts, testing::Each(1));
}

TEST(Threads, AllWakeWhenTheEventThatTheyWaitForEndsOrIsCancelled) {
  const Event message = world().receive({}, left(), 0);
  const Event never = world().receive({}, left(), 1);
  in_threads(5, [&](int thread) {
    if (thread == 4) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));  // Lets the others fall asleep.
      world().send({}, right(), 0);
      EXPECT_TRUE(never.cancel());
    } else {
      EXPECT_EQ((thread % 2 == 0 ? message : never).wait().is_cancelled, thread % 2 != 0);
    }
  });
}

TEST(Threads, RunCollectivesOfSeveralCommunicatorsAtOnce) {
  std::array several{Communicator::world(), Communicator::world()};
  in_threads(2, [&](int thread) {
    for (int round = 0; round < 20; ++round) {
      int value = round + thread;
      several[thread].all_reduce(one(value), one(value), Reduction::sum).wait();
      EXPECT_EQ(value, (round + thread) * ranks());
    }
  });
}

}  // namespace
}  // namespace weft::test
