#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "comm/harness/ranks.hpp"

namespace weft::test {

using namespace comm;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

inline constexpr int victim = 1;
/// More than the queues and sockets between two ranks hold.
inline constexpr std::size_t huge = std::size_t{24} << 20;

/// A job in which something happens to one rank. A process plays one scene, and all are on one
/// host.
class Scene {
 public:
  explicit Scene(std::chrono::milliseconds deadline = {});

  [[nodiscard]] bool is_victim() const { return world.rank() == victim; }

  /// The victim answers until it is killed.
  void keep_the_victim_here();

  // All survivors call these together.

  /// Passes a number round the survivors, from rank 0, and returns it.
  std::int64_t meet(std::int64_t number = 0);
  /// Rank 0 does it. Returns the time just before.
  Clock::time_point at_once(const std::function<void()>& deed);
  Clock::time_point signal_the_victim(int signal);
  /// Returns when it has really stopped.
  Clock::time_point stop_the_victim();

  Communicator world;

 private:
  pid_t victim_pid_ = 0;
};

inline auto fails_for_the_victim() {
  return testing::AllOf(fails_with(Fault::peer_lost, "rank " + std::to_string(victim)),
                        testing::Throws<Error>(testing::Property("rank", &Error::rank, victim)));
}

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// One operation of each kind that needs the victim, which does nothing for any of them.
class Operations {
 public:
  /// `window` is in the program's own memory, so that reaching it needs the victim too.
  Operations(Communicator& world, Window<std::int64_t>& window);

  void expect_all_pending() const;
  void expect_all_to_fail() const;

 private:
  std::vector<char> out_ = std::vector<char>(huge);
  std::vector<char> in_ = std::vector<char>(huge);
  std::array<std::int64_t, 8> numbers_{};
  std::vector<std::pair<std::string, Event>> events_;
};

}  // namespace weft::test
