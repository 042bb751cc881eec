#include "api/cuda/implicit_order.hpp"

#include <algorithm>

#include "api/cuda/prune.hpp"
#include "base/config.hpp"

namespace weft::cuda {
namespace {

/// A marker waits in place of the command, which would be dropped if one of `tasks` failed.
void follow(core::Queue& queue, const Tasks& tasks) {
  if (!tasks.empty()) {
    std::vector<core::Event*> events(tasks.size());
    std::ranges::transform(tasks, events.begin(), [](const auto& task) { return task.get(); });
    queue.enqueue(core::Marker{}, events);
  }
}

}  // namespace

void ImplicitOrder::before_legacy_command() {
  const std::scoped_lock hold(mutex_);
  if (!listed_.empty() || !orphans_.empty()) {
    ++round_;  // First, so that a command which comes too late to be seen is listed again.
    follow(*legacy_, last_tasks());
    listed_.clear();
    orphans_.clear();
  }
}

void ImplicitOrder::before_command(core::Queue& blocking, Member& member) {
  if (const std::uint64_t count = legacy_commands_; count != member.legacy_commands) {
    if (std::shared_ptr<core::Task> last = legacy_->last_to_follow()) {
      follow(blocking, {std::move(last)});
    }
    member.legacy_commands = count;
  }
}

void ImplicitOrder::after_command(const std::shared_ptr<core::Queue>& blocking, Member& member) {
  if (member.round == round_) {
    return;
  }
  const std::scoped_lock hold(mutex_);
  prune_if_full(listed_, [](const auto& queue) { return queue.expired(); });
  listed_.push_back(blocking);
  member.round = round_.load();
}

void ImplicitOrder::retire(core::Queue& blocking, const Member& member) {
  std::shared_ptr<core::Task> last = config().check.order ? blocking.last() : nullptr;
  if (!last) {
    return;
  }
  const std::scoped_lock hold(mutex_);
  prune_if_full(orphans_, [](const auto& task) { return task->is_past(); });
  if (member.round == round_) {
    orphans_.push_back(std::move(last));
  }
}

Tasks ImplicitOrder::unfollowed_work() {
  const std::scoped_lock hold(mutex_);
  Tasks tasks = last_tasks();
  std::erase_if(tasks, [](const auto& task) { return task->is_past(); });
  return tasks;
}

Tasks ImplicitOrder::last_tasks() const {
  Tasks tasks = orphans_;
  for (const std::weak_ptr<core::Queue>& entry : listed_) {
    const std::shared_ptr<core::Queue> queue = entry.lock();
    if (std::shared_ptr<core::Task> last = queue ? queue->last_to_follow() : nullptr) {
      tasks.push_back(std::move(last));
    }
  }
  return tasks;
}

}  // namespace weft::cuda
