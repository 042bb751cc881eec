// The entry points for events.

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/pool.hpp"

namespace weft::cuda {
namespace {

void create_event(cudaEvent_t* handle, unsigned flags) {
  cudaEvent_t& made = out(handle, "the place for the event");
  require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  const bool is_shared = (flags & cudaEventInterprocess) != 0;
  require(!is_shared || (flags & cudaEventDisableTiming) != 0, cudaErrorInvalidValue,
          "cudaEventInterprocess needs cudaEventDisableTiming too");
  made = publish(std::make_shared<Event>(current_context(), flags,
                                         is_shared ? std::make_shared<SharedEvent>() : nullptr));
}

std::shared_ptr<core::Task> timed_marker(const Event& event, const char* name) {
  event.refuse_if_captured();
  require(event.is_timed(), cudaErrorInvalidResourceHandle,
          "the {} event was made with cudaEventDisableTiming", name);
  std::shared_ptr<core::Task> marker = event.marker();
  require(marker != nullptr, cudaErrorInvalidResourceHandle, "the {} event was never recorded",
          name);
  marker->flush();
  return marker;
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return boundary(__func__, [&] { create_event(event, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return boundary(__func__, [&] { create_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return boundary(__func__, [&] {
    unwrap<Event>(event).context().check();
    withdraw<Event>(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return boundary(__func__, [&] { unwrap<Event>(event).record(stream_of(stream)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return boundary(__func__, [&] {
    require_flags(flags, cudaEventRecordExternal);
    if (flags == cudaEventRecordExternal) {
      stream_of(stream).capture().add(
          {.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event}});
    } else {
      unwrap<Event>(event).record(stream_of(stream));
    }
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return boundary(__func__,
                  [&] { return unwrap<Event>(event).query() ? cudaSuccess : cudaErrorNotReady; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return boundary(__func__, [&] {
    unwrap<Event>(event).synchronize();
    settle_pools();
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return boundary(__func__, [&] {
    float& elapsed = out(milliseconds, "the place for the time");
    const Event& first = unwrap<Event>(start);
    const Event& second = unwrap<Event>(end);
    first.context().check();
    require(&first.context() == &second.context(), cudaErrorInvalidResourceHandle,
            "the events are of different devices");
    const std::shared_ptr<core::Task> from = timed_marker(first, "start");
    const std::shared_ptr<core::Task> to = timed_marker(second, "end");
    if (!from->is_done() || !to->is_done()) {
      return cudaErrorNotReady;
    }
    from->note_seen();
    to->note_seen();
    elapsed = std::chrono::duration<float, std::milli>(to->time_of(core::Status::done) -
                                                       from->time_of(core::Status::done))
                  .count();
    return cudaSuccess;
  });
}
