#include "api/sycl/graph/recording.hpp"

#include <set>

#include "runtime/queue_trail.hpp"

namespace weft::sycl {

struct Draft::Recordings {
  /// By the queues' ids. Each lasts from one recording of its queue to the next.
  std::map<std::uint64_t, runtime::QueueTrail> trails;
  std::set<std::shared_ptr<runtime::SharedQueue>> queues;
  std::set<std::shared_ptr<Storage>> buffers;  ///< That the host may not access until the end.
};

namespace {

/// One queue's way into a draft.
class Recording final : public runtime::Recorder {
 public:
  Recording(std::shared_ptr<Draft> draft, const core::Queue& queue)
      : draft(std::move(draft)), queue_id_(queue.id()), is_in_order_(queue.options().in_order) {}

  core::NodeName record(runtime::Recorded step, std::span<const core::NodeName> after,
                        core::Ordering ordering) override {
    return add(make_content(std::move(step)), after, ordering);
  }

  [[nodiscard]] std::uint64_t graph_id() const override { return draft->id(); }

  core::NodeName add(const ContentPtr& content, std::span<const core::NodeName> after,
                     core::Ordering ordering) {
    require_own(after);
    const auto hold = lock_graphs();
    Draft::Recordings& all = *draft->recordings;
    runtime::QueueTrail& trail = all.trails.try_emplace(queue_id_, is_in_order_).first->second;
    std::vector<Number> named;
    for (const core::NodeName& name : after) named.push_back(name.number);
    const Number number = draft->add(content, trail.dependencies(std::move(named), ordering));
    trail.advance(draft->graph(), number, ordering);
    for (const Ref<BufferAccessor>& accessor : content->accessors) {
      if (!all.queues.empty() && all.buffers.insert(accessor->storage).second) {
        ++accessor->storage->recordings;
      }
    }
    return {draft->id(), number};
  }

  const std::shared_ptr<Draft> draft;

 private:
  std::uint64_t queue_id_;
  bool is_in_order_;
};

core::NodeName record_in_other_language(runtime::Recorder& recorder, const Queue& queue,
                                        const Work& work, std::vector<core::NodeName> after) {
  require(work.accessors.empty(), errc::invalid,
          "a CUDA graph cannot order the uses of SYCL's buffers. Use USM, or record the queue into "
          "a command_graph");
  require(!work.graph, errc::invalid,
          "a command_graph cannot be submitted while CUDA is capturing the queue");
  for (runtime::Recorded& step : repeatable_steps(work, queue)) {
    if (step.name.empty()) step.name = "SYCL command";
    after = {recorder.record(std::move(step), after, work.ordering)};
  }
  return after.front();
}

}  // namespace

void begin_recording(const std::shared_ptr<Draft>& draft, Queue& queue) {
  require(&queue.device == &draft->device && queue.context == draft->context, errc::invalid,
          "a graph can record only the queues of its own device and context");
  if (!draft->recordings) draft->recordings = std::make_shared<Draft::Recordings>();
  queue.shared->begin_recording(std::make_shared<Recording>(draft, *queue.core));
  draft->recordings->queues.insert(queue.shared);
}

void end_recording(Draft& draft, Queue* queue) {
  const auto recorder = queue != nullptr ? queue->shared->recorder() : nullptr;
  require(!recorder || recorder->graph_id() == draft.id(), errc::invalid,
          "the queue is being recorded into another graph");
  if (!draft.recordings) return;
  auto& [trails, queues, buffers] = *draft.recordings;
  std::erase_if(queues, [&](const std::shared_ptr<runtime::SharedQueue>& each) {
    const bool ends = queue == nullptr || each == queue->shared;
    if (ends) each->end_recording();
    return ends;
  });
  if (!queues.empty()) return;
  for (const std::shared_ptr<Storage>& storage : std::exchange(buffers, {})) --storage->recordings;
}

bool is_being_recorded(const Draft& draft) {
  return draft.recordings && !draft.recordings->queues.empty();
}

std::shared_ptr<Draft> draft_of(const Queue& queue) {
  const std::shared_ptr<runtime::Recorder> recorder = queue.shared->recorder();
  require(recorder != nullptr, errc::invalid, "the queue is not being recorded");
  const auto* const own = dynamic_cast<Recording*>(recorder.get());
  require(own != nullptr, errc::invalid, "CUDA is capturing the queue, so the graph is CUDA's");
  return own->draft;
}

std::shared_ptr<runtime::Recorder> recorder_for(Queue& queue, const Work& work) {
  if (auto recorder = queue.shared->recorder()) return recorder;
  for (const Ref<Event>& event : work.after) {
    if (!event->node) continue;
    const auto hold = lock_graphs();
    const std::shared_ptr<Draft> draft = Draft::find(event->node->graph_id);
    require(draft && is_being_recorded(*draft), errc::invalid,
            "the event is of a command that went into a graph, so it is of use only in that "
            "recording. Depend on the event of the graph's submission");
    if (!queue.shared->is_recorded()) begin_recording(draft, queue);
    return queue.shared->recorder();
  }
  return nullptr;
}

Ref<Event> record(runtime::Recorder& recorder, Queue& queue, Work work) {
  auto event = make<Event>();
  event->errors = queue.errors;
  std::vector<core::NodeName> after = nodes_before(work);
  if (auto* const own = dynamic_cast<Recording*>(&recorder)) {
    const core::Ordering ordering = work.ordering;
    event->node = own->add(make_content(std::move(work), queue), after, ordering);
  } else {
    event->node = record_in_other_language(recorder, queue, work, std::move(after));
  }
  return event;
}

}  // namespace weft::sycl
