#pragma once

#include <memory>
#include <vector>

#include "api/opencl/context.hpp"
#include "runtime/shared_queue.hpp"

namespace weft::opencl {

struct Queue {
  using Handle = cl_command_queue;
  static constexpr cl_int invalid = CL_INVALID_COMMAND_QUEUE;
  static constexpr const char* noun = "command queue";

  static constexpr cl_command_queue_properties supported_properties =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

  [[nodiscard]] const Context& context() const { return *owner; }

  Ref<Context> owner;
  cl_device_id device;
  cl_command_queue_properties properties;
  std::vector<cl_queue_properties> property_list;
  std::shared_ptr<runtime::SharedQueue> shared;
  std::shared_ptr<core::Queue> core = shared->core;
};

}  // namespace weft::opencl
