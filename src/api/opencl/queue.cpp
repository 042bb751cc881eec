#include "api/opencl/queue.hpp"

#include "api/opencl/answer.hpp"
#include "api/opencl/event.hpp"
#include "api/opencl/properties.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

constexpr cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;

cl_command_queue create_queue(Ref<Context> context, cl_device_id device,
                              cl_command_queue_properties properties,
                              std::vector<cl_queue_properties> list, core::Priority priority = 0) {
  context->require_device(device);
  require((properties & ~(Queue::supported_properties | on_device)) == 0, CL_INVALID_VALUE,
          "{:#x} holds bits that are no queue properties", properties);
  const bool in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  if ((properties & on_device) != 0) {
    const bool is_well_formed = (properties & CL_QUEUE_ON_DEVICE) != 0 && !in_order;
    refuse(is_well_formed ? CL_INVALID_QUEUE_PROPERTIES : CL_INVALID_VALUE,
           "Weft does not support queues on the device");
  }
  const core::Queue::Options options{.in_order = in_order,
                                     .keeps_times = (properties & CL_QUEUE_PROFILING_ENABLE) != 0,
                                     .priority = priority};
  auto shared = std::make_shared<runtime::SharedQueue>(unwrap_device(device), options);
  context->add_queue(shared->core);
  return create<Queue>(
      Queue{std::move(context), device, properties, std::move(list), std::move(shared)});
}

/// As with NVIDIA's streams, the normal priority is also the lowest.
core::Priority priority_for(cl_queue_properties hint) {
  require(hint == CL_QUEUE_PRIORITY_HIGH_KHR || hint == CL_QUEUE_PRIORITY_MED_KHR ||
              hint == CL_QUEUE_PRIORITY_LOW_KHR,
          CL_INVALID_VALUE, "{:#x} is not a priority", hint);
  return hint == CL_QUEUE_PRIORITY_HIGH_KHR ? core::Queue::highest_priority : 0;
}

/// With no events to wait for, a marker or barrier waits for all that is in its queue.
void enqueue_marker(Submission submission, cl_command_type type) {
  submission.enqueue(type, core::Marker{},
                     {.after_all_earlier = !submission.has_wait_list(),
                      .before_all_later = type == CL_COMMAND_BARRIER});
}

}  // namespace
}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* code) {
  return boundary(__func__, context, code,
                  [&] { return create_queue(Ref<Context>(context), device, properties, {}); });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context handle, cl_device_id device,
                                                    const cl_queue_properties* list, cl_int* code) {
  return boundary(__func__, handle, code, [&] {
    Ref<Context> context(handle);
    cl_command_queue_properties properties = 0;
    core::Priority priority = 0;
    bool has_size = false;
    auto kept = read_properties(list, CL_INVALID_VALUE, [&](auto name, auto value) {
      if (name == CL_QUEUE_PROPERTIES) {
        properties = value;
      } else if (name == CL_QUEUE_PRIORITY_KHR) {
        priority = priority_for(value);
      } else {
        require(name == CL_QUEUE_SIZE, CL_INVALID_VALUE,
                "{:#x} is not a queue property that Weft supports", name);
        has_size = true;
      }
    });
    require(!has_size || (properties & CL_QUEUE_ON_DEVICE) != 0, CL_INVALID_VALUE,
            "CL_QUEUE_SIZE is only for queues on the device");
    return create_queue(std::move(context), device, properties, std::move(kept), priority);
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return boundary(__func__, queue, [&] { retain<Queue>(queue); });
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return boundary(__func__, queue, [&] {
    unwrap<Queue>(queue).core->flush();
    release<Queue>(queue);
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t capacity,
                             void* value, size_t* size) {
  return boundary(__func__, handle, [&] {
    const Queue& queue = unwrap<Queue>(handle);
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_QUEUE_CONTEXT:
        return answer.value<cl_context>(queue.owner.handle());
      case CL_QUEUE_DEVICE:
        return answer.value<cl_device_id>(queue.device);
      case CL_QUEUE_REFERENCE_COUNT:
        return answer.value<cl_uint>(reference_count<Queue>(handle));
      case CL_QUEUE_PROPERTIES:
        return answer.value<cl_command_queue_properties>(queue.properties);
      case CL_QUEUE_PROPERTIES_ARRAY:
        return answer.list(queue.property_list);
      case CL_QUEUE_DEVICE_DEFAULT:
        return answer.value<cl_command_queue>(nullptr);
      case CL_QUEUE_SIZE:
        refuse(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
      default:
        refuse_query(name);
    }
  });
}

cl_int clFlush(cl_command_queue queue) {
  return boundary(__func__, queue, [&] { unwrap<Queue>(queue).core->flush(); });
}

cl_int clFinish(cl_command_queue queue) {
  return boundary(__func__, queue, [&] {
    const Ref<Queue> kept(queue);  // A callback may release it meanwhile.
    kept->shared->require_running("wait for");
    kept->core->finish();
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    enqueue_marker({queue, wait_count, wait_list, event}, CL_COMMAND_MARKER);
  });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    enqueue_marker({queue, wait_count, wait_list, event}, CL_COMMAND_BARRIER);
  });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, 0, nullptr, event);
    require(event != nullptr, CL_INVALID_VALUE, "event is null");
    enqueue_marker(std::move(submission), CL_COMMAND_MARKER);
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return boundary(__func__, queue,
                  [&] { enqueue_marker({queue, 0, nullptr, nullptr}, CL_COMMAND_BARRIER); });
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return boundary(__func__, queue, [&] {
    unwrap<Queue>(queue);
    require(count != 0 && events != nullptr, CL_INVALID_VALUE, "no event is given");
    for (cl_event event : std::span(events, count)) {
      unwrap<Event>(event);
    }
    enqueue_marker({queue, count, events, nullptr}, CL_COMMAND_BARRIER);
  });
}
