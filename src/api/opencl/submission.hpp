#pragma once

#include <memory>
#include <vector>

#include "api/opencl/memory.hpp"
#include "api/opencl/queue.hpp"
#include "runtime/language.hpp"

namespace weft::opencl {

/// What every clEnqueue call has in common: a queue, events to wait for, and an event to return.
class Submission {
 public:
  /// Refuses a bad queue or wait list.
  Submission(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list,
             cl_event* event);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] bool has_wait_list() const { return !after_.empty() || !after_nodes_.empty(); }

  [[nodiscard]] Memory& buffer(cl_mem handle) const { return buffer_in(queue_.context(), handle); }
  [[nodiscard]] Memory& memory(cl_mem handle) const { return memory_in(queue_.context(), handle); }

  /// Both return null if the queue's commands are going into a graph.
  std::shared_ptr<core::Task> enqueue(cl_command_type type, const runtime::LibraryCall& call);
  std::shared_ptr<core::Task> enqueue(cl_command_type type, core::Command&& command,
                                      core::Ordering ordering = {});
  void enqueue_or_run(cl_bool blocking, cl_command_type type, core::Command&& command);

 private:
  void record(cl_command_type type, runtime::Recorded step, core::Ordering ordering);
  void return_event(cl_command_type type, const std::shared_ptr<core::Task>& task);

  cl_command_queue handle_;
  const Queue& queue_;
  std::vector<core::Event*> after_;
  cl_event* event_;
  std::shared_ptr<runtime::Recorder> recorder_ = queue_.shared->recorder();
  std::vector<core::NodeName> after_nodes_;  ///< In place of `after_`, if there is a recorder.
};

}  // namespace weft::opencl
