#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr auto rest = 100ms;

/// The processor time of all threads, as a part of `rest`. Spinning gives a whole core, or a rank's
/// share of the machine. The bound is under that, and far over what sleeping takes.
template <class Body>
void expect_to_sleep(Body body) {
  const std::clock_t before = std::clock();
  body();
  const std::chrono::duration<double> used(double(std::clock() - before) / CLOCKS_PER_SEC);
  EXPECT_LT(used / rest, 0.15);
}

TEST(Sleeping, IsWhatAnIdleRankDoes) {
  auto window = Window<int>::allocate(world(), 1);
  const Event pending = world().receive({}, any_source, 0);
  meet();
  expect_to_sleep([] { std::this_thread::sleep_for(rest); });
  EXPECT_TRUE(pending.cancel());
}

TEST(Sleeping, IsWhatAWaitingRankDoesUntilAMessageOrNoticeWakesIt) {
  WEFT_NEEDS_RANKS(2);
  auto window = Window<int>::allocate(world(), 1);
  const auto wake_all = [](auto wake) {
    std::this_thread::sleep_for(rest);
    for (int peer = 1; peer < ranks(); ++peer) {
      wake(peer).wait();
    }
  };
  meet();
  if (rank() == 0) {
    wake_all([](int peer) { return world().send({}, peer, 0); });
    meet();
    wake_all([&](int peer) { return window.put({}, peer, 0, Notice{}); });
  } else {
    expect_to_sleep([] { world().receive({}, 0, 0).wait(); });
    meet();
    expect_to_sleep([&] { window.wait(0, Notice{}).wait(); });
  }
}

TEST(Waiting, LosesNoWakeUpInAnyMode) {
  auto window = Window<int>::allocate(world(), 0);
  std::mt19937 random(rank());
  for (const Waiting waiting : {Waiting::sleep, Waiting::poll, Waiting::poll_then_sleep}) {
    set_waiting(waiting);
    for (int round = 0; round < (waiting == Waiting::poll ? 2 : 30); ++round) {
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 200));
      window.put({}, right(), 0, Notice{});
      window.wait(left(), Notice{}).wait();
      world().send({}, left(), round);
      ASSERT_EQ(world().receive({}, right(), any_tag).wait().tag, round);
    }
  }
}

/// The lines of /proc/self/maps for memory that other processes can share.
std::set<std::string> shared_mappings() {
  std::set<std::string> lines;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.find(" rw-s ") != std::string::npos) {
      lines.insert(line);
    }
  }
  return lines;
}

std::ptrdiff_t open_files() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

void use_a_new_communicator(const std::function<void()>& meanwhile) {
  Communicator communicator = Communicator::world();
  auto window = Window<int>::allocate(communicator, large);
  for (int peer = 0; peer < ranks(); ++peer) {
    window.put({}, peer, 0, Notice{});
  }
  window.flush_all().wait();
  communicator.barrier().wait();
  meanwhile();
}

TEST(SharedMemory, HasNoNameThatCouldOutliveItsProcesses) {
  const std::set<std::string> before = shared_mappings();
  use_a_new_communicator([&] {
    int made = 0;
    for (const std::string& line : shared_mappings()) {
      if (!before.contains(line)) {
        ++made;
        EXPECT_THAT(line, HasSubstr("(deleted)"));
      }
    }
    EXPECT_GE(made, setup().has_shm ? ranks() - 1 : 0);
    for (const auto& file : std::filesystem::directory_iterator("/dev/shm")) {
      EXPECT_THAT(file.path().string(), testing::Not(HasSubstr("weft")));
    }
  });
}

TEST(Communicators, GiveBackTheirFilesAndSharedMemory) {
  constexpr int rounds = 6;
  use_a_new_communicator([] {});
  const std::ptrdiff_t files = open_files();
  const std::size_t mappings = shared_mappings().size();
  for (int round = 0; round < rounds; ++round) {
    use_a_new_communicator([] {});
  }
  EXPECT_TRUE(comes_true([&] { return open_files() < files + rounds; }));
  EXPECT_TRUE(comes_true([&] { return shared_mappings().size() < mappings + rounds; }));
}

}  // namespace
}  // namespace weft::test
