#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "api/opencl/answer.hpp"
#include "api/opencl/queue.hpp"
#include "core/executable_graph.hpp"
#include "runtime/allocation_bound.hpp"
#include "runtime/queue_trail.hpp"

namespace weft::opencl {

/// A graph for one queue's device. Its sync points are the numbers of its nodes. Thread-safe.
class CommandBuffer {
 public:
  using Handle = cl_command_buffer_khr;
  static constexpr cl_int invalid = CL_INVALID_COMMAND_BUFFER_KHR;
  static constexpr const char* noun = "command buffer";

  using SyncPoints = std::span<const cl_sync_point_khr>;

  CommandBuffer(Ref<Queue> queue, std::vector<cl_properties> properties)
      : queue_(std::move(queue)),
        properties_(std::move(properties)),
        trail_(queue_->core->options().in_order) {}

  [[nodiscard]] const Ref<Queue>& queue() const { return queue_; }
  [[nodiscard]] const Context& context() const { return queue_->context(); }

  /// The command follows `after`, and what the order of the queue would make it follow.
  cl_sync_point_khr record(core::Command command, SyncPoints after, core::Ordering ordering);
  void finalise();
  /// Refuses unless it has been finalised.
  core::Replay replay();

  void answer_query(cl_command_buffer_info_khr name, const Answer& answer);

 private:
  using Bound = runtime::AllocationBound<core::Operation>;

  Ref<Queue> queue_;
  std::vector<cl_properties> properties_;
  std::mutex mutex_;
  std::shared_ptr<core::Graph> graph_ = std::make_shared<core::Graph>();  ///< Until it is final.
  std::optional<core::ExecutableGraph> executable_;
  Bound bound_;
  runtime::QueueTrail trail_;
};

}  // namespace weft::opencl
