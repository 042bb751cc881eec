#include "api/opencl/event.hpp"

#include <algorithm>
#include <chrono>

#include "api/opencl/answer.hpp"

namespace weft::opencl {
namespace {

core::Status status_for_callback(cl_int status) {
  switch (status) {
    case CL_SUBMITTED:
      return core::Status::submitted;
    case CL_RUNNING:
      return core::Status::running;
    case CL_COMPLETE:
      return core::Status::done;
    default:
      refuse(CL_INVALID_VALUE, "{} is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", status);
  }
}

core::Status status_for_profiling(cl_profiling_info name) {
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
      return core::Status::queued;
    case CL_PROFILING_COMMAND_SUBMIT:
      return core::Status::submitted;
    case CL_PROFILING_COMMAND_START:
      return core::Status::running;
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      return core::Status::done;
    default:
      refuse_query(name);
  }
}

}  // namespace

Event::Event(Ref<Queue> queue, cl_command_type type, std::shared_ptr<core::Task> task)
    : queue_(std::move(queue)), type_(type), core_(std::move(task)) {}

Event::Event(Ref<Queue> queue, cl_command_type type, core::NodeName node)
    : queue_(std::move(queue)), type_(type), node_(node) {}

Event::Event(Ref<Context> context, std::shared_ptr<core::Event> event)
    : context_(std::move(context)), type_(CL_COMMAND_MARKER), core_(std::move(event)) {}

Event::Event(Ref<Context> context)
    : context_(std::move(context)),
      type_(CL_COMMAND_USER),
      core_(std::make_shared<core::UserEvent>()) {}

const std::shared_ptr<core::Event>& Event::end() const {
  require(!node_, CL_INVALID_EVENT,
          "the event's command went into a graph, so only that graph's commands can wait for it");
  return core_;
}

cl_int Event::status() const {
  switch (core().query()) {
    case core::Status::queued:
      return CL_QUEUED;
    case core::Status::submitted:
      return CL_SUBMITTED;
    case core::Status::running:
      return CL_RUNNING;
    case core::Status::done:
      break;
  }
  switch (core_->outcome()) {
    case core::Outcome::succeeded:
      return CL_COMPLETE;
    case core::Outcome::dependency_failed:
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    case core::Outcome::failed:
      break;
  }
  return type_ == CL_COMMAND_USER ? user_status_.load() : CL_OUT_OF_RESOURCES;
}

void Event::set_user_status(cl_int status) {
  require(type_ == CL_COMMAND_USER, CL_INVALID_EVENT, "the event is not a user event");
  require(status <= CL_COMPLETE, CL_INVALID_VALUE, "status {} is not CL_COMPLETE or negative",
          status);
  cl_int unset = CL_SUBMITTED;
  user_status_.compare_exchange_strong(unset, status);
  static_cast<core::UserEvent&>(*core_).settle(
      user_status_ == CL_COMPLETE ? core::Outcome::succeeded : core::Outcome::failed);
}

cl_ulong Event::time_of(core::Status status) const {
  require(static_cast<bool>(queue_), CL_PROFILING_INFO_NOT_AVAILABLE,
          "neither a user event nor a view of another language's has times");
  require(queue_->core->options().keeps_times, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the queue was created without CL_QUEUE_PROFILING_ENABLE");
  require(this->status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
          "the command has not completed");
  const core::Clock::time_point time = static_cast<const core::Task&>(*core_).time_of(status);
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_event clCreateUserEvent(cl_context context, cl_int* code) {
  return boundary(__func__, context, code, [&] { return create<Event>(Ref<Context>(context)); });
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
  // Whoever waits for the event may release it before this call returns.
  return boundary(__func__, event, [&] { Ref<Event>(event)->set_user_status(status); });
}

cl_int clRetainEvent(cl_event event) {
  return boundary(__func__, event, [&] { retain<Event>(event); });
}

cl_int clReleaseEvent(cl_event event) {
  return boundary(__func__, event, [&] { release<Event>(event); });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  const bool has_events = count != 0 && handles != nullptr;
  return boundary(__func__, has_events ? handles[0] : nullptr, [&] {
    require(has_events, CL_INVALID_VALUE, "no event is given");
    std::vector<Ref<Event>> events;  // Their callbacks may release them.
    events.reserve(count);
    for (cl_event handle : std::span(handles, count)) {
      events.emplace_back(handle);
      require_same_context(*events.back(), events.front()->context());
    }
    const auto failures = std::ranges::count_if(events, [](const Ref<Event>& event) {
      return event->core().wait() != core::Outcome::succeeded;
    });
    require(failures == 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "{} of the {} events failed", failures, count);
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t capacity, void* value,
                      size_t* size) {
  return boundary(__func__, handle, [&] {
    const Event& event = unwrap<Event>(handle);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_EVENT_COMMAND_QUEUE:
        return answer.value<cl_command_queue>(event.queue().handle());
      case CL_EVENT_CONTEXT:
        return answer.value<cl_context>(event.owner().handle());
      case CL_EVENT_COMMAND_TYPE:
        return answer.value<cl_command_type>(event.type());
      case CL_EVENT_COMMAND_EXECUTION_STATUS:
        event.core().flush();
        return answer.value<cl_int>(event.status());
      case CL_EVENT_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Event>(handle));
      default:
        refuse_query(name);
    }
  });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t capacity,
                               void* value, size_t* size) {
  return boundary(__func__, handle, [&] {
    const Event& event = unwrap<Event>(handle);
    Answer(capacity, value, size).value<cl_ulong>(event.time_of(status_for_profiling(name)));
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status,
                          void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* user_data) {
  return boundary(__func__, handle, [&] {
    const Ref<Event> event(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    const core::Status awaited = status_for_callback(status);
    event->core().on(awaited, [=] {
      const core::Event& end = event->core();
      end.note_seen(awaited);
      const bool has_failed = end.is_done() && end.outcome() != core::Outcome::succeeded;
      callback(event.handle(), has_failed ? event->status() : status, user_data);
    });
    event->core().flush();
  });
}
