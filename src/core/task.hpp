#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "core/command.hpp"
#include "core/device.hpp"
#include "core/event.hpp"
#include "core/fork.hpp"
#include "core/pipeline.hpp"

namespace weft::core {

class Queue;

/// One run of a command on a device, and the event of its end.
///
/// Until all that it follows is done, a task is only an entry in those events' lists. It then waits
/// in the same way for its buffers to arrive, and only then does its device hear of it. But it
/// need not wait for the end of a task that is ahead of it in the same pipeline.
class Task final : public Event {
 public:
  enum class Link : std::uint8_t {
    order,   ///< Comes after the other event, and is stopped only by a failure that spreads.
    result,  ///< Also does not run if the other event fails.
    end,     ///< As `order`, but waits for the other's end even in the same pipeline.
  };

  /// The task is held back until `release`. `queue`, if any, is told of its failure.
  Task(Device& device, Command&& command, std::shared_ptr<Queue> queue = nullptr);

  static void follow(const std::shared_ptr<Task>& task, Event& earlier, Link link);
  /// A transfer has no queue to tell of its failure, so `task` takes that on.
  static void follow_transfer(const std::shared_ptr<Task>& task, std::shared_ptr<Task> transfer);
  static void release(const std::shared_ptr<Task>& task, Urgency urgency);
  /// For a copy of one row that has not started.
  void shorten_copy(std::size_t bytes) { std::get<Copy>(command_).extent[0] = bytes; }

  /// When the task reached `status`. Only for one that succeeded, on a queue that keeps times.
  [[nodiscard]] Clock::time_point time_of(Status status) const {
    const bool is_entrys = entry_ && (status == Status::submitted || status == Status::running);
    return (is_entrys ? entry_->times_ : times_).at(static_cast<std::size_t>(status));
  }

  /// True only if `later` cannot finish before this task does.
  [[nodiscard]] bool leads_to(const Task& later) const {
    const Task& queued = whole_ != nullptr ? *whole_ : *this;
    return this == &later || &queued == &later ||
           (later.follows_all_earlier_ && queued.queue_id_ == later.queue_id_ &&
            queued.number_ < later.number_);
  }

  /// Its queue runs nothing more, so a command that waits for another should give up.
  [[nodiscard]] bool is_halted() const;

  void flush() override;

  /// For the device. The command is dropped when the task ends.
  [[nodiscard]] const Command& command() const { return command_; }
  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Place place() const { return device_.place(); }
  [[nodiscard]] Priority priority() const { return priority_; }
  /// Null if it has none, and once it has ended.
  [[nodiscard]] const Queue* queue() const { return queue_.get(); }
  [[nodiscard]] bool is_in_graph() const { return whole_ != nullptr; }
  /// 0 if it has no queue.
  [[nodiscard]] std::uint64_t queue_id() const;
  [[nodiscard]] bool keeps_times() const { return keeps_times_; }
  void begin();
  void complete();
  /// For a device with a clock of its own.
  void complete(Clock::time_point started, Clock::time_point ended);
  void fail(const std::exception_ptr& reason);

 private:
  friend class Event;
  friend class Plan;
  friend class Queue;
  friend class ReadyTasks;

  void help() override;
  void hasten() override;

  static void start(const std::shared_ptr<Task>& task, Urgency urgency, ReadyTasks& ready);
  /// Returns false if the task has to wait for transfers, whose end will start it again.
  static bool gather_buffers(const std::shared_ptr<Task>& task);
  /// Returns false while the call is pending. Its end will start the task again.
  static bool make_call(const std::shared_ptr<Task>& task);
  void end_call(ReadyTasks& ready);

  /// These are for a task that has a pipeline. See task_pipeline.cpp.
  bool lead(Dependant dependant);
  void trail(Ticket ticket);
  static void issue(const std::shared_ptr<Task>& task, ReadyTasks& ready);
  static bool let_those_ahead_finish(const std::shared_ptr<Task>& task);
  void heed(Pipeline::Interest interest);

  void inherit(const std::shared_ptr<SpreadingFailure>& failure);
  [[nodiscard]] bool is_skipped() const;
  void rethrow_failure_of_transfers() const;
  void end(Outcome outcome, ReadyTasks& ready);
  void end(const std::exception_ptr& reason, ReadyTasks& ready);
  void record_time_of(Status status);
  /// An unfinished task that a forked child has inherited will never end.
  [[nodiscard]] bool is_lost() const {
    return generation_ != ForkGuard::generation() && !is_done();
  }

  Device& device_;
  Command command_;
  std::shared_ptr<Queue> queue_;
  const Task* whole_ = nullptr;  ///< The replay of which this is a stage. It ends later.
  std::uint64_t queue_id_ = 0;
  std::uint64_t number_ = 0;  ///< In the order of its queue.
  std::uint32_t generation_ = ForkGuard::generation();
  std::atomic<std::uint32_t> blockers_ = 1;
  std::atomic<bool> doomed_ = false;
  bool follows_all_earlier_ = false;
  bool keeps_times_ = false;
  bool is_observed_ = false;  ///< As in Ordering.
  Priority priority_ = 0;
  std::array<Clock::time_point, 4> times_{};
  std::vector<std::shared_ptr<Task>> transfers_;
  std::vector<Ticket> ahead_;  ///< Of the tasks that it follows without having waited for them.
  std::optional<Ticket> ticket_;
  std::shared_ptr<Event> pending_call_;
  std::exception_ptr failure_;
  std::shared_ptr<Task> next_ready_;
  /// Of a replay that keeps times: the task before its stages. The replay itself comes after them.
  std::shared_ptr<const Task> entry_;
};

/// Tasks that wait for nothing more. Some end as soon as they start and so free others; working
/// through a list keeps a chain of a million of those off the stack.
class ReadyTasks {
 public:
  /// Takes away one of the task's blockers.
  void unblock(std::shared_ptr<Task> task, bool doomed);
  void start_all();

 private:
  std::shared_ptr<Task> first_;
  Task* last_ = nullptr;
};

}  // namespace weft::core
