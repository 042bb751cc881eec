#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <thread>

#include "comm/harness/ranks.hpp"
#include "support/eventually.hpp"

namespace weft::test {
namespace {

using namespace comm;
using testing::HasSubstr;

/// Each worker of UCX has one, and more are not made once messages flow.
int event_descriptors() {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code closed;
    count += std::filesystem::read_symlink(entry, closed) == "anon_inode:[eventfd]" ? 1 : 0;
  }
  return count;
}

void exchange(Tag tag) {
  Tag got = -1;
  const Event sent = world().send(one(tag), right(), tag);
  world().receive(one(got), left(), tag).wait();
  sent.wait();
  EXPECT_EQ(got, tag);
}

TEST(Ucx, UsesSharedMemoryUnlessTheUserSaysOtherwise) {
  EXPECT_THAT(world().route_to(right()).messages, HasSubstr(setup().is_tcp ? "tcp/lo" : "posix"));
}

TEST(Ucx, MakesNoSystemVSegmentThatOthersCouldRead) {
  exchange(0);
  std::ifstream segments("/proc/sysvipc/shm");
  segments.ignore(1000, '\n');
  std::string skipped;
  int mode = 0;
  for (pid_t maker = 0;
       segments >> skipped >> skipped >> std::oct >> mode >> std::dec >> skipped >> maker;
       segments.ignore(1000, '\n')) {
    EXPECT_FALSE(maker == getpid() && (mode & 077) != 0);
  }
}

TEST(Lanes, AreNotMadeForThreadsThatTakeTurns) {
  exchange(0);
  const int before = event_descriptors();
  for (int turn = 0; turn < 50; ++turn) {
    std::jthread([] { exchange(1); }).join();
    exchange(2);
  }
  EXPECT_EQ(event_descriptors(), before);
}

/// Runs with WEFT_COMM_LANES=3.
TEST(Lanes, AreMadeUpToTheLimitForThreadsThatSendAtOnceAndLoseNothing) {
  constexpr int further_lanes = 2;
  constexpr int threads = 4;
  std::array<std::atomic<int>, threads> expected{};
  world().set_handler(0, [&](Message& message) {
    std::array<int, 2> numbers{};
    std::memcpy(numbers.data(), message.header().data(), sizeof numbers);
    EXPECT_EQ(numbers[1], expected.at(numbers[0])++);
  });
  exchange(0);
  const int before = event_descriptors();
  std::array<int, threads> sent{};
  const auto burst = [&](int thread) {
    for (int count = 0; count < 2000; ++count) {
      const std::array numbers{thread, sent.at(thread)++};
      world().send_active(0, std::as_bytes(std::span(numbers)), {}, right());
    }
  };
  for (int bursts_left = 3; bursts_left > 0;) {
    std::vector<std::jthread> senders(threads);
    for (int thread = 0; thread < threads; ++thread) {
      senders[thread] = std::jthread(burst, thread);
    }
    senders.clear();
    bursts_left -= event_descriptors() > before ? 1 : 0;
  }
  EXPECT_LE(event_descriptors(), before + further_lanes);

  std::array<int, threads> sent_by_left{};
  world().send(sent, right(), 0).wait();
  world().receive(sent_by_left, left(), 0).wait();
  // Handlers may still be running.
  EXPECT_TRUE(eventually(
      [&] { return std::equal(expected.begin(), expected.end(), sent_by_left.begin()); }));
}

}  // namespace
}  // namespace weft::test
