#include "devices/nvidia/errands.hpp"

#include <algorithm>

namespace weft::nvidia {

void Errands::add(std::shared_ptr<core::Task> task) {
  const std::scoped_lock hold(mutex_);
  waiting_.push_back(std::move(task));
  ++count_;
}

bool Errands::run_one(const core::Task* awaited) {
  if (is_empty()) {
    return false;
  }
  std::unique_lock hold(mutex_);
  const auto found = std::ranges::find_if(
      waiting_, [&](const auto& task) { return awaited == nullptr || suits(*task, *awaited); });
  if (found == waiting_.end()) {
    return false;
  }
  const std::shared_ptr<core::Task> task = std::move(*found);
  waiting_.erase(found);
  --count_;
  hold.unlock();
  try {
    run(*task);
  } catch (const std::exception&) {
    task->fail(std::current_exception());
    return true;
  }
  task->complete();
  return true;
}

void Errands::run(core::Task& task) {
  const Current current(gpu_);
  std::unique_lock hold(mutex_);
  if (spare_streams_.empty()) {
    spare_streams_.push_back(std::make_unique<Stream>(gpu_, device_));
  }
  std::unique_ptr<Stream> stream = std::move(spare_streams_.back());
  spare_streams_.pop_back();
  hold.unlock();

  task.begin();
  stream->put(task.command());
  gpu_.check(gpu_.driver().cuStreamSynchronize(stream->handle()), "finish a copy");
  gpu_.deliver_mail();
  hold.lock();
  spare_streams_.push_back(std::move(stream));
}

}  // namespace weft::nvidia
