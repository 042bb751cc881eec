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
    after_.push_back(&earlier.core());
  }
}

Memory& Submission::buffer(cl_mem handle) const {
  auto& memory = unwrap<Memory>(handle);
  require_same_context(memory, queue_.context());
  return memory;
}

std::shared_ptr<core::Task> Submission::enqueue(cl_command_type type, core::Command&& command,
                                                core::Ordering ordering) {
  ordering.is_observed = event_ != nullptr;
  std::shared_ptr<core::Task> task = queue_.core->enqueue(std::move(command), after_, ordering);
  return_event(type, task);
  return task;
}

void Submission::enqueue_or_run(cl_bool blocking, cl_command_type type, core::Command&& command) {
  if (blocking == CL_FALSE) {
    enqueue(type, std::move(command));
    return;
  }
  const Ref<Queue> kept(handle_);  // A callback may release it meanwhile.
  const std::shared_ptr<core::Task> task = queue_.core->run(std::move(command), after_);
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
