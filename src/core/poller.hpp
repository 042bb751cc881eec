#pragma once

#include <atomic>

namespace weft::core {

/// Pending calls that end sooner if an idle thread looks after them, as messages do. A thread that
/// would spin anyway polls meanwhile. The process has one poller at most, which is never destroyed.
class Poller {
 public:
  /// Null until one is installed.
  static Poller* current() { return installed.load(std::memory_order_acquire); }

  /// Null unless there is something to poll for.
  static Poller* busy() {
    Poller* const poller = current();
    return poller != nullptr && poller->has_pending_work() ? poller : nullptr;
  }

  static void install(Poller& poller) { installed.store(&poller, std::memory_order_release); }
  /// For a thread that asks how its commands are doing, and will ask again rather than wait.
  static void poll_in_passing();

  /// Whether it is worth spinning for its sake.
  [[nodiscard]] virtual bool has_pending_work() const = 0;
  /// Whether threads should then spin for as long as that holds, and not only briefly.
  [[nodiscard]] virtual bool is_tireless() const = 0;
  /// Never blocks, but may end tasks and start others, so the caller must hold no lock. Returns
  /// whether anything happened.
  virtual bool poll() = 0;
  /// For a thread that has polled in vain, and goes to sleep.
  virtual void hand_over() = 0;
  /// No other thread can do this one's polling, so it must poll between short naps as it waits.
  [[nodiscard]] virtual bool needs_this_thread() const = 0;

 protected:
  ~Poller() = default;

 private:
  static std::atomic<Poller*> installed;
};

}  // namespace weft::core
