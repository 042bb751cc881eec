// cl_intel_unified_shared_memory.

#include <array>

#include "api/opencl/commands.hpp"
#include "api/opencl/extensions.hpp"
#include "api/opencl/kernel.hpp"
#include "api/opencl/pointers.hpp"
#include "api/opencl/properties.hpp"
#include "api/opencl/submission.hpp"
#include "core/host_call.hpp"

namespace weft::opencl {
namespace {

using Kind = core::Block::Kind;

/// They are hints, which are kept only to be read back.
cl_bitfield read_flags(Kind kind, const cl_properties* list) {
  constexpr cl_bitfield placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_bitfield allowed =
      CL_MEM_ALLOC_WRITE_COMBINED_INTEL | (kind == Kind::managed ? placements : 0);
  cl_bitfield flags = 0;
  read_properties(list, CL_INVALID_PROPERTY, [&](auto name, auto value) {
    require(name == CL_MEM_ALLOC_FLAGS_INTEL, CL_INVALID_PROPERTY,
            "{:#x} is not an allocation property that Weft supports", name);
    require((value & ~allowed) == 0 && (value & placements) != placements, CL_INVALID_PROPERTY,
            "the flags {:#x} do not suit this kind of memory, or each other", value);
    flags = value;
  });
  return flags;
}

void* allocate(const char* call, cl_context handle, const cl_properties* properties,
               PointerRequest request, cl_int* code) {
  return boundary(call, handle, code, [&] {
    Ref<Context> context(handle);
    if (request.device != nullptr || request.kind == Kind::device) {
      context->require_device(request.device);
    }
    require(request.alignment <= sizeof(cl_long16), CL_INVALID_VALUE,
            "the alignment, {}, is more than the 128 bytes of the widest type", request.alignment);
    request.usm_flags = read_flags(request.kind, properties);
    return allocate_pointer(std::move(context), request, call);
  });
}

void* allocate_host(cl_context context, const cl_properties* properties, size_t size,
                    cl_uint alignment, cl_int* code) {
  return allocate("clHostMemAllocINTEL", context, properties,
                  {Kind::pinned, nullptr, size, alignment}, code);
}

void* allocate_device(cl_context context, cl_device_id device, const cl_properties* properties,
                      size_t size, cl_uint alignment, cl_int* code) {
  return allocate("clDeviceMemAllocINTEL", context, properties,
                  {Kind::device, device, size, alignment}, code);
}

void* allocate_shared(cl_context context, cl_device_id device, const cl_properties* properties,
                      size_t size, cl_uint alignment, cl_int* code) {
  return allocate("clSharedMemAllocINTEL", context, properties,
                  {Kind::managed, device, size, alignment}, code);
}

cl_int free_at_once(cl_context context, void* pointer) {
  static constexpr const char* call = "clMemFreeINTEL";
  return boundary(call, context, [&] { free_pointer(*Ref<Context>(context), pointer, call); });
}

cl_int wait_and_free(cl_context handle, void* pointer) {
  static constexpr const char* call = "clMemBlockingFreeINTEL";
  return boundary(call, handle, [&] {
    const Ref<Context> context(handle);
    // Inside a command it would wait for itself.
    if (find_allocation(*context, pointer) && !core::is_in_host_call()) {
      runtime::wait_for(context->pending_work());
    }
    free_pointer(*context, pointer, call);
  });
}

cl_uint type_of(const Allocation* block) {
  if (block == nullptr) {
    return CL_MEM_TYPE_UNKNOWN_INTEL;
  }
  return block->request.kind == Kind::device   ? CL_MEM_TYPE_DEVICE_INTEL
         : block->request.kind == Kind::pinned ? CL_MEM_TYPE_HOST_INTEL
                                               : CL_MEM_TYPE_SHARED_INTEL;
}

cl_int get_info(cl_context context, const void* pointer, cl_uint name, size_t capacity, void* value,
                size_t* size) {
  return boundary("clGetMemAllocInfoINTEL", context, [&] {
    const auto block = find_allocation(unwrap<Context>(context), pointer);
    const PointerRequest request = block ? block->request : PointerRequest{};
    const Answer answer(capacity, value, size);
    switch (name) {
      case CL_MEM_ALLOC_TYPE_INTEL:
        return answer.value<cl_uint>(type_of(block.get()));
      case CL_MEM_ALLOC_BASE_PTR_INTEL:
        return answer.value<void*>(block ? block->start : nullptr);
      case CL_MEM_ALLOC_SIZE_INTEL:
        return answer.value<std::size_t>(request.size);
      case CL_MEM_ALLOC_DEVICE_INTEL:
        return answer.value<cl_device_id>(request.device);
      case CL_MEM_ALLOC_FLAGS_INTEL:
        return answer.value<cl_bitfield>(request.usm_flags);
      default:
        refuse_query(name);
    }
  });
}

cl_int set_argument(cl_kernel kernel, cl_uint index, const void* pointer) {
  return boundary("clSetKernelArgMemPointerINTEL", kernel,
                  [&] { unwrap<Kernel>(kernel).set_pointer(index, pointer); });
}

cl_int enqueue_fill(cl_command_queue queue, void* target, const void* pattern, size_t pattern_size,
                    size_t size, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueMemFillINTEL", queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_MEMFILL_INTEL,
                       fill_memory(submission.queue(), target, size, {pattern, pattern_size}));
  });
}

cl_int enqueue_set(cl_command_queue queue, void* target, cl_int value, size_t size,
                   cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueMemsetINTEL", queue, [&] {
    const auto byte = static_cast<cl_uchar>(value);
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_MEMFILL_INTEL,
                       fill_memory(submission.queue(), target, size, {&byte, 1}));
  });
}

cl_int enqueue_copy(cl_command_queue queue, cl_bool blocking, void* target, const void* source,
                    size_t size, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueMemcpyINTEL", queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue_or_run(blocking, CL_COMMAND_MEMCPY_INTEL,
                              copy_memory(submission.queue(), source, target, size));
  });
}

cl_int enqueue_migration(cl_command_queue queue, const void* pointer, size_t size,
                         cl_mem_migration_flags flags, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueMigrateMemINTEL", queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_MIGRATEMEM_INTEL,
                       migrate_memory(submission.queue(), pointer, size, flags));
  });
}

cl_int enqueue_advice(cl_command_queue queue, const void* pointer, size_t size, cl_uint advice,
                      cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary("clEnqueueMemAdviseINTEL", queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(advice == 0, CL_INVALID_VALUE, "Weft takes no advice but 0, and this is {:#x}", advice);
    require_in_reach(submission.queue(), pointer, size, "range");
    submission.enqueue(CL_COMMAND_MEMADVISE_INTEL, core::Marker{});
  });
}

}  // namespace

std::span<const ExtensionFunction> usm_functions() {
  static const auto functions = std::to_array<ExtensionFunction>({
      {"clHostMemAllocINTEL", allocate_host},
      {"clDeviceMemAllocINTEL", allocate_device},
      {"clSharedMemAllocINTEL", allocate_shared},
      {"clMemFreeINTEL", free_at_once},
      {"clMemBlockingFreeINTEL", wait_and_free},
      {"clGetMemAllocInfoINTEL", get_info},
      {"clSetKernelArgMemPointerINTEL", set_argument},
      {"clEnqueueMemFillINTEL", enqueue_fill},
      {"clEnqueueMemsetINTEL", enqueue_set},
      {"clEnqueueMemcpyINTEL", enqueue_copy},
      {"clEnqueueMigrateMemINTEL", enqueue_migration},
      {"clEnqueueMemAdviseINTEL", enqueue_advice},
  });
  return functions;
}

}  // namespace weft::opencl
