#include "api/cuda/event.hpp"

#include <array>
#include <mutex>

#include "api/cuda/polling.hpp"

namespace weft::cuda {
namespace {

/// The stream stays stopped, since a wait for it has yet to report what came after the event.
void refuse_if_skipped(const std::shared_ptr<core::Task>& marker) {
  if (marker && marker->is_done() && marker->spreading_failure()) {
    refuse(cudaErrorExternalDevice, "{}", as_refusal(marker->spreading_failure()).what());
  }
}

}  // namespace

void Event::record(Stream& stream) {
  require(&stream.context() == &context_, cudaErrorInvalidResourceHandle,
          "the event is of device {} and the stream of device {}", context_.ordinal(),
          stream.context().ordinal());
  if (stream.capture().is_active()) {
    std::shared_ptr<const CapturedPoint> point = stream.capture().mark();
    const std::scoped_lock hold(lock_);
    captured_.swap(point);
    return;
  }
  stream.capture().refuse_to("record an event in");  // Before a shared event counts the record.
  stand_for(stream.submit(shared_ ? core::Command(shared_->record()) : core::Marker{is_timed()}, {},
                          {.is_observed = true}));
}

void Event::stand_for(std::shared_ptr<core::Task> marker) {
  const std::scoped_lock hold(lock_);
  marker_.swap(marker);
  captured_.reset();
}

void Event::hold_back(Stream& stream) {
  if (const std::shared_ptr<const CapturedPoint> point = captured()) {
    stream.capture().wait_for(*point);
  } else if (stream.capture().is_active() && (shared_ || marker())) {
    stream.capture().refuse_outside_dependency();
  } else if (shared_) {
    stream.submit(shared_->await());
  } else if (const std::shared_ptr<core::Task> last = marker()) {
    // Even if that is done, as pools go by what a stream has waited for.
    stream.submit(core::Marker{}, std::array<core::Event*, 1>{last.get()});
  }
}

bool Event::query() {
  refuse_if_captured();
  refuse_if_unsafe_to("query an event");
  const std::shared_ptr<core::Task> last = marker();
  if (last) {
    last->flush();
  }
  const bool is_complete = shared_ ? shared_->is_complete() : !last || last->is_done();
  if (!is_complete) {
    give_way_to(context_.device());
  } else if (last) {
    last->note_seen();
  }
  context_.check();
  refuse_if_skipped(last);
  return is_complete;
}

void Event::synchronize() {
  refuse_if_captured();
  refuse_if_unsafe_to("wait for an event");
  context_.check();
  const std::shared_ptr<core::Task> last = marker();
  if (last) {
    last->wait();
  }
  if (shared_) {
    shared_->wait();
  }
  context_.check();
  refuse_if_skipped(last);
}

std::shared_ptr<core::Task> Event::end() const {
  require(!shared_, cudaErrorInvalidValue, "an interprocess event cannot be seen outside CUDA");
  require(!captured(), cudaErrorCapturedEvent,
          "the event was recorded in a capture, so it has no single end");
  return marker();
}

void Event::refuse_if_captured() const {
  if (const std::shared_ptr<const CapturedPoint> point = captured()) {
    refuse_captured_event(*point);
  }
}

std::shared_ptr<const CapturedPoint> Event::captured() const {
  const std::scoped_lock hold(lock_);
  return captured_;
}

std::shared_ptr<core::Task> Event::marker() const {
  const std::scoped_lock hold(lock_);
  return marker_;
}

}  // namespace weft::cuda
