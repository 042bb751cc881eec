// How a task goes into its device's pipeline behind others that have not finished.

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/task.hpp"

namespace weft::core {

using Interest = Pipeline::Interest;

/// As Event::add, but a dependant that trails is not held back once this task has its ticket.
bool Task::lead(Dependant dependant) {
  std::unique_lock hold(lock_);
  if (is_done()) {
    return false;
  }
  const std::optional<Ticket> ticket = ticket_;
  if (ticket && dependant.trails) {
    hold.unlock();
    dependant.task->trail(*ticket);
    --dependant.task->blockers_;
    return true;
  }
  list(std::move(dependant));
  hold.unlock();
  if (ticket) {
    pipeline_->heed(*ticket, Interest::prompt);
  }
  return true;
}

void Task::trail(Ticket ticket) {
  const std::scoped_lock hold(lock_);
  ahead_.push_back(ticket);
}

void Task::issue(const std::shared_ptr<Task>& task, ReadyTasks& ready) {
  Pipeline& pipeline = *task->pipeline_;
  task->advance_to(Status::submitted);
  const Ticket ticket = pipeline.issue(task, task->ahead_);

  std::unique_lock hold(task->lock_);
  if (task->is_done()) {
    return;
  }
  std::vector<Dependant> dependants = std::exchange(task->more_dependants_, {});
  Dependant first = std::exchange(task->first_dependant_, {});
  if (task->is_observed_ || !dependants.empty()) {
    pipeline.heed(ticket, Interest::own_end);  // Before any other task can go in behind it.
  }
  task->ticket_ = ticket;
  const auto keep_unless_trailing = [&](Dependant& dependant) {
    if (dependant.task && !dependant.trails) {
      task->list(std::exchange(dependant, {}));
    }
  };
  keep_unless_trailing(first);
  std::ranges::for_each(dependants, keep_unless_trailing);
  const bool is_awaited =
      task->first_dependant_.task || task->has_sleepers_ || !task->callbacks_.empty();
  hold.unlock();

  if (is_awaited) {
    pipeline.heed(ticket, Interest::prompt);
  }
  const auto let_go = [&](Dependant& dependant) {
    if (dependant.task) {
      dependant.task->trail(ticket);
      ready.unblock(std::move(dependant.task), false);
    }
  };
  let_go(first);
  std::ranges::for_each(dependants, let_go);
}

/// For a task that will not run: its end must still mean that all before it has ended. Returns
/// false if it has to wait for that, and will then be started again.
bool Task::let_those_ahead_finish(const std::shared_ptr<Task>& task) {
  if (task->ahead_.empty()) {
    return true;
  }
  const auto marker = std::make_shared<Task>(task->device_, Marker{});
  marker->ahead_ = std::exchange(task->ahead_, {});
  task->blockers_.store(1, std::memory_order_relaxed);
  follow(task, *marker, Link::end);
  release(marker, Urgency::now);
  return --task->blockers_ == 0;
}

void Task::heed(Interest interest) {
  if (pipeline_ == nullptr || is_done()) {
    return;
  }
  std::unique_lock hold(lock_);
  is_observed_ = true;
  const std::optional<Ticket> ticket = ticket_;
  hold.unlock();
  if (ticket) {
    pipeline_->heed(*ticket, interest);
  }
}

}  // namespace weft::core
