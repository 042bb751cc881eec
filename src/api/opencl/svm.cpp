// Shared virtual memory.

#include <algorithm>
#include <bit>
#include <cstring>

#include "api/opencl/commands.hpp"
#include "api/opencl/kernel.hpp"
#include "api/opencl/pointers.hpp"
#include "api/opencl/submission.hpp"
#include "core/host_call.hpp"

namespace weft::opencl {
namespace {

bool any_device_has(const Context& context, cl_device_svm_capabilities ability) {
  return std::ranges::any_of(context.devices(), [&](cl_device_id device) {
    return (svm_abilities_of(*device->core) & ability) != 0;
  });
}

void require_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  require((flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0,
          CL_INVALID_VALUE, "{:#x} holds bits that are no flags of shared virtual memory", flags);
  require(std::popcount(flags & access) <= 1, CL_INVALID_VALUE,
          "CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY exclude each other");
  if ((flags & CL_MEM_SVM_ATOMICS) != 0) {
    require((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0, CL_INVALID_VALUE,
            "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
    require(any_device_has(context, CL_DEVICE_SVM_ATOMICS), CL_INVALID_VALUE,
            "no device of the context has CL_DEVICE_SVM_ATOMICS");
  }
}

bool read_switch(std::size_t size, const void* value) {
  require(value != nullptr && size == sizeof(cl_bool), CL_INVALID_VALUE,
          "the value must be one cl_bool");
  cl_bool is_on = CL_FALSE;
  std::memcpy(&is_on, value, sizeof is_on);
  return is_on != CL_FALSE;
}

}  // namespace
}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return boundary(__func__, handle, nullptr, [&] {
    Ref<Context> context(handle);
    require_svm_flags(*context, flags);
    return allocate_pointer(std::move(context), {.size = size, .alignment = alignment},
                            "clSVMAlloc");
  });
}

void clSVMFree(cl_context context, void* pointer) {
  boundary(__func__, context, [&] { free_pointer(*Ref<Context>(context), pointer, "clSVMFree"); });
}

cl_int clEnqueueSVMFree(cl_command_queue handle, cl_uint count, void** pointers,
                        void(CL_CALLBACK* callback)(cl_command_queue, cl_uint, void**, void*),
                        void* user_data, cl_uint wait_count, const cl_event* wait_list,
                        cl_event* event) {
  return boundary(__func__, handle, [&] {
    Submission submission(handle, wait_count, wait_list, event);
    require_list(count, static_cast<const void*>(pointers), "svm_pointers");
    auto free_all = [=, queue = Ref<Queue>(handle),
                     list = std::vector(pointers, pointers + count)]() mutable {
      if (callback != nullptr) {
        callback(queue.handle(), count, list.data(), user_data);
        return;
      }
      for (void* const pointer : list) {
        clSVMFree(queue->owner.handle(), pointer);
      }
    };
    submission.enqueue(CL_COMMAND_SVM_FREE, core::host_call(std::move(free_all)));
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* target,
                          const void* source, size_t size, cl_uint wait_count,
                          const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(source != nullptr && target != nullptr, CL_INVALID_VALUE, "src_ptr or dst_ptr is null");
    submission.enqueue_or_run(blocking, CL_COMMAND_SVM_MEMCPY,
                              copy_memory(submission.queue(), source, target, size));
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* target, const void* pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(target != nullptr, CL_INVALID_VALUE, "svm_ptr is null");
    submission.enqueue(CL_COMMAND_SVM_MEMFILL,
                       fill_memory(submission.queue(), target, size, {pattern, pattern_size}));
  });
}

// The host can always use the memory, so these two only keep their places in the queue.
cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(size != 0, CL_INVALID_VALUE, "the size is 0");
    require_map_flags(flags);
    const auto block = require_in_reach(submission.queue(), pointer, size, "range");
    require(!block || block->kind != core::Block::Kind::device, CL_INVALID_VALUE,
            "{} is in device memory, which cannot be mapped", pointer);
    submission.enqueue_or_run(blocking, CL_COMMAND_SVM_MAP, core::Marker{});
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(pointer != nullptr, CL_INVALID_VALUE, "svm_ptr is null");
    submission.enqueue(CL_COMMAND_SVM_UNMAP, core::Marker{});
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission last(queue, wait_count, wait_list, event);
    require(count != 0 && pointers != nullptr, CL_INVALID_VALUE, "no pointer is given");
    std::vector<core::Command> moves;
    moves.reserve(count);
    for (cl_uint index = 0; index < count; ++index) {
      moves.push_back(migrate_memory(last.queue(), pointers[index],
                                     sizes != nullptr ? sizes[index] : 0, flags));
    }
    // They are only hints, so the event need not stand for them all.
    for (core::Command& move : std::span(moves).first(count - 1)) {
      Submission(queue, wait_count, wait_list, nullptr)
          .enqueue(CL_COMMAND_SVM_MIGRATE_MEM, std::move(move));
    }
    last.enqueue(CL_COMMAND_SVM_MIGRATE_MEM, std::move(moves.back()));
  });
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return boundary(__func__, kernel, [&] { unwrap<Kernel>(kernel).set_pointer(index, pointer); });
}

// A kernel can always reach all allocations, so it matters only that it may follow pointers.
cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size,
                           const void* value) {
  return boundary(__func__, handle, [&] {
    auto& kernel = unwrap<Kernel>(handle);
    switch (name) {
      case CL_KERNEL_EXEC_INFO_SVM_PTRS:
      case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
        require((value != nullptr || size == 0) && size % sizeof(void*) == 0, CL_INVALID_VALUE,
                "the value must be a list of pointers");
        break;
      case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
        require(!read_switch(size, value) ||
                    any_device_has(kernel.context(), CL_DEVICE_SVM_FINE_GRAIN_SYSTEM),
                CL_INVALID_OPERATION, "no device of the context can use the host's own memory");
        break;
      case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
      case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
      case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        read_switch(size, value);
        break;
      default:
        refuse(CL_INVALID_VALUE, "{:#x} is not one of this call's parameters", name);
    }
    kernel.expect_pointers();
  });
}
