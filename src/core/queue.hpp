#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/command.hpp"
#include "core/device.hpp"
#include "core/task.hpp"

namespace weft::core {

/// How a command is ordered with the others of a queue that is not in order anyway.
struct Ordering {
  bool after_all_earlier = false;
  bool before_all_later = false;
  std::optional<Priority> priority;  ///< In place of the queue's, whether or not that is in order.
  /// The application gets an event of its end. A device takes more care to tell when that comes.
  bool is_observed = false;
};

/// Allocates what `command` needs on `device`, and otherwise is as Device::admit.
bool admit(const Command& command, Device& device);

/// Puts commands in order and hands them to one device. Commands outlive their queue's owner.
///
/// A command does not run if an event that it names has failed. The order of the queue itself
/// passes on only a failure that spreads, and only until it is reported, so the queue stays usable.
class Queue : public std::enable_shared_from_this<Queue> {
 public:
  struct Options {
    bool in_order = true;
    bool keeps_times = false;
    /// Of the work that is ready, a device takes that of the highest priority first.
    Priority priority = 0;
    /// Hears of each failure of the device, on any thread, before the command is seen to end.
    std::function<void(const std::exception_ptr&)> on_failure;
    /// Hears in the same way when a failure spreads to the queue.
    std::function<void(Queue&, SpreadingFailure&)> on_spread;
    /// While this is true, work for the device does not run when its turn comes, as if it depended
    /// on a command that had failed.
    const std::atomic<bool>* halted = nullptr;
    const char* noun = "queue";  ///< What its API calls it.
  };
  static constexpr Priority highest_priority = 5;
  using Events = std::span<Event* const>;

  /// The point in a queue after all its commands so far.
  struct Position {
    std::uint64_t queue_id = 0;
    std::uint64_t commands = 0;
    std::shared_ptr<Task> last;  ///< Null if they were past by then.

    [[nodiscard]] bool is_reached() const { return !last || last->is_done(); }
  };

  /// Must be owned by a shared_ptr.
  Queue(Device& device, Options options);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] const Options& options() const { return options_; }
  /// Never 0, and never used again.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// For people, as in "stream 3 of cpu:0".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const dump::Listing& listing() const { return listing_; }

  /// Starts as in the options. A change is for later commands only.
  [[nodiscard]] Priority priority() const { return priority_.load(std::memory_order_relaxed); }
  void set_priority(Priority priority);

  /// Whether any queue or graph has used a priority that goes before `priority`.
  static bool can_overtake(Priority priority);
  static void note_use_of(Priority priority);

  /// Allocates what the command needs, or fails. Never waits for it or runs it.
  std::shared_ptr<Task> enqueue(Command&& command, Events after = {}, Ordering ordering = {});

  /// Enqueues and waits. Like `finish`, it then reports a failure of the device.
  std::shared_ptr<Task> run(Command&& command, Events after = {}, Wait kind = Wait::promised);

  void flush();

  /// Waits for all commands so far. If one has failed since the last report, throws why. A failure
  /// that spread has Cause::external.
  void finish();
  /// The second half of `finish`.
  void report_failure();
  /// Whether a failure has spread to the queue since the last report.
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }

  /// A task that ends after all commands so far, or null if they are past.
  std::shared_ptr<Task> last();
  /// For the application.
  [[nodiscard]] bool is_idle();

  /// These three are for a queue that is in order.
  Position position();
  /// As `last`, but also a task that has ended, if it has a failure to pass on.
  std::shared_ptr<Task> last_to_follow();
  /// True only if every later command will come after `other`.
  bool has_followed(const Position& other);

 private:
  friend class Task;

  std::shared_ptr<Task> add(Command&& command, Events after, Ordering ordering, Urgency if_brief);
  void add_replay(const std::shared_ptr<Task>& whole, Events after, Ordering ordering,
                  Urgency urgency);
  /// These three need the lock.
  void link(const std::shared_ptr<Task>& task, Ordering ordering);
  void follow_earlier(const std::shared_ptr<Task>& task, Ordering ordering);
  void note_followed(Events after);
  void record_failure(const std::exception_ptr& reason);
  void record_spread(const std::shared_ptr<SpreadingFailure>& failure);
  void report_spread();

  struct Followed {
    std::uint64_t queue_id = 0;
    std::uint64_t commands = 0;
  };

  Device& device_;
  Options options_;
  std::uint64_t id_;
  std::atomic<Priority> priority_;
  SpinLock lock_;
  std::uint64_t count_ = 0;
  std::shared_ptr<Task> barrier_;  ///< What every new command follows. In order, that is the last.
  std::vector<std::shared_ptr<Task>> unordered_;  ///< Commands that no later one follows yet.
  std::array<Followed, 8> followed_{};  ///< How far, for some of the queues that this one waits on.
  std::atomic<bool> has_failure_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::exception_ptr failure_;
  std::vector<std::shared_ptr<SpreadingFailure>> unreported_;
  dump::Listing listing_{dump::Kind::queue};
};

}  // namespace weft::core
