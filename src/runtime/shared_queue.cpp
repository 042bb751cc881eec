#include "runtime/shared_queue.hpp"

#include <mutex>

#include "base/error.hpp"

namespace weft::runtime {

void Recorder::require_own(std::span<const core::NodeName> nodes) const {
  for (const core::NodeName& node : nodes) {
    if (node.graph_id != graph_id()) {
      fail(Cause::invalid_value,
           "a command that goes into a graph can wait only for events of the same graph");
    }
  }
}

std::shared_ptr<Recorder> SharedQueue::find_recorder() const {
  const std::scoped_lock hold(lock_);
  return recorder_;
}

void SharedQueue::begin_recording(std::shared_ptr<Recorder> recorder) {
  const std::scoped_lock hold(lock_);
  if (recorder_) {
    fail(Cause::invalid_state, "the queue's commands are going into a graph already");
  }
  recorder_ = std::move(recorder);
  is_recorded_ = true;
}

void SharedQueue::end_recording() {
  std::shared_ptr<Recorder> former;  // It ends outside the lock.
  const std::scoped_lock hold(lock_);
  former.swap(recorder_);
  is_recorded_ = false;
}

void SharedQueue::require_running(const char* what) const {
  if (is_recorded()) [[unlikely]] {
    fail(Cause::invalid_state,
         "cannot {} a queue whose commands are going into a graph. End the capture or the "
         "recording first",
         what);
  }
}

}  // namespace weft::runtime
