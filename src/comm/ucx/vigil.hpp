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
///
/// They all write to one queue of this process's, each claiming a place and then filling it. One
/// that dies in between jams the queue for good. So after a loss the process sends itself an echo,
/// and if that does not come, it gives up on the whole host rather than wait for ever.
class Vigil {
 public:
  static constexpr std::chrono::milliseconds interval{400};

  /// Does nothing if the process is out of sight.
  void watch(std::shared_ptr<Peer> peer, const ProcessName& name);
  [[nodiscard]] bool is_idle() const { return watched_.empty() && !awaits_echo_; }

  /// Loses the peers that have ended, unless it looked a moment ago. `is_quiet` if a poll has just
  /// found nothing.
  void look(bool is_quiet);
  void hear_echo(std::int32_t number) { awaits_echo_ &= number != last_echo_; }

 private:
  struct Watched {
    std::shared_ptr<Peer> peer;
    pid_t pid;
  };

  void send_echo();
  void give_up_if_jammed();

  std::vector<Watched> watched_;
  Clock::time_point last_look_;
  std::shared_ptr<Peer> self_;
  std::int32_t last_echo_ = 0;
  bool awaits_echo_ = false;
  int quiet_looks_ = 0;  ///< Since the echo was sent. A suspended process counts none.
};

}  // namespace weft::comm::ucx
