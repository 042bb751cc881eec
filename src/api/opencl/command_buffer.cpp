#include "api/opencl/command_buffer.hpp"

#include <utility>

#include "core/address_table.hpp"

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

  for (const cl_sync_point_khr point : after) {
    graph_->connect(point, node);
  }
  if (barrier_) {
    graph_->connect(*barrier_, node);
  }
  if (ordering.after_all_earlier) {
    for (const core::Graph::Number earlier : std::exchange(unordered_, {})) {
      graph_->connect(earlier, node);
    }
  }
  if (ordering.before_all_later || queue_->core->options().in_order) {
    barrier_ = node;
  } else {
    unordered_.push_back(node);
  }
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
  // A kernel that follows pointers may come upon memory that was allocated after it was recorded.
  const std::uint64_t largest = core::AddressTable::instance().largest_bytes();
  if (std::exchange(largest_allocation_bytes_, largest) != largest) {
    executable_->revise([&](const core::Operation& before) -> std::shared_ptr<core::Operation> {
      const auto* const launch = std::get_if<core::Launch>(&before.command);
      if (launch == nullptr || launch->largest_allocation_bytes == 0) {
        return nullptr;
      }
      auto revised = std::make_shared<core::Operation>(before);
      std::get<core::Launch>(revised->command).largest_allocation_bytes = largest;
      return revised;
    });
  }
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
