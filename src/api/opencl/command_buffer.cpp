#include "api/opencl/command_buffer.hpp"

#include <utility>

namespace weft::opencl {

cl_sync_point_khr CommandBuffer::record(core::Command command, SyncPoints after,
                                        core::Ordering ordering) {
  const std::scoped_lock hold(mutex_);
  require(!executable_, CL_INVALID_OPERATION, "the command buffer has been finalised");
  for (const cl_sync_point_khr point : after) {
    require(graph_->find(point) != nullptr, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "{} is not a sync point of the command buffer", point);
  }
  core::admit(command, *queue_->device->core);
  const auto operation = std::make_shared<core::Operation>();
  operation->command = std::move(command);
  const core::Graph::Number node = graph_->add(operation);
  for (const core::Graph::Number earlier :
       trail_.dependencies({after.begin(), after.end()}, ordering)) {
    graph_->connect(earlier, node);
  }
  trail_.advance(*graph_, node, ordering);
  return node;
}

void CommandBuffer::finalise() {
  const std::scoped_lock hold(mutex_);
  require(!executable_, CL_INVALID_OPERATION, "the command buffer has been finalised already");
  executable_.emplace(*graph_, /*uses_node_priorities=*/false);
  graph_.reset();
}

core::Replay CommandBuffer::replay() {
  const std::scoped_lock hold(mutex_);
  if (!executable_) {
    refuse(CL_INVALID_OPERATION, "the command buffer has not been finalised");
  }
  bound_.raise_in(*executable_, Bound::Kernels::with_a_bound);
  return executable_->replay();
}

void CommandBuffer::answer_query(cl_command_buffer_info_khr name, const Answer& answer) {
  switch (name) {
    case CL_COMMAND_BUFFER_QUEUES_KHR:
      return answer.value<cl_command_queue>(queue_.handle());
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
      return answer.value<cl_uint>(1);
    case CL_COMMAND_BUFFER_CONTEXT_KHR:
      return answer.value<cl_context>(queue_->owner.handle());
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
      return answer.list(properties_);
    case CL_COMMAND_BUFFER_STATE_KHR: {
      const std::scoped_lock hold(mutex_);
      return answer.value<cl_uint>(executable_ ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                               : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    }
    default:
      refuse_query(name);
  }
}

}  // namespace weft::opencl
