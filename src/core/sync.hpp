#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <thread>

/// Synchronisation that is cheap enough for the path of a launch. Unlike a condition variable, none
/// of it remembers its waiters, so it still works in a forked child that has lost them.
namespace weft::core {

using Clock = std::chrono::steady_clock;

/// Tells the core that this thread is waiting in a loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("isb");
#endif
}

/// Leaves `mark` alone if it is higher already.
inline void raise_to(std::atomic<std::uint64_t>& mark, std::uint64_t number) {
  for (std::uint64_t seen = mark; seen < number && !mark.compare_exchange_weak(seen, number);) {
  }
}

/// For sections of a few dozen instructions that never block or call out.
class SpinLock {
 public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) {
      lock_contended();
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  void lock_contended();

  std::atomic<bool> held_ = false;
};

/// A counter on which threads sleep. Read it, test the condition, then wait for it to move on.
class Signal {
 public:
  static constexpr int everyone = std::numeric_limits<int>::max();

  [[nodiscard]] std::uint32_t value() const { return value_.load(); }

  /// These may also return for no reason.
  void wait(std::uint32_t seen) const;
  void wait_for(std::uint32_t seen, std::chrono::nanoseconds limit) const;

  /// Always a system call, so callers keep track of whether anyone sleeps.
  void wake(int threads = everyone);

 private:
  std::atomic<std::uint32_t> value_ = 0;
};

/// Starts a thread that never receives the signals which the application expects on its own.
std::thread start_thread(const char* name, std::function<void()> body);

}  // namespace weft::core
