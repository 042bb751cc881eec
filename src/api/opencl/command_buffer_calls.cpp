// The entry points of cl_khr_command_buffer, revision 0.9.8. Older headers give them other
// parameters, so they have names of their own here.

#include <array>

#include "api/opencl/command_buffer.hpp"
#include "api/opencl/commands.hpp"
#include "api/opencl/extensions.hpp"
#include "api/opencl/properties.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

/// What every call that records a command has in common.
struct Recording {
  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_properties* properties;
  cl_uint wait_count;
  const cl_sync_point_khr* wait_list;
  cl_sync_point_khr* point;
  void** handle;
};

template <class Make>
cl_int record(const char* entry, const Recording& call, Make make, core::Ordering ordering = {}) {
  return boundary(entry, call.buffer, [&] {
    auto& buffer = unwrap<CommandBuffer>(call.buffer);
    require(call.queue == nullptr, CL_INVALID_COMMAND_QUEUE,
            "command_queue must be null, as a command buffer has only one");
    require(call.properties == nullptr || call.properties[0] == 0, CL_INVALID_VALUE,
            "Weft supports no properties of commands");
    require(call.handle == nullptr, CL_INVALID_VALUE, "Weft does not support mutable commands");
    require_list(call.wait_count, call.wait_list, "the wait list",
                 CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    const cl_sync_point_khr point =
        buffer.record(make(*buffer.queue()), {call.wait_list, call.wait_count}, ordering);
    if (call.point != nullptr) {
      *call.point = point;
    }
  });
}

cl_command_buffer_khr create_buffer(cl_uint count, const cl_command_queue* queues,
                                    const cl_properties* list, cl_int* code) {
  const bool has_queue = count == 1 && queues != nullptr;
  return boundary("clCreateCommandBufferKHR", has_queue ? queues[0] : nullptr, code, [&] {
    require(has_queue, CL_INVALID_VALUE, "a command buffer takes exactly one queue");
    Ref<Queue> queue(queues[0]);
    auto properties = read_properties(list, CL_INVALID_VALUE, [](auto name, auto value) {
      require(name == CL_COMMAND_BUFFER_FLAGS_KHR && value == 0, CL_INVALID_VALUE,
              "Weft does not support the value {:#x} of the property {:#x}", value, name);
    });
    return create<CommandBuffer>(std::move(queue), std::move(properties));
  });
}

cl_int retain_buffer(cl_command_buffer_khr buffer) {
  return boundary("clRetainCommandBufferKHR", buffer, [&] { retain<CommandBuffer>(buffer); });
}

cl_int release_buffer(cl_command_buffer_khr buffer) {
  return boundary("clReleaseCommandBufferKHR", buffer, [&] { release<CommandBuffer>(buffer); });
}

cl_int finalise_buffer(cl_command_buffer_khr buffer) {
  return boundary("clFinalizeCommandBufferKHR", buffer,
                  [&] { unwrap<CommandBuffer>(buffer).finalise(); });
}

cl_int get_info(cl_command_buffer_khr buffer, cl_uint name, size_t capacity, void* value,
                size_t* size) {
  return boundary("clGetCommandBufferInfoKHR", buffer, [&] {
    const Answer answer(capacity, value, size);
    if (name == CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR) {
      answer.value<cl_uint>(reference_count<CommandBuffer>(buffer));
    } else {
      unwrap<CommandBuffer>(buffer).answer_query(name, answer);
    }
  });
}

cl_int enqueue_buffer(cl_uint count, cl_command_queue* queues, cl_command_buffer_khr handle,
                      cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueCommandBufferKHR", handle, [&] {
    auto& buffer = unwrap<CommandBuffer>(handle);
    require_list(count, static_cast<const void*>(queues), "queues");
    require(count <= 1, CL_INVALID_VALUE, "a command buffer runs on one queue, not on {}", count);
    Submission submission(count == 1 ? queues[0] : buffer.queue().handle(), wait_count, wait_list,
                          event);
    const Queue& queue = submission.queue();
    require(queue.device == buffer.queue()->device, CL_INVALID_DEVICE,
            "the command buffer was recorded for {}, and the queue is on {}",
            buffer.queue()->device->core->name(), queue.device->core->name());
    require_same_context(queue, buffer.context());
    queue.shared->require_running("run a command buffer on");
    submission.enqueue(CL_COMMAND_COMMAND_BUFFER_KHR, buffer.replay());
  });
}

cl_int record_barrier(cl_command_buffer_khr buffer, cl_command_queue queue,
                      const cl_properties* properties, cl_uint wait_count,
                      const cl_sync_point_khr* wait_list, cl_sync_point_khr* point, void** handle) {
  return record("clCommandBarrierWithWaitListKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [](const Queue&) { return core::Marker{}; },
                {.after_all_earlier = wait_count == 0, .before_all_later = true});
}

cl_int record_launch(cl_command_buffer_khr buffer, cl_command_queue queue,
                     const cl_properties* properties, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global_size, const size_t* local_size,
                     cl_uint wait_count, const cl_sync_point_khr* wait_list,
                     cl_sync_point_khr* point, void** handle) {
  return record("clCommandNDRangeKernelKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return launch_kernel(on, kernel, {dimensions, offset, global_size, local_size});
                });
}

cl_int record_copy(cl_command_buffer_khr buffer, cl_command_queue queue,
                   const cl_properties* properties, cl_mem source, cl_mem target,
                   size_t source_offset, size_t target_offset, size_t size, cl_uint wait_count,
                   const cl_sync_point_khr* wait_list, cl_sync_point_khr* point, void** handle) {
  return record("clCommandCopyBufferKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return copy_buffer(on, source, source_offset, target, target_offset, size);
                });
}

cl_int record_rectangle(cl_command_buffer_khr buffer, cl_command_queue queue,
                        const cl_properties* properties, cl_mem source, cl_mem target,
                        const size_t* source_origin, const size_t* target_origin,
                        const size_t* region, size_t source_row_pitch, size_t source_slice_pitch,
                        size_t target_row_pitch, size_t target_slice_pitch, cl_uint wait_count,
                        const cl_sync_point_khr* wait_list, cl_sync_point_khr* point,
                        void** handle) {
  return record("clCommandCopyBufferRectKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return copy_rectangle(
                      on, source, {source_origin, source_row_pitch, source_slice_pitch}, target,
                      {target_origin, target_row_pitch, target_slice_pitch}, region);
                });
}

cl_int record_fill(cl_command_buffer_khr buffer, cl_command_queue queue,
                   const cl_properties* properties, cl_mem target, const void* pattern,
                   size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                   const cl_sync_point_khr* wait_list, cl_sync_point_khr* point, void** handle) {
  return record("clCommandFillBufferKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return fill_buffer(on, target, offset, size, {pattern, pattern_size});
                });
}

cl_int record_svm_copy(cl_command_buffer_khr buffer, cl_command_queue queue,
                       const cl_properties* properties, void* target, const void* source,
                       size_t size, cl_uint wait_count, const cl_sync_point_khr* wait_list,
                       cl_sync_point_khr* point, void** handle) {
  return record("clCommandSVMMemcpyKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) { return copy_memory(on, source, target, size); });
}

cl_int record_svm_fill(cl_command_buffer_khr buffer, cl_command_queue queue,
                       const cl_properties* properties, void* target, const void* pattern,
                       size_t pattern_size, size_t size, cl_uint wait_count,
                       const cl_sync_point_khr* wait_list, cl_sync_point_khr* point,
                       void** handle) {
  return record(
      "clCommandSVMMemFillKHR", {buffer, queue, properties, wait_count, wait_list, point, handle},
      [&](const Queue& on) { return fill_memory(on, target, size, {pattern, pattern_size}); });
}

cl_int record_image_copy(cl_command_buffer_khr buffer, cl_command_queue queue,
                         const cl_properties* properties, cl_mem source, cl_mem target,
                         const size_t* source_origin, const size_t* target_origin,
                         const size_t* region, cl_uint wait_count,
                         const cl_sync_point_khr* wait_list, cl_sync_point_khr* point,
                         void** handle) {
  return record("clCommandCopyImageKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return copy_image(on, {source, source_origin, region}, target, target_origin);
                });
}

cl_int record_copy_from_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                              const cl_properties* properties, cl_mem source, cl_mem target,
                              const size_t* origin, const size_t* region, size_t offset,
                              cl_uint wait_count, const cl_sync_point_khr* wait_list,
                              cl_sync_point_khr* point, void** handle) {
  return record("clCommandCopyImageToBufferKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return copy_image_to_buffer(on, {source, origin, region}, target, offset);
                });
}

cl_int record_copy_to_image(cl_command_buffer_khr buffer, cl_command_queue queue,
                            const cl_properties* properties, cl_mem source, cl_mem target,
                            size_t offset, const size_t* origin, const size_t* region,
                            cl_uint wait_count, const cl_sync_point_khr* wait_list,
                            cl_sync_point_khr* point, void** handle) {
  return record("clCommandCopyBufferToImageKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) {
                  return copy_buffer_to_image(on, source, offset, {target, origin, region});
                });
}

cl_int record_image_fill(cl_command_buffer_khr buffer, cl_command_queue queue,
                         const cl_properties* properties, cl_mem target, const void* colour,
                         const size_t* origin, const size_t* region, cl_uint wait_count,
                         const cl_sync_point_khr* wait_list, cl_sync_point_khr* point,
                         void** handle) {
  return record("clCommandFillImageKHR",
                {buffer, queue, properties, wait_count, wait_list, point, handle},
                [&](const Queue& on) { return fill_image(on, {target, origin, region}, colour); });
}

}  // namespace

std::span<const ExtensionFunction> command_buffer_functions() {
  static const auto functions = std::to_array<ExtensionFunction>({
      {"clCreateCommandBufferKHR", create_buffer},
      {"clRetainCommandBufferKHR", retain_buffer},
      {"clReleaseCommandBufferKHR", release_buffer},
      {"clFinalizeCommandBufferKHR", finalise_buffer},
      {"clGetCommandBufferInfoKHR", get_info},
      {"clEnqueueCommandBufferKHR", enqueue_buffer},
      {"clCommandBarrierWithWaitListKHR", record_barrier},
      {"clCommandNDRangeKernelKHR", record_launch},
      {"clCommandCopyBufferKHR", record_copy},
      {"clCommandCopyBufferRectKHR", record_rectangle},
      {"clCommandFillBufferKHR", record_fill},
      {"clCommandSVMMemcpyKHR", record_svm_copy},
      {"clCommandSVMMemFillKHR", record_svm_fill},
      {"clCommandCopyBufferToImageKHR", record_copy_to_image},
      {"clCommandCopyImageKHR", record_image_copy},
      {"clCommandCopyImageToBufferKHR", record_copy_from_image},
      {"clCommandFillImageKHR", record_image_fill},
  });
  return functions;
}

}  // namespace weft::opencl
