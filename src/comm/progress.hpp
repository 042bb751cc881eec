#pragma once

#include <functional>
#include <memory>
#include <weft/comm/types.hpp>

#include "comm/function.hpp"
#include "core/sync.hpp"

namespace weft::core {
class Device;
}

namespace weft::comm {

using core::Clock;

/// Something that moves on only when it is polled, such as a UCX worker. One thread at a time calls
/// these, for all the sources of the process.
class Source {
 public:
  /// How a thread can sleep without missing anything.
  struct Rest {
    int descriptor = -1;                             ///< Becomes readable when there is work.
    Clock::duration limit = Clock::duration::max();  ///< 0 if there is work already.
    bool is_light = false;  ///< Work may come unannounced, so take naps, longer and longer.
  };

  virtual ~Source() = default;

  /// Never blocks. Returns whether anything happened.
  virtual bool poll() = 0;
  /// Follows a poll in which nothing happened.
  virtual Rest prepare_to_rest() = 0;
  /// True on the only thread on which `poll` does anything, if there is such a thread. It then
  /// naps in every wait, and never leaves the polling to another. Any thread may ask.
  [[nodiscard]] virtual bool needs_this_thread() const { return false; }
};

/// Who polls, and when. A thread that waits, here or for a queue, polls briefly and then sleeps
/// until it is woken. When no other thread has polled for some milliseconds, one of Weft's does.
///
/// All functions are thread-safe.
class Progress {
 public:
  /// The source is polled until it is destroyed, which may happen on the polling thread.
  static void add(const std::shared_ptr<Source>& source);

  /// Runs `step` as part of this poll or the next, in order, and with no transport's lock held.
  static void later(Function<> step);

  /// A source has work that its last Rest does not cover, such as a send that has to wait for room.
  /// It is cheap unless a thread is asleep.
  static void stir();

  /// Polls once, unless another thread is at it. Returns whether anything happened.
  static bool poll();

  /// `is_over` is asked again whenever a poll has achieved something, and after `announce`.
  /// Returns false at the deadline. Refuses if called from inside a poll.
  static bool wait_until(const std::function<bool()>& is_over,
                         Clock::time_point deadline = Clock::time_point::max());
  static void announce();

  /// Whether the calling thread is inside a poll, as handlers are.
  static bool is_polling();

  /// Whether this is a forked child of a process that had communicated.
  static bool is_inherited();
  static void require_own_process();
  static void require_may_wait();

  /// While commands of queues are pending, the devices' idle threads poll too.
  static void count_commands(int change);

  /// A device leaves brief commands to a host that is about to wait for them. This has it flushed
  /// if the host waits or polls here instead.
  static void flush_before_waiting(core::Device& device);

  static void set_waiting(Waiting waiting);
};

}  // namespace weft::comm
