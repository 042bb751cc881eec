#include "core/queue.hpp"

#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "core/callback_thread.hpp"
#include "core/check/order/footprint.hpp"
#include "core/plan.hpp"
#include "core/poller.hpp"
#include "core/spreading_failure.hpp"

namespace weft::core {
namespace {

std::uint64_t next_queue_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::atomic<unsigned> priorities_in_use = 0;  ///< A bit for each.

}  // namespace

bool admit(const Command& command, Device& device) {
  if (const auto* replay = std::get_if<Replay>(&command)) {
    return replay->plan->admit(device);
  }
  const auto* const call = std::get_if<Call>(&command);
  const bool is_brief =
      needs_device(command) ? device.admit(command) : call == nullptr || call->is_brief;
  for_each_use(command, device.place(),
               [](Buffer& buffer, Range, Access, Place place) { buffer.address_in(place); });
  return is_brief;
}

Queue::Queue(Device& device, Options options)
    : device_(device), options_(std::move(options)), id_(next_queue_id()) {
  set_priority(options_.priority);
  check::count_queue();
  listing_.name([this] { return name(); });
}

std::string Queue::name() const {
  return fmt::format("{}{} {} of {}", options_.in_order ? "" : "out-of-order ", options_.noun, id_,
                     device_.name());
}

void Queue::set_priority(Priority priority) {
  note_use_of(priority);
  priority_ = priority;
}

void Queue::note_use_of(Priority priority) { priorities_in_use |= 1U << priority; }

bool Queue::can_overtake(Priority priority) {
  return priorities_in_use.load(std::memory_order_relaxed) >> priority > 1;
}

std::shared_ptr<Task> Queue::enqueue(Command&& command, Events after, Ordering ordering) {
  return add(std::move(command), after, ordering, Urgency::soon);
}

std::shared_ptr<Task> Queue::run(Command&& command, Events after, Wait kind) {
  std::shared_ptr<Task> task = add(std::move(command), after, {}, Urgency::awaited);
  task->wait(kind);
  report_failure();
  return task;
}

void Queue::flush() {
  device_.flush();
  Poller::poll_in_passing();
}

void Queue::finish() {
  if (const std::shared_ptr<Task> task = last()) {
    task->wait();
  } else {
    let_callbacks_finish();
  }
  report_failure();
}

std::shared_ptr<Task> Queue::last() {
  if (!options_.in_order) {
    std::shared_ptr<Task> marker = enqueue(Marker{}, {}, {.after_all_earlier = true});
    return marker->is_past() ? nullptr : marker;
  }
  return position().last;
}

bool Queue::is_idle() {
  const std::shared_ptr<Task> task = last();
  if (!task || !task->is_done()) {
    return !task;
  }
  task->note_seen();
  return true;
}

Queue::Position Queue::position() {
  const std::scoped_lock hold(lock_);
  return {id_, count_, barrier_ && !barrier_->is_past() ? barrier_ : nullptr};
}

std::shared_ptr<Task> Queue::last_to_follow() {
  const std::scoped_lock hold(lock_);
  return barrier_ && (!barrier_->is_past() || !unreported_.empty()) ? barrier_ : nullptr;
}

bool Queue::has_followed(const Position& other) {
  const std::scoped_lock hold(lock_);
  const Followed& followed = followed_.at(other.queue_id % followed_.size());
  return followed.queue_id == other.queue_id && followed.commands >= other.commands;
}

std::shared_ptr<Task> Queue::add(Command&& command, Events after, Ordering ordering,
                                 Urgency if_brief) {
  const bool is_brief = admit(command, device_);
  const Priority priority = ordering.priority.value_or(this->priority());
  if (ordering.priority) {
    note_use_of(priority);
  }
  const bool may_linger = is_brief && (priority == 0 || if_brief == Urgency::awaited);
  const Urgency urgency = may_linger ? if_brief : Urgency::now;
  const bool is_observed = ordering.is_observed || !options_.in_order;
  if (options_.in_order) {
    ordering = {true, true};
  }
  if (!is_brief) {
    device_.flush();  // Brief commands that it follows must not keep it waiting.
  }

  auto task =
      std::allocate_shared<Task>(Recycler<Task>(), device_, std::move(command), shared_from_this());
  task->priority_ = priority;
  task->is_observed_ = is_observed;
  if (std::holds_alternative<Replay>(task->command())) {
    add_replay(task, after, ordering, urgency);
    return task;
  }
  for (Event* const event : after) {
    Task::follow(task, *event, Task::Link::result);
  }
  {
    const std::scoped_lock hold(lock_);
    follow_earlier(task, ordering);
    link(task, ordering);
    note_followed(after);
  }
  Task::release(task, urgency);
  return task;
}

/// `whole` has the graph's place in the queue, and ends it. What it would wait for, a marker does,
/// which the stages then follow.
void Queue::add_replay(const std::shared_ptr<Task>& whole, Events after, Ordering ordering,
                       Urgency urgency) {
  const auto entry = std::make_shared<Task>(device_, Marker{}, whole->queue_);
  if (whole->keeps_times_) {
    whole->entry_ = entry;
  }
  std::vector<std::shared_ptr<Task>> stages;
  const auto release_all = [&] {
    Task::release(entry, urgency);
    for (const std::shared_ptr<Task>& stage : stages) {
      Task::release(stage, urgency);
    }
    Task::release(whole, urgency);
  };
  try {
    for (Event* const event : after) {
      Task::follow(entry, *event, Task::Link::result);
    }
    std::get<Replay>(whole->command()).plan->unfold(*entry, whole, stages);
    if (stages.empty()) {
      Task::follow(whole, *entry, Task::Link::result);
    }
    const std::scoped_lock hold(lock_);
    follow_earlier(entry, ordering);
    link(whole, ordering);
    note_followed(after);
  } catch (...) {
    entry->doomed_ = true;  // Others may hold a stage by now, and must not wait for ever.
    for (const std::shared_ptr<Task>& stage : stages) {
      Task::follow(whole, *stage, Task::Link::result);
    }
    release_all();
    throw;
  }
  release_all();
}

void Queue::follow_earlier(const std::shared_ptr<Task>& task, Ordering ordering) {
  if (barrier_) {
    Task::follow(task, *barrier_, Task::Link::order);
  }
  if (ordering.after_all_earlier) {
    for (const std::shared_ptr<Task>& earlier : unordered_) {
      Task::follow(task, *earlier, Task::Link::order);
    }
    unordered_.clear();
    if (!unreported_.empty()) {
      task->inherit(unreported_.front());  // Its task may have been swept from the list.
    }
  }
}

void Queue::note_followed(Events after) {
  for (const Event* const event : after) {
    const auto* task = dynamic_cast<const Task*>(event);
    if (task != nullptr && task->follows_all_earlier_) {
      Followed& followed = followed_.at(task->queue_id_ % followed_.size());
      if (followed.queue_id != task->queue_id_ || followed.commands < task->number_) {
        followed = {task->queue_id_, task->number_};
      }
    }
  }
}

void Queue::link(const std::shared_ptr<Task>& task, Ordering ordering) {
  task->queue_id_ = id_;
  task->number_ = ++count_;
  task->follows_all_earlier_ = ordering.after_all_earlier;
  if (ordering.before_all_later) {
    barrier_ = task;
    return;
  }
  if (unordered_.size() == unordered_.capacity()) {
    std::erase_if(unordered_, [](const auto& earlier) { return earlier->is_past(); });
    unordered_.reserve(2 * unordered_.size());  // So that sweeps stay rare.
  }
  unordered_.push_back(task);
}

void Queue::record_failure(const std::exception_ptr& reason) {
  try {
    std::rethrow_exception(reason);
  } catch (const std::exception& error) {
    log(LogLevel::error, "a command failed on {}: {}", device_.name(), error.what());
  }
  if (options_.on_failure) {
    options_.on_failure(reason);
  }
  const std::scoped_lock hold(lock_);
  if (!has_failure_.exchange(true)) {
    failure_ = reason;
  }
}

void Queue::record_spread(const std::shared_ptr<SpreadingFailure>& failure) {
  {
    const std::scoped_lock hold(lock_);
    if (!unreported_.empty() && unreported_.back() == failure) {
      return;
    }
    unreported_.push_back(failure);
    is_stopped_ = true;
  }
  if (options_.on_spread) {
    options_.on_spread(*this, *failure);
  }
  if (failure->take_news()) {
    log(LogLevel::error, "a command failed on {}: {}", device_.name(), failure->message());
  }
}

void Queue::report_failure() {
  if (is_stopped_) {
    report_spread();
  }
  if (!has_failure_) {
    return;
  }
  const std::scoped_lock hold(lock_);
  if (has_failure_.exchange(false)) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void Queue::report_spread() {
  std::unique_lock hold(lock_);
  const auto failures = std::exchange(unreported_, {});
  is_stopped_ = false;
  for (const std::shared_ptr<SpreadingFailure>& failure : failures) {
    failure->note_report_by(id_);
  }
  hold.unlock();
  if (!failures.empty()) {
    throw Error(Cause::external, failures.front()->message());
  }
}

}  // namespace weft::core
