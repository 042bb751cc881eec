#include "api/opencl/submission.hpp"

#include "api/opencl/event.hpp"

namespace weft::opencl {

Submission::Submission(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event)
    : handle_(queue), queue_(unwrap<Queue>(queue)), event_(event) {
  require_list(wait_count, wait_list, "the wait list", CL_INVALID_EVENT_WAIT_LIST);
  after_.reserve(wait_count);
  for (cl_event handle : std::span(wait_list, wait_count)) {
    const Event& earlier = unwrap<Event>(handle, CL_INVALID_EVENT_WAIT_LIST);
    require_same_context(earlier, queue_.context());
    const std::optional<core::NodeName>& node = earlier.node();
    require(
        node.has_value() == (recorder_ != nullptr), CL_INVALID_EVENT_WAIT_LIST,
        "a command that goes into a graph and one that runs at once cannot wait for each other");
    node ? after_nodes_.push_back(*node) : after_.push_back(&earlier.core());
  }
}

std::shared_ptr<core::Task> Submission::enqueue(cl_command_type type, core::Command&& command,
                                                core::Ordering ordering) {
  if (recorder_) {
    const auto* const launch = std::get_if<core::Launch>(&command);
    std::string name = launch != nullptr ? launch->kernel->signature().name : "OpenCL command";
    record(type, {std::move(name), std::move(command)}, ordering);
    return nullptr;
  }
  ordering.is_observed = event_ != nullptr;
  std::shared_ptr<core::Task> task = queue_.shared->enqueue(std::move(command), after_, ordering);
  return_event(type, task);
  return task;
}

std::shared_ptr<core::Task> Submission::enqueue(cl_command_type type,
                                                const runtime::LibraryCall& call) {
  if (recorder_) {
    record(type, call.recorded(), {});
    return nullptr;
  }
  return enqueue(type, call.make_brief());
}

void Submission::record(cl_command_type type, runtime::Recorded step, core::Ordering ordering) {
  core::admit(step.command, queue_.core->device());
  const core::NodeName node = recorder_->record(std::move(step), after_nodes_, ordering);
  if (event_ != nullptr) {
    *event_ = create<Event>(Ref<Queue>(handle_), type, node);
  }
}

void Submission::enqueue_or_run(cl_bool blocking, cl_command_type type, core::Command&& command) {
  if (blocking == CL_FALSE) {
    enqueue(type, std::move(command));
    return;
  }
  queue_.shared->require_running("make a blocking call on");
  const Ref<Queue> kept(handle_);  // A callback may release it meanwhile.
  const std::shared_ptr<core::Task> task = queue_.shared->run(std::move(command), after_);
  require(task->outcome() == core::Outcome::succeeded, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
          "an event in the wait list has failed");
  return_event(type, task);
}

void Submission::return_event(cl_command_type type, const std::shared_ptr<core::Task>& task) {
  if (event_ != nullptr) {
    *event_ = create<Event>(Ref<Queue>(handle_), type, task);
  }
}

}  // namespace weft::opencl
