#include "api/cuda/shared_event.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <ctime>
#include <filesystem>

#include "api/cuda/boundary.hpp"
#include "core/host_call.hpp"

namespace weft::cuda {
namespace {

/// Numbers of records wrap around.
bool is_before(std::uint32_t first, std::uint32_t second) {
  return static_cast<std::int32_t>(first - second) < 0;
}

/// Unlike a signal, this also sees the end of a process that its parent has not yet waited for.
bool is_running(std::int32_t process) {
  std::error_code error;
  return !std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process), error).empty();
}

}  // namespace

struct SharedEvent::Counters {
  std::atomic<std::uint32_t> recorded;
  std::atomic<std::uint32_t> reached;
  std::atomic<std::int32_t> recorder;  ///< A process. It is 0 again once the maker has let go.
};

SharedEvent::SharedEvent() : pages_(sizeof(Counters)) {}

SharedEvent::Counters& SharedEvent::counters() const {
  return *reinterpret_cast<Counters*>(pages_.data());
}

core::Call SharedEvent::record() {
  counters().recorder = getpid();
  const auto reach = [self = shared_from_this(), record = ++counters().recorded] {
    std::atomic<std::uint32_t>& reached = self->counters().reached;
    std::uint32_t seen = reached;
    while (is_before(seen, record) && !reached.compare_exchange_weak(seen, record)) {
    }
    syscall(SYS_futex, &reached, FUTEX_WAKE, INT_MAX);
    return nullptr;
  };
  return {.start = reach, .is_owed = true};
}

core::Call SharedEvent::await() {
  const std::uint32_t record = counters().recorded;
  if (is_over(record)) {
    return {[] { return nullptr; }};
  }
  return core::host_call([self = shared_from_this(), record] { self->wait_for(record); });
}

bool SharedEvent::is_complete() const { return is_over(counters().recorded); }

void SharedEvent::wait() const { wait_for(counters().recorded); }

/// Nothing waits for a process that has died.
bool SharedEvent::is_over(std::uint32_t record) const {
  return !is_before(counters().reached, record) || !is_running(counters().recorder);
}

void SharedEvent::wait_for(std::uint32_t record) const {
  const dump::Waiting waiting("an event of another process");
  constexpr timespec between_checks{.tv_sec = 0, .tv_nsec = 100'000'000};
  std::atomic<std::uint32_t>& reached = counters().reached;
  for (std::uint32_t seen = reached; !is_over(record); seen = reached) {
    syscall(SYS_futex, &reached, FUTEX_WAIT, seen, &between_checks);
  }
}

}  // namespace weft::cuda
