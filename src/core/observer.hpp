#pragma once

#include <atomic>

#include "core/event.hpp"
#include "core/place.hpp"

namespace weft::core {

/// A tool that hears of the life of every task. While there is none, each piece of news costs one
/// load and a branch.
///
/// Its functions are called on any thread, perhaps under a lock of the core's, and must not throw.
class Observer {
 public:
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;

  /// For the rest of the process. It may hear the later news of a task without the earlier.
  static void enlist(Observer& observer);

  template <class... Parameters>
  static void tell(void (Observer::*news)(Parameters...), const auto&... subjects) {
    for (Observer* each = first.load(std::memory_order_acquire); each != nullptr;
         each = each->next_) [[unlikely]] {
      (each->*news)(subjects...);
    }
  }

  static bool any_wants_times() {
    for (const Observer* each = first.load(std::memory_order_acquire); each != nullptr;
         each = each->next_) [[unlikely]] {
      if (each->wants_times()) {
        return true;
      }
    }
    return false;
  }

  /// On the thread that enqueues it, before it follows anything.
  virtual void on_made(const Task& /*task*/) {}
  /// The task, which has no queue, brings part of a buffer to `to`. Right after `on_made`.
  virtual void on_migration(const Task& /*transfer*/, Place /*to*/) {}
  /// `earlier` may be done already.
  virtual void on_followed(const Task& /*task*/, const Event& /*earlier*/) {}
  /// It has its place among the others, and may start from now on.
  virtual void on_released(const Task& /*task*/) {}
  /// Only of a task that has work to do.
  virtual void on_begun(const Task& /*task*/) {}
  /// While it still has its command, and before anybody can see that it is done.
  virtual void on_ended(const Task& /*task*/, Outcome /*outcome*/) {}
  /// Of any event, just before it is done.
  virtual void on_concluded(const Event& /*event*/) {}
  /// The application has learnt that the event has come so far.
  virtual void on_seen(const Event& /*event*/, Status /*status*/) {}

 protected:
  Observer() = default;
  ~Observer() = default;

 private:
  /// Whether new tasks must keep the times for Task::time_of.
  [[nodiscard]] virtual bool wants_times() const { return false; }

  static std::atomic<Observer*> first;
  Observer* next_ = nullptr;
};

}  // namespace weft::core
