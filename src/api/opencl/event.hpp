#pragma once

#include <atomic>
#include <memory>

#include "api/opencl/context.hpp"
#include "api/opencl/queue.hpp"
#include "core/event.hpp"
#include "core/task.hpp"

namespace weft::opencl {

class Event {
 public:
  using Handle = cl_event;
  static constexpr cl_int invalid = CL_INVALID_EVENT;
  static constexpr const char* noun = "event";

  Event(Ref<Queue> queue, cl_command_type type, std::shared_ptr<core::Task> task);
  /// Of a command that went into a graph.
  Event(Ref<Queue> queue, cl_command_type type, core::NodeName node);
  /// A view of another language's.
  Event(Ref<Context> context, std::shared_ptr<core::Event> event);
  /// A user event.
  explicit Event(Ref<Context> context);

  [[nodiscard]] const Context& context() const { return *owner(); }
  [[nodiscard]] const Ref<Context>& owner() const { return queue_ ? queue_->owner : context_; }
  [[nodiscard]] const Ref<Queue>& queue() const { return queue_; }
  [[nodiscard]] cl_command_type type() const { return type_; }
  [[nodiscard]] const std::optional<core::NodeName>& node() const { return node_; }
  /// These two refuse the event of a node.
  [[nodiscard]] const std::shared_ptr<core::Event>& end() const;
  [[nodiscard]] core::Event& core() const { return *end(); }

  /// CL_QUEUED to CL_COMPLETE, or the negative code of a failure.
  [[nodiscard]] cl_int status() const;
  void set_user_status(cl_int status);
  [[nodiscard]] cl_ulong time_of(core::Status status) const;

 private:
  Ref<Context> context_;
  Ref<Queue> queue_;
  cl_command_type type_;
  std::shared_ptr<core::Event> core_;
  std::optional<core::NodeName> node_;
  std::atomic<cl_int> user_status_ = CL_SUBMITTED;
};

}  // namespace weft::opencl
