#include "api/opencl/boundary.hpp"

#include <new>
#include <string>

#include "api/opencl/command_buffer.hpp"
#include "api/opencl/context.hpp"
#include "api/opencl/event.hpp"
#include "api/opencl/kernel.hpp"
#include "api/opencl/memory.hpp"
#include "api/opencl/program.hpp"
#include "api/opencl/queue.hpp"
#include "api/opencl/sampler.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

namespace weft::opencl {
namespace {

cl_int code_for(Cause cause) {
  switch (cause) {
    case Cause::invalid_value:
      return CL_INVALID_VALUE;
    case Cause::invalid_state:
    case Cause::unsupported:
      return CL_INVALID_OPERATION;
    case Cause::invalid_image:
      return CL_INVALID_BINARY;
    case Cause::out_of_memory:
      return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    default:
      return CL_OUT_OF_RESOURCES;
  }
}

const char* name_of(cl_int code) {
#define WEFT_NAME(code) \
  case code:            \
    return #code
  switch (code) {
    WEFT_NAME(CL_DEVICE_NOT_FOUND);
    WEFT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    WEFT_NAME(CL_OUT_OF_RESOURCES);
    WEFT_NAME(CL_OUT_OF_HOST_MEMORY);
    WEFT_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    WEFT_NAME(CL_MEM_COPY_OVERLAP);
    WEFT_NAME(CL_IMAGE_FORMAT_MISMATCH);
    WEFT_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    WEFT_NAME(CL_BUILD_PROGRAM_FAILURE);
    WEFT_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    WEFT_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    WEFT_NAME(CL_COMPILE_PROGRAM_FAILURE);
    WEFT_NAME(CL_LINK_PROGRAM_FAILURE);
    WEFT_NAME(CL_DEVICE_PARTITION_FAILED);
    WEFT_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    WEFT_NAME(CL_INVALID_VALUE);
    WEFT_NAME(CL_INVALID_DEVICE_TYPE);
    WEFT_NAME(CL_INVALID_PLATFORM);
    WEFT_NAME(CL_INVALID_DEVICE);
    WEFT_NAME(CL_INVALID_CONTEXT);
    WEFT_NAME(CL_INVALID_QUEUE_PROPERTIES);
    WEFT_NAME(CL_INVALID_COMMAND_QUEUE);
    WEFT_NAME(CL_INVALID_HOST_PTR);
    WEFT_NAME(CL_INVALID_MEM_OBJECT);
    WEFT_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    WEFT_NAME(CL_INVALID_IMAGE_SIZE);
    WEFT_NAME(CL_INVALID_SAMPLER);
    WEFT_NAME(CL_INVALID_BINARY);
    WEFT_NAME(CL_INVALID_BUILD_OPTIONS);
    WEFT_NAME(CL_INVALID_PROGRAM);
    WEFT_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    WEFT_NAME(CL_INVALID_KERNEL_NAME);
    WEFT_NAME(CL_INVALID_KERNEL_DEFINITION);
    WEFT_NAME(CL_INVALID_KERNEL);
    WEFT_NAME(CL_INVALID_ARG_INDEX);
    WEFT_NAME(CL_INVALID_ARG_VALUE);
    WEFT_NAME(CL_INVALID_ARG_SIZE);
    WEFT_NAME(CL_INVALID_KERNEL_ARGS);
    WEFT_NAME(CL_INVALID_WORK_DIMENSION);
    WEFT_NAME(CL_INVALID_WORK_GROUP_SIZE);
    WEFT_NAME(CL_INVALID_WORK_ITEM_SIZE);
    WEFT_NAME(CL_INVALID_GLOBAL_OFFSET);
    WEFT_NAME(CL_INVALID_EVENT_WAIT_LIST);
    WEFT_NAME(CL_INVALID_EVENT);
    WEFT_NAME(CL_INVALID_OPERATION);
    WEFT_NAME(CL_INVALID_BUFFER_SIZE);
    WEFT_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    WEFT_NAME(CL_INVALID_PROPERTY);
    WEFT_NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    WEFT_NAME(CL_INVALID_COMPILER_OPTIONS);
    WEFT_NAME(CL_INVALID_LINKER_OPTIONS);
    WEFT_NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
    WEFT_NAME(CL_INVALID_SPEC_ID);
    WEFT_NAME(CL_INVALID_COMMAND_BUFFER_KHR);
    WEFT_NAME(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    default:
      return "an error";
  }
#undef WEFT_NAME
}

template <class... Objects>
const Context* context_of(const void* handle) {
  const Context* context = find<Context>(handle);
  const auto look_in = [&](const auto* object) {
    if (object != nullptr) {
      context = &object->context();
    }
  };
  (look_in(find<Objects>(handle)), ...);
  return context;
}

cl_int report(const char* entry, const void* subject, cl_int code, const char* reason) {
  try {
    const std::string message = fmt::format("{} returns {}: {}", entry, name_of(code), reason);
    log(LogLevel::error, "{}", message);
    if (const Context* context =
            context_of<Queue, Memory, Program, Kernel, Event, Sampler, CommandBuffer>(subject)) {
      context->notify(message);
    }
  } catch (const std::bad_alloc&) {
    return CL_OUT_OF_HOST_MEMORY;
  }
  return code;
}

}  // namespace

cl_int report_exception(const char* entry, const void* subject) noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return report(entry, subject, refusal.code(), refusal.what());
  } catch (const Error& error) {
    return report(entry, subject, code_for(error.cause()), error.what());
  } catch (const std::bad_alloc&) {
    return report(entry, subject, CL_OUT_OF_HOST_MEMORY, "the process is out of memory");
  } catch (const std::exception& error) {
    return report(entry, subject, CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return report(entry, subject, CL_OUT_OF_RESOURCES, "a callback threw an exception");
  }
}

}  // namespace weft::opencl
