#include "core/queue.hpp"

#include <mutex>
#include <utility>

#include "base/log.hpp"

namespace weft::core {
namespace {

std::uint64_t next_queue_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

Queue::Queue(Device& device, Options options)
    : device_(device), options_(options), id_(next_queue_id()) {}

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
  std::shared_ptr<Task> last;
  if (options_.in_order) {
    const std::scoped_lock hold(lock_);
    last = barrier_;
  } else {
    last = enqueue(Marker{}, {}, {.after_all_earlier = true});
  }
  if (last) {
    last->wait();
  }
  report_failure();
}

std::shared_ptr<Task> Queue::add(Command&& command, Events after, Ordering ordering,
                                 Urgency if_brief) {
  const bool is_brief = !needs_device(command) || device_.admit(command);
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
  Task::release(task, is_brief ? if_brief : Urgency::now);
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
