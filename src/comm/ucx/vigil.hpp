#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "comm/progress.hpp"
#include "comm/ucx/peer.hpp"

namespace weft::comm::ucx {

/// Names a process among those of all hosts.
struct ProcessName {
  static const ProcessName& own();

  std::array<char, 36> boot{};  ///< The kernel's random id.
  pid_t pid = 0;
  std::uint64_t pid_namespace = 0;
};

/// Notices the end of peers on this host. Shared memory has no socket that would close, and UCX's
/// keepalive stalls, for all peers, behind one that has not answered or whose queue is full.
class Vigil {
 public:
  static constexpr std::chrono::milliseconds interval{400};

  /// Does nothing if the process is out of sight.
  void watch(std::shared_ptr<Peer> peer, const ProcessName& name);
  [[nodiscard]] bool is_idle() const { return watched_.empty(); }

  /// Loses the peers that have ended, unless it looked a moment ago.
  void look();

 private:
  struct Watched {
    std::shared_ptr<Peer> peer;
    pid_t pid;
  };

  std::vector<Watched> watched_;
  Clock::time_point last_look_;
};

}  // namespace weft::comm::ucx
