#include "core/queue.hpp"

#include <mutex>
#include <utility>

#include "base/log.hpp"
#include "core/callback_thread.hpp"

namespace weft::core {
namespace {

std::uint64_t next_queue_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::atomic<unsigned> priorities_in_use = 0;  ///< A bit for each.

}  // namespace

Queue::Queue(Device& device, Options options)
    : device_(device), options_(std::move(options)), id_(next_queue_id()) {
  priorities_in_use |= 1U << options_.priority;
}

bool Queue::can_overtake(Priority priority) {
  return priorities_in_use.load(std::memory_order_relaxed) >> priority > 1;
}

std::shared_ptr<Task> Queue::enqueue(Command&& command, Events after, Ordering ordering) {
  return add(std::move(command), after, ordering, Urgency::soon);
}

std::shared_ptr<Task> Queue::run(Command&& command, Events after) {
  std::shared_ptr<Task> task = add(std::move(command), after, {}, Urgency::awaited);
  task->wait();
  report_failure();
  return task;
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
    return marker->is_done() ? nullptr : marker;
  }
  const std::scoped_lock hold(lock_);
  return barrier_ && !barrier_->is_done() ? barrier_ : nullptr;
}

std::shared_ptr<Task> Queue::add(Command&& command, Events after, Ordering ordering,
                                 Urgency if_brief) {
  const bool is_brief =
      needs_device(command) ? device_.admit(command) : !std::holds_alternative<Call>(command);
  for_each_use(command, device_.place(),
               [](Buffer& buffer, Range, Access, Place place) { buffer.address_in(place); });

  auto task = std::make_shared<Task>(device_, std::move(command), shared_from_this());
  for (Event* const event : after) {
    Task::follow(task, *event, Task::Link::result);
  }
  link(task, options_.in_order ? Ordering{true, true} : ordering);
  if (!is_brief) {
    device_.flush();  // Brief commands that it follows must not keep it waiting.
  }
  const bool may_linger = is_brief && (options_.priority == 0 || if_brief == Urgency::awaited);
  Task::release(task, may_linger ? if_brief : Urgency::now);
  return task;
}

void Queue::link(const std::shared_ptr<Task>& task, Ordering ordering) {
  const std::scoped_lock hold(lock_);
  task->queue_id_ = id_;
  task->number_ = ++count_;
  task->follows_all_earlier_ = ordering.after_all_earlier;
  if (barrier_) {
    Task::follow(task, *barrier_, Task::Link::order);
  }
  if (ordering.after_all_earlier) {
    for (const std::shared_ptr<Task>& earlier : unordered_) {
      Task::follow(task, *earlier, Task::Link::order);
    }
    unordered_.clear();
  }
  if (ordering.before_all_later) {
    barrier_ = task;
    return;
  }
  if (unordered_.size() == unordered_.capacity()) {
    std::erase_if(unordered_, [](const auto& earlier) { return earlier->is_done(); });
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

void Queue::report_failure() {
  if (!has_failure_) {
    return;
  }
  const std::scoped_lock hold(lock_);
  if (has_failure_.exchange(false)) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

}  // namespace weft::core
