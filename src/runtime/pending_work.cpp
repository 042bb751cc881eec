#include "runtime/pending_work.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace weft::runtime {

void wait_for(const Tasks& tasks) {
  for (const std::shared_ptr<core::Task>& task : tasks) {
    task->wait();
  }
}

bool wait_until(const Tasks& tasks, core::Clock::time_point deadline) {
  constexpr std::chrono::microseconds nap{200};
  for (const std::shared_ptr<core::Task>& task : tasks) {
    for (task->flush(); !task->is_done(); task->flush()) {
      if (core::Clock::now() > deadline) {
        return false;
      }
      std::this_thread::sleep_for(nap);
    }
  }
  return true;
}

void keep_until_done(const Tasks& tasks, const std::shared_ptr<const void>& object) {
  for (const std::shared_ptr<core::Task>& task : tasks) {
    task->on(core::Status::done, [object] {});
  }
}

void QueueSet::add(const std::shared_ptr<core::Queue>& queue) {
  const std::scoped_lock hold(mutex_);
  if (queues_.size() >= prune_at_) {
    prune();
  }
  queues_.try_emplace(queue->id(), queue);
}

Tasks QueueSet::pending_work() {
  std::vector<std::shared_ptr<core::Queue>> alive;
  {
    const std::scoped_lock hold(mutex_);
    prune();
    for (const auto& [id, each] : queues_) {
      if (std::shared_ptr<core::Queue> queue = each.lock()) {
        alive.push_back(std::move(queue));
      }
    }
  }
  // Without the lock, since asking a queue that is out of order enqueues a marker.
  Tasks tasks;
  for (const std::shared_ptr<core::Queue>& queue : alive) {
    if (std::shared_ptr<core::Task> last = queue->last()) {
      tasks.push_back(std::move(last));
    }
  }
  return tasks;
}

void QueueSet::prune() {
  std::erase_if(queues_, [](const auto& entry) { return entry.second.expired(); });
  prune_at_ = 2 * (queues_.size() + 4);
}

}  // namespace weft::runtime
