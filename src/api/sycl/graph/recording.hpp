#pragma once

#include "api/sycl/graph/draft.hpp"
#include "api/sycl/queue.hpp"

/// Queues whose commands go into a graph, which is SYCL's or another language's.
namespace weft::sycl {

/// These four need the lock of all graphs.
void begin_recording(const std::shared_ptr<Draft>& draft, Queue& queue);
/// With no `queue`, for all of them.
void end_recording(Draft& draft, Queue* queue);
bool is_being_recorded(const Draft& draft);
/// Refuses unless the queue is being recorded into a graph of SYCL's.
std::shared_ptr<Draft> draft_of(const Queue& queue);

/// Null if the work is to run. An event of a recording draws the queue into that.
std::shared_ptr<runtime::Recorder> recorder_for(Queue& queue, const Work& work);
Ref<Event> record(runtime::Recorder& recorder, Queue& queue, Work work);

}  // namespace weft::sycl
