#include "core/sync.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

/// Blocks all signals but faults, in this thread and so in any that it starts meanwhile.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF}) {
      sigdelset(&blocked, number);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

void SpinLock::lock_contended() {
  // A longer wait means that the holder has lost its core, and may need this one.
  constexpr int spins_before_yielding = 200;
  for (int spins = 0;
       held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire);) {
    if (spins < spins_before_yielding) {
      ++spins;
      relax();
    } else {
      std::this_thread::yield();
    }
  }
}

void Signal::wait(std::uint32_t seen) const {
  syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, nullptr);
}

void Signal::wait_for(std::uint32_t seen, std::chrono::nanoseconds limit) const {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(limit);
  const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (limit - seconds).count()};
  syscall(SYS_futex, &value_, FUTEX_WAIT_PRIVATE, seen, &timeout);
}

void Signal::wake(int threads) {
  ++value_;
  syscall(SYS_futex, &value_, FUTEX_WAKE_PRIVATE, threads);
}

std::thread start_thread(const char* name, std::function<void()> body) {
  const SignalsBlocked blocked;
  std::thread thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    body();
  });
  announce_thread(thread);
  return thread;
}

}  // namespace weft::core
