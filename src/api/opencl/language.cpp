// Queues, events and buffers, as Weft's other libraries see them.

#include "runtime/language.hpp"

#include "api/opencl/event.hpp"
#include "api/opencl/submission.hpp"
#include "base/error.hpp"

namespace weft::opencl {
namespace {

/// Of the standard's types, this is the one for host code that runs in a queue's order.
constexpr cl_command_type command_type = CL_COMMAND_NATIVE_KERNEL;

template <class T>
Ref<T> own(void* handle) {
  if (find<T>(handle) == nullptr) {
    fail(Cause::invalid_value,
         "{} is not a live {} of the Weft platform. Those of other OpenCL platforms cannot be "
         "used: choose Weft's, or start the program with 'weft run'",
         handle, T::noun);
  }
  return Ref<T>(handle);
}

/// Calls `body` with a submission to the queue. Its refusals become errors that the caller knows.
template <class Body>
decltype(auto) with_submission(void* queue, std::span<void* const> after, Body body) {
  const Ref<Queue> known = own<Queue>(queue);
  try {
    const auto* const events = reinterpret_cast<const cl_event*>(after.data());
    return body(
        Submission(known.handle(), after.size(), after.empty() ? nullptr : events, nullptr));
  } catch (const Refusal& refusal) {
    throw Error(Cause::invalid_value, refusal.what());
  }
}

template <class T, class... Args>
runtime::Language::View make_view(Args&&... args) {
  return {create<T>(std::forward<Args>(args)...),
          [](void* handle) { release<T>(static_cast<typename T::Handle>(handle)); }};
}

Ref<Context> context_for(cl_device_id device, void* given) {
  if (given == nullptr) {
    return Ref<Context>::make(std::vector{device}, std::vector<cl_context_properties>(), nullptr,
                              nullptr);
  }
  Ref<Context> context = own<Context>(given);
  if (std::ranges::count(context->devices(), device) == 0) {
    fail(Cause::invalid_value, "the queue is on {}, which is not a device of the cl_context",
         device->core->name());
  }
  return context;
}

class OpenCl final : public runtime::Language {
 public:
  std::shared_ptr<runtime::SharedQueue> queue_of(void* queue) override {
    return own<Queue>(queue)->shared;
  }

  core::Device& device_of(void* queue) override { return own<Queue>(queue)->core->device(); }

  std::shared_ptr<core::Event> event_of(void* event) override {
    const Ref<Event> known = own<Event>(event);
    if (known->node()) {
      fail(Cause::invalid_state, "the event's command went into a graph, so it has no single end");
    }
    return known->end();
  }

  std::shared_ptr<core::Buffer> buffer_of(void* queue, void* buffer) override {
    return with_submission(queue, {}, [&](const Submission& submission) {
      return submission.buffer(static_cast<cl_mem>(buffer)).core();
    });
  }

  View view_queue(std::shared_ptr<runtime::SharedQueue> queue, void* context) override {
    cl_device_id device = handle_of(queue->core->device());
    const core::Queue::Options& options = queue->core->options();
    const cl_command_queue_properties properties =
        (options.in_order ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) |
        (options.keeps_times ? CL_QUEUE_PROFILING_ENABLE : 0);
    Ref<Context> owner = context_for(device, context);
    owner->add_queue(queue->core);
    return make_view<Queue>(Queue{std::move(owner), device, properties, {}, std::move(queue)});
  }

  View view_event(std::shared_ptr<core::Event> event, void* context) override {
    if (!event) {
      const auto complete = std::make_shared<core::UserEvent>();
      complete->settle(core::Outcome::succeeded);
      event = complete;
    }
    return make_view<Event>(own<Context>(context), std::move(event));
  }

  View view_buffer(std::shared_ptr<core::Buffer> buffer, void* queue) override {
    return make_view<Memory>(own<Queue>(queue)->owner, std::move(buffer));
  }

  Submitted submit(void* queue, runtime::LibraryCall call, std::span<void* const> after) override {
    return {with_submission(queue, after, [&](Submission submission) {
      return submission.enqueue(command_type, call);
    })};
  }

  void* make_event(void* queue, const Submitted& submitted) override {
    return create<Event>(own<Queue>(queue), command_type, submitted.task);
  }
};

[[gnu::constructor]] void enrol() {
  static constinit OpenCl language;
  runtime::Language::enrol(runtime::Language::Name::opencl, language);
}

}  // namespace
}  // namespace weft::opencl
