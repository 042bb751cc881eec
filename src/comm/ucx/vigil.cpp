#include "comm/ucx/vigil.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <utility>

#include "comm/ucx/station.hpp"

namespace weft::comm::ucx {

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
  if (own.pid_namespace != 0 && name.pid_namespace == own.pid_namespace && name.boot == own.boot &&
      name.pid != own.pid) {
    watched_.push_back({std::move(peer), name.pid});
  }
}

void Vigil::look() {
  const Clock::time_point now = Clock::now();
  if (now - last_look_ < interval / 2) {
    return;
  }
  last_look_ = now;
  std::erase_if(watched_, [](const Watched& watched) {
    if (kill(watched.pid, 0) != 0 && errno == ESRCH) {
      watched.peer->station.lose(*watched.peer, "its process has ended");
    }
    return watched.peer->is_lost.load();
  });
}

}  // namespace weft::comm::ucx
