#include "comm/ucx/vigil.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <utility>

#include "comm/ucx/station.hpp"

namespace weft::comm::ucx {
namespace {

/// A second or two, in case a live peer has lost its core in the middle of a message.
constexpr int quiet_looks_of_a_jam = 5;

}  // namespace

const ProcessName& ProcessName::own() {
  static const ProcessName name = [] {
    ProcessName found{.pid = getpid()};
    std::ifstream boot("/proc/sys/kernel/random/boot_id");
    if (struct stat pids{};
        boot.read(found.boot.data(), found.boot.size()) && stat("/proc/self/ns/pid", &pids) == 0) {
      found.pid_namespace = pids.st_ino;
    }
    return found;
  }();
  return name;
}

void Vigil::watch(std::shared_ptr<Peer> peer, const ProcessName& name) {
  const ProcessName& own = ProcessName::own();
  if (own.pid_namespace == 0 || name.pid_namespace != own.pid_namespace || name.boot != own.boot) {
    return;
  }
  if (name.pid == own.pid) {
    self_ = std::move(peer);
  } else {
    watched_.push_back({std::move(peer), name.pid});
  }
  give_up_if_jammed();
}

void Vigil::look(bool is_quiet) {
  const Clock::time_point now = Clock::now();
  if (now - last_look_ < interval / 2) {
    return;
  }
  last_look_ = now;
  const std::size_t losses = std::erase_if(watched_, [](const Watched& watched) {
    if (kill(watched.pid, 0) != 0 && errno == ESRCH) {
      watched.peer->station.lose(*watched.peer, "its process has ended");
    }
    return watched.peer->is_lost.load();
  });
  if (losses > 0 && self_ && !self_->is_lost) {
    send_echo();
  } else if (awaits_echo_ && is_quiet) {
    ++quiet_looks_;
    give_up_if_jammed();
  }
}

void Vigil::send_echo() {
  awaits_echo_ = true;
  quiet_looks_ = 0;
  Progress::later([self = self_, number = ++last_echo_] {
    Done nothing;
    std::ignore =
        self->station.send(*self, {.mailbox = echo_key, .source = number}, {}, {}, nothing);
  });
}

void Vigil::give_up_if_jammed() {
  if (quiet_looks_ < quiet_looks_of_a_jam) {
    return;
  }
  const auto give_up = [](Peer& peer) {
    peer.station.lose(peer,
                      "another rank of this host died in the middle of a message to this process, "
                      "and has jammed UCX's queue in shared memory");
  };
  awaits_echo_ = false;
  give_up(*self_);
  for (const Watched& watched : std::exchange(watched_, {})) {
    give_up(*watched.peer);
  }
}

}  // namespace weft::comm::ucx
