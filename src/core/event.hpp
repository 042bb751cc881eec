#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/check/order/order.hpp"
#include "core/dump/listing.hpp"
#include "core/sync.hpp"

namespace weft::core {

class Pipeline;
class Poller;
class ReadyTasks;
class SpreadingFailure;
class Task;

enum class Status : std::uint8_t { queued, submitted, running, done };

enum class Outcome : std::uint8_t { succeeded, failed, dependency_failed };

enum class Wait : std::uint8_t {
  promised,  ///< The application knows of it, and may count on what it waits for having ended.
  hidden,    ///< Another implementation of its API might not wait.
};

/// Something that will happen once, and that commands and threads can wait for.
class Event {
 public:
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  virtual ~Event() = default;

  [[nodiscard]] Status status() const { return status_.load(std::memory_order_acquire); }
  [[nodiscard]] bool is_done() const { return status() == Status::done; }
  /// Whether nothing needs to follow it or wait for it any more. That is so once it is done, but
  /// `weft check` must also hear of the order that a command has only by chance.
  [[nodiscard]] bool is_past() const { return is_done() && (!lineage || check::is_seen(*lineage)); }
  /// Only for an event that is done.
  [[nodiscard]] Outcome outcome() const { return outcome_; }

  /// Only for an event that is done. A failure that spreads also fails the commands which merely
  /// come after it in a queue, until a wait for that queue has reported it. Null for any other end.
  [[nodiscard]] const std::exception_ptr& spreading_failure() const;

  Outcome wait(Wait kind = Wait::promised);

  /// For when the application learns of a status other than by `wait`.
  void note_seen(Status status = Status::done) const;
  /// Its status, for the application.
  [[nodiscard]] Status query() const;

  /// Makes sure that the event is on its way, for a caller who will poll and not wait.
  virtual void flush() {}

  /// Calls `callback` when the event reaches or passes `status`: on the callback thread, or before
  /// returning if it already has.
  void on(Status status, std::function<void()> callback);

  [[nodiscard]] const dump::Listing& listing() const { return listing_; }

  /// Null unless the order of commands is being checked.
  mutable std::shared_ptr<check::Lineage> lineage;

 protected:
  explicit Event(Status status) : status_(status) {}

  void advance_to(Status status);
  /// Finishes the event, and adds to `ready` the tasks that had nothing else to wait for.
  void conclude(Outcome outcome, ReadyTasks& ready);
  /// For an event that is about to conclude with a failure.
  void spread(std::exception_ptr failure);

 private:
  friend class Task;

  struct Dependant {
    std::shared_ptr<Task> task;
    bool needs_success = false;
    bool trails = false;  ///< It is free to go once this event's task is in their pipeline.
  };

  struct Callback {
    Status status;
    std::function<void()> call;
  };

  /// Gives the waiting thread something better to do than sleep.
  virtual void help() {}
  /// Something outside the pipeline has begun to wait for the event.
  virtual void hasten() {}

  /// These two may also return early.
  void sleep(std::optional<Clock::duration> limit = {});
  void nap_and_poll(Poller& poller);

  /// Returns false if the event is already done.
  bool add(Dependant dependant);
  /// The same, under the lock and for an event that is not.
  void list(Dependant dependant);
  void publish(Status status);

  SpinLock lock_;
  std::atomic<Status> status_;
  Outcome outcome_ = Outcome::succeeded;
  bool has_sleepers_ = false;
  Signal done_;
  Pipeline* pipeline_ = nullptr;  ///< Only a task has one.
  std::shared_ptr<SpreadingFailure> spread_;
  Dependant first_dependant_;  ///< Most events have just one, which then costs no allocation.
  std::vector<Dependant> more_dependants_;
  std::vector<Callback> callbacks_;
  dump::Listing listing_{dump::Kind::event};
};

/// An event that the application settles. One that is abandoned fails, so that no waiter hangs.
class UserEvent final : public Event {
 public:
  /// `name` is for people.
  explicit UserEvent(const char* name = "a user event") : Event(Status::submitted) {
    listing().name([name] { return name; });
  }
  ~UserEvent() override;

  /// Fails with Cause::invalid_state the second time.
  void settle(Outcome outcome);

 private:
  std::atomic<bool> settled_ = false;
};

}  // namespace weft::core
