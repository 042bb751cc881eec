// Streams and events, as Weft's other libraries see them.

#include "runtime/language.hpp"

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"

namespace weft::cuda {
namespace {

using View = runtime::Language::View;

template <class Body>
decltype(auto) with_stream(void* handle, Body body) {
  return for_other_libraries(
      [&]() -> decltype(auto) { return body(stream_of(static_cast<cudaStream_t>(handle))); });
}

/// A reset may end the handle first, and another object may then get it.
template <class T>
View make_view(const std::shared_ptr<T>& object) {
  return {publish(object), [weak = std::weak_ptr(object)](void* handle) {
            Slot<T>& slot = *core::SlotTable<Slot<T>>::find(handle);
            if (const std::shared_ptr<T> own = weak.lock(); own && slot.share() == own) {
              slot.vacate();
              if constexpr (std::is_same_v<T, Stream>) {
                own->context().retire(*own);
              }
            }
          }};
}

std::shared_ptr<core::Task> as_task(const std::shared_ptr<core::Event>& event, Context& context) {
  std::shared_ptr<core::Task> task = std::dynamic_pointer_cast<core::Task>(event);
  if (event && !task) {
    task = std::make_shared<core::Task>(context.device(), core::Marker{});
    core::Task::follow(task, *event, core::Task::Link::result);
    core::Task::release(task, core::Urgency::now);
  }
  return task;
}

View make_event_at(std::shared_ptr<core::Task> task, Context& context) {
  const auto event = std::make_shared<Event>(context, cudaEventDisableTiming);
  event->stand_for(std::move(task));
  return make_view(event);
}

class Cuda final : public runtime::Language {
 public:
  std::shared_ptr<runtime::SharedQueue> queue_of(void* queue) override {
    return with_stream(queue, [](Stream& stream) { return stream.shared(); });
  }

  core::Device& device_of(void* queue) override {
    return with_stream(queue,
                       [](Stream& stream) -> core::Device& { return stream.context().device(); });
  }

  std::shared_ptr<core::Event> event_of(void* event) override {
    return for_other_libraries(
        [&] { return unwrap<Event>(static_cast<cudaEvent_t>(event)).end(); });
  }

  View view_queue(std::shared_ptr<runtime::SharedQueue> queue, void* /*context*/) override {
    return for_other_libraries([&] {
      require(queue->core->options().in_order, cudaErrorInvalidValue,
              "a stream is in order, and this queue is not. Make the queue in order");
      Context& context = context_of(queue->core->device());
      return make_view(
          context.make_stream({.flags = cudaStreamNonBlocking, .viewed = std::move(queue)}));
    });
  }

  View view_event(std::shared_ptr<core::Event> event, void* /*context*/) override {
    return for_other_libraries([&] {
      Context& context = current_context();
      return make_event_at(as_task(event, context), context);
    });
  }

  Submitted submit(void* queue, runtime::LibraryCall call, std::span<void* const> after) override {
    return with_stream(queue, [&](Stream& stream) -> Submitted {
      for (void* const event : after) {
        unwrap<Event>(static_cast<cudaEvent_t>(event)).hold_back(stream);
      }
      if (const std::shared_ptr<runtime::Recorder> recorder = stream.shared()->recorder()) {
        recorder->record(call.recorded(), {}, {});
        return {};
      }
      stream.capture().refuse_to("make this call on");  // Before `make` has any effect.
      return {stream.submit(call.make_brief())};
    });
  }

  std::shared_ptr<core::Task> submit_step(void* queue, runtime::Recorded step) override {
    return with_stream(queue, [&](Stream& stream) -> std::shared_ptr<core::Task> {
      if (const std::shared_ptr<runtime::Recorder> recorder = stream.shared()->recorder()) {
        recorder->record(std::move(step), {}, {});
        return nullptr;
      }
      return stream.submit(std::move(step.command));
    });
  }

  void* make_event(void* queue, const Submitted& submitted) override {
    return with_stream(queue, [&](Stream& stream) {
      return make_event_at(submitted.task, stream.context()).release();
    });
  }
};

[[gnu::constructor]] void enrol() {
  static constinit Cuda language;
  runtime::Language::enrol(runtime::Language::Name::cuda, language);
}

}  // namespace
}  // namespace weft::cuda
