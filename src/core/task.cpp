#include "core/task.hpp"

#include "base/error.hpp"
#include "core/observer.hpp"
#include "core/poller.hpp"
#include "core/queue.hpp"
#include "core/spreading_failure.hpp"

namespace weft::core {
namespace {

Error lost_in_fork() {
  return {Cause::invalid_state,
          "a command was still in flight when the process forked, so it cannot finish in the "
          "child. Wait for all commands before forking"};
}

bool is_timed_marker(const Command& command) {
  const auto* marker = std::get_if<Marker>(&command);
  return marker != nullptr && marker->is_timed;
}

bool uses_counted_buffer(const Command& command) {
  bool uses = false;
  for_each_use(command, host,
               [&](Buffer& buffer, Range, Access, Place) { uses |= buffer.has_count(); });
  return uses;
}

}  // namespace

Task::Task(Device& device, Command&& command, std::shared_ptr<Queue> queue)
    : Event(Status::queued),
      device_(device),
      command_(std::move(command)),
      queue_(std::move(queue)),
      keeps_times_((queue_ && queue_->options().keeps_times) || is_timed_marker(command_) ||
                   Observer::any_wants_times()),
      priority_(queue_ ? queue_->priority() : 0) {
  pipeline_ = device.pipeline_for(command_);
  record_time_of(Status::queued);
  Observer::tell(&Observer::on_made, *this);
}

std::uint64_t Task::queue_id() const { return queue_ ? queue_->id() : 0; }

void Task::follow(const std::shared_ptr<Task>& task, Event& earlier, Link link) {
  Observer::tell(&Observer::on_followed, *task, earlier);
  const bool needs_success = link == Link::result;
  if (ForkGuard::generation() != 0) {
    if (const auto* other = dynamic_cast<const Task*>(&earlier); other && other->is_lost()) {
      throw lost_in_fork();
    }
  }
  if (!earlier.is_done()) {
    ++task->blockers_;
    const bool trails = task->pipeline_ == earlier.pipeline_ && link != Link::end;
    if (earlier.pipeline_ != nullptr
            ? static_cast<Task&>(earlier).lead({task, needs_success, trails})
            : earlier.add({task, needs_success})) {
      return;
    }
    --task->blockers_;
  }
  if (needs_success && earlier.outcome() != Outcome::succeeded) {
    task->doomed_ = true;
  }
  if (earlier.spread_ && !(task->queue_ && earlier.spread_->was_reported_by(task->queue_->id()))) {
    task->inherit(earlier.spread_);
  }
}

void Task::inherit(const std::shared_ptr<SpreadingFailure>& failure) {
  const std::scoped_lock hold(lock_);
  if (!spread_) {
    spread_ = failure;
  }
}

void Task::follow_transfer(const std::shared_ptr<Task>& task, std::shared_ptr<Task> transfer) {
  follow(task, *transfer, Link::end);
  task->transfers_.push_back(std::move(transfer));
}

void Task::release(const std::shared_ptr<Task>& task, Urgency urgency) {
  Observer::tell(&Observer::on_released, *task);
  if (--task->blockers_ == 0) {
    ReadyTasks ready;
    start(task, urgency, ready);
    ready.start_all();
  }
}

void Task::start(const std::shared_ptr<Task>& task, Urgency urgency, ReadyTasks& ready) {
  try {
    if (task->pending_call_) {
      task->end_call(ready);
      return;
    }
    if (task->failure_) [[unlikely]] {
      task->end(task->failure_, ready);
      return;
    }
    if (task->is_skipped()) {
      task->doomed_ = true;
    }
    // A transfer would read the count before the tasks ahead had written it.
    if (!task->ahead_.empty() && uses_counted_buffer(task->command_) &&
        !let_those_ahead_finish(task)) {
      return;
    }
    if (!task->doomed_ && task->transfers_.empty() && !gather_buffers(task)) {
      return;
    }
    task->rethrow_failure_of_transfers();
    if (task->doomed_) {
      if (let_those_ahead_finish(task)) {
        task->end(Outcome::dependency_failed, ready);
      }
      return;
    }
    if (std::holds_alternative<Call>(task->command_)) {
      if (make_call(task)) {
        task->end_call(ready);
      }
      return;
    }
    task->record_time_of(Status::submitted);
    const bool has_work = needs_device(task->command_);
    if (task->pipeline_ != nullptr && (has_work || task->keeps_times_ || !task->ahead_.empty())) {
      issue(task, ready);
    } else if (has_work) {
      task->advance_to(Status::submitted);
      task->device_.submit(task, urgency);
    } else {
      task->record_time_of(Status::running);
      task->end(Outcome::succeeded, ready);
    }
  } catch (...) {
    task->failure_ = std::current_exception();
    // A pipeline that refuses even a marker has nothing left to wait for.
    if (is_only_order(task->command_) || let_those_ahead_finish(task)) {
      task->end(task->failure_, ready);
    }
  }
}

bool Task::gather_buffers(const std::shared_ptr<Task>& task) {
  task->blockers_.store(1, std::memory_order_relaxed);
  for_each_use(task->command_, task->device_.place(),
               [&](Buffer& buffer, Range range, Access access, Place place) {
                 for (auto& transfer : buffer.acquire(place, range, access)) {
                   follow_transfer(task, std::move(transfer));
                 }
               });
  return task->transfers_.empty() || --task->blockers_ == 0;
}

bool Task::make_call(const std::shared_ptr<Task>& task) {
  task->record_time_of(Status::submitted);
  task->begin();
  task->pending_call_ = std::get<Call>(task->command_).start();
  if (!task->pending_call_) {
    return true;
  }
  task->blockers_.store(1, std::memory_order_relaxed);
  follow(task, *task->pending_call_, Link::order);
  return --task->blockers_ == 0;
}

void Task::end_call(ReadyTasks& ready) {
  if (!pending_call_ || pending_call_->outcome() == Outcome::succeeded) {
    end(spread_ ? Outcome::dependency_failed : Outcome::succeeded, ready);
    return;
  }
  if (pending_call_->spread_) {
    spread(pending_call_->spreading_failure());  // Anew, as other calls may return the same event.
  }
  end(Outcome::failed, ready);
}

bool Task::is_skipped() const {
  if (spread_) [[unlikely]] {
    const auto* const call = std::get_if<Call>(&command_);
    return call == nullptr || !call->is_owed;
  }
  return is_halted();
}

bool Task::is_halted() const {
  const std::atomic<bool>* const halted = queue_ ? queue_->options().halted : nullptr;
  if (halted == nullptr || !*halted) {
    return false;
  }
  const auto* const call = std::get_if<Call>(&command_);
  return needs_device(command_) || whole_ != nullptr || (call != nullptr && call->is_brief);
}

void Task::rethrow_failure_of_transfers() const {
  for (const std::shared_ptr<Task>& transfer : transfers_) {
    if (transfer->failure_) {
      std::rethrow_exception(transfer->failure_);
    }
  }
}

void Task::begin() {
  if (status() != Status::running) {  // Each step of a sequence may say so.
    record_time_of(Status::running);
    Observer::tell(&Observer::on_begun, *this);
    advance_to(Status::running);
  }
}

void Task::complete() {
  ReadyTasks ready;
  end(Outcome::succeeded, ready);
  ready.start_all();
}

void Task::complete(Clock::time_point started, Clock::time_point ended) {
  auto& [queued, submitted, running, done] = times_;
  queued = std::min(queued, started);  // The two clocks drift apart.
  submitted = std::min(submitted, started);
  running = started;
  done = ended;
  keeps_times_ = false;
  begin();
  complete();
}

void Task::fail(const std::exception_ptr& reason) {
  ReadyTasks ready;
  end(reason, ready);
  ready.start_all();
}

void Task::end(const std::exception_ptr& reason, ReadyTasks& ready) {
  failure_ = reason;
  if (queue_) {
    queue_->record_failure(reason);
  }
  end(Outcome::failed, ready);
}

void Task::end(Outcome outcome, ReadyTasks& ready) {
  record_time_of(Status::done);
  if (spread_ && queue_) [[unlikely]] {
    if (std::shared_ptr<SpreadingFailure> renewed = spread_->renewed()) {
      spread_ = std::move(renewed);
    }
    queue_->record_spread(spread_);
  }
  Observer::tell(&Observer::on_ended, *this, outcome);
  // First, so that a thread which sees the end and drops a buffer is the one that frees it.
  command_.emplace<Marker>();
  transfers_.clear();
  pending_call_.reset();
  queue_.reset();
  conclude(outcome, ready);
}

void Task::record_time_of(Status status) {
  if (keeps_times_) {
    times_.at(static_cast<std::size_t>(status)) = Clock::now();
  }
}

void Task::flush() {
  if (is_lost()) {
    throw lost_in_fork();
  }
  if (!is_done()) {
    heed(Pipeline::Interest::own_end);
    device_.flush();
    Poller::poll_in_passing();
  }
}

void Task::help() {
  if (is_lost()) {
    throw lost_in_fork();
  }
  heed(Pipeline::Interest::own_end);
  device_.help(*this);
}

void Task::hasten() { heed(Pipeline::Interest::prompt); }

void ReadyTasks::unblock(std::shared_ptr<Task> task, bool doomed) {
  if (doomed) {
    task->doomed_ = true;
  }
  if (--task->blockers_ != 0) {
    return;
  }
  Task* const added = task.get();
  (first_ ? last_->next_ready_ : first_) = std::move(task);
  last_ = added;
}

void ReadyTasks::start_all() {
  while (first_) {
    const std::shared_ptr<Task> task = std::move(first_);
    first_ = std::move(task->next_ready_);
    Task::start(task, Urgency::now, *this);
  }
}

}  // namespace weft::core
