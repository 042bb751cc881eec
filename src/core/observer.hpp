#pragma once

#include <atomic>
#include <type_traits>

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
  static void tell(void (Observer::*news)(Parameters...),
                   std::type_identity_t<Parameters>... subjects) {
    if (is_any_enlisted()) [[unlikely]] {
      tell_each<Parameters...>(news, subjects...);
    }
  }

  static bool any_wants_times() { return is_any_enlisted() && ask_each_about_times(); }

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

  static bool is_any_enlisted() { return first.load(std::memory_order_relaxed) != nullptr; }

  // These two stay out of line, so that a launch has none of their loops and saved registers.
  template <class... Parameters>
  [[gnu::cold, gnu::noinline]] static void tell_each(void (Observer::*news)(Parameters...),
                                                     std::type_identity_t<Parameters>... subjects) {
    for (Observer* each = first.load(std::memory_order_acquire); each != nullptr;
         each = each->next_) {
      (each->*news)(subjects...);
    }
  }
  [[gnu::cold, gnu::noinline]] static bool ask_each_about_times();

  static std::atomic<Observer*> first;
  Observer* next_ = nullptr;
};

}  // namespace weft::core
