// Queues and events, as Weft's other libraries see them, and views of those libraries' own.

#include "runtime/language.hpp"

#include "api/sycl/graph/recording.hpp"
#include "base/error.hpp"

namespace weft::sycl {
namespace {

using runtime::Language;

/// Refusals become errors that the caller knows.
template <class Body>
decltype(auto) for_other_libraries(Body body) {
  try {
    return body();
  } catch (const Refusal& refusal) {
    throw Error(Cause::invalid_value, refusal.what());
  }
}

template <class T>
T& object_at(void* handle) {
  return for_other_libraries([&]() -> T& { return unwrap<T>(static_cast<abi::Object*>(handle)); });
}

Language::View as_view(Ref<Object> object) {
  return {static_cast<abi::Object*>(object.hand_over()),
          [](void* handle) { object_at<Object>(handle).release(); }};
}

Ref<Queue> view_of(std::shared_ptr<runtime::SharedQueue> queue, Context* context,
                   Callback handler) {
  Device& device = Device::of(queue->core->device());
  const core::Queue::Options& options = queue->core->options();
  abi::Properties properties{};
  if (options.in_order) properties.flags |= abi::in_order;
  if (options.keeps_times) properties.flags |= abi::enable_profiling;
  return make<Queue>(context != nullptr ? *context : device.platform.default_context(), device,
                     std::move(handler), properties, std::move(queue));
}

Ref<Event> view_of(std::shared_ptr<core::Event> end) {
  auto event = make<Event>();
  event->end = std::move(end);
  return event;
}

class Sycl final : public Language {
 public:
  std::shared_ptr<runtime::SharedQueue> queue_of(void* queue) override {
    return object_at<Queue>(queue).shared;
  }

  core::Device& device_of(void* queue) override { return object_at<Queue>(queue).device.core; }

  std::shared_ptr<core::Event> event_of(void* event) override {
    const auto& known = object_at<Event>(event);
    for_other_libraries([&] { known.require_not_recorded(); });
    return known.end;
  }

  View view_queue(std::shared_ptr<runtime::SharedQueue> queue, void* /*context*/) override {
    return as_view(view_of(std::move(queue), nullptr, Callback()));
  }

  View view_event(std::shared_ptr<core::Event> event, void* /*context*/) override {
    return as_view(view_of(std::move(event)));
  }

  Submitted submit(void* handle, runtime::LibraryCall call, std::span<void* const> after) override {
    auto& queue = object_at<Queue>(handle);
    Work work{.kind = Work::Kind::host_task};
    for (void* const event : after) work.after.emplace_back(&object_at<Event>(event));
    Ref<Event> event = for_other_libraries([&] {
      if (const std::shared_ptr<runtime::Recorder> recorder = recorder_for(queue, work)) {
        work.repeatable = std::make_shared<runtime::Recorded>(call.recorded());
        return record(*recorder, queue, std::move(work));
      }
      work.steps.emplace_back(call.make_brief());
      return queue.enqueue(std::move(work));
    });
    return {std::static_pointer_cast<core::Task>(event->end), as_view(std::move(event))};
  }

  void* make_event(void* /*queue*/, const Submitted& submitted) override {
    object_at<Event>(submitted.event.get()).retain();
    return submitted.event.get();
  }
};

[[gnu::constructor]] void enrol() {
  static constinit Sycl language;
  Language::enrol(Language::Name::sycl, language);
}

}  // namespace
extern "C" {

abi::Result weft_sycl_view_stream(void* stream, abi::Object* context, abi::Callback handler,
                                  abi::Object** queue) noexcept {
  Callback on_errors(handler);
  return boundary([&] {
    *queue = view_of(Language::load(Language::Name::cuda).queue_of(stream),
                     &unwrap<Context>(context), std::move(on_errors))
                 .hand_over();
  });
}

abi::Result weft_sycl_view_event(void* native, abi::Object* context, abi::Object** event) noexcept {
  return boundary([&] {
    Ref<Event> view = view_of(Language::load(Language::Name::cuda).event_of(native));
    view->errors = make<LateErrors>(unwrap<Context>(context), Callback());
    *event = view.hand_over();
  });
}

}  // extern "C"
}  // namespace weft::sycl
