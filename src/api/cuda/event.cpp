#include "api/cuda/event.hpp"

#include <array>
#include <mutex>

namespace weft::cuda {

void Event::record(Stream& stream) {
  require(&stream.context() == &context_, cudaErrorInvalidResourceHandle,
          "the event is of device {} and the stream of device {}", context_.ordinal(),
          stream.context().ordinal());
  std::shared_ptr<core::Task> marker =
      stream.submit(shared_ ? core::Command(shared_->record()) : core::Marker{is_timed()});
  const std::scoped_lock hold(lock_);
  marker_.swap(marker);
}

void Event::hold_back(Stream& stream) {
  if (shared_) {
    stream.submit(shared_->await());
  } else if (const std::shared_ptr<core::Task> last = marker(); last && !last->is_done()) {
    stream.submit(core::Marker{}, std::array<core::Event*, 1>{last.get()});
  }
}

bool Event::query() {
  const std::shared_ptr<core::Task> last = marker();
  if (last) {
    last->flush();
  }
  const bool is_complete = shared_ ? shared_->is_complete() : !last || last->is_done();
  context_.check();
  return is_complete;
}

void Event::synchronize() {
  context_.check();
  if (const std::shared_ptr<core::Task> last = marker()) {
    last->wait();
  }
  if (shared_) {
    shared_->wait();
  }
  context_.check();
}

std::shared_ptr<core::Task> Event::marker() const {
  const std::scoped_lock hold(lock_);
  return marker_;
}

}  // namespace weft::cuda
