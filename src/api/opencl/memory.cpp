#include "api/opencl/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "api/opencl/extensions.hpp"
#include "api/opencl/pointers.hpp"
#include "api/opencl/properties.hpp"
#include "base/units.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/handles.hpp"

namespace weft::opencl {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_memory =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

const void* handle_of(const Memory& memory) {
  const void* handle = nullptr;
  Table<Memory>::for_each([&](const Slot<Memory>& slot) {
    const void* const object = &memory;
    handle = object >= &slot && object < &slot + 1 ? &slot : handle;
  });
  return handle;
}

/// Comes before the release, after which another thread may be given the same handle.
void tell_of_release(cl_mem memory, const char* call) {
  const Slot<Memory>* const slot = find_live_slot<Memory>(memory);
  if (slot != nullptr && slot->retained != 0) {
    check::Handles::instance().note_released(memory, call);
  } else {
    check::Handles::instance().report_bad_release(memory, call);
  }
}

cl_mem create_buffer(cl_context handle, const cl_mem_properties* list, cl_mem_flags flags,
                     std::size_t size, void* host_pointer) {
  Ref<Context> context(handle);
  auto properties = read_memory_properties(list);
  require_consistent(flags);
  require(size != 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
  require_allowed_size(*context, size, CL_INVALID_BUFFER_SIZE);
  require_host_pointer(flags, host_pointer);
  auto memory =
      Ref<Memory>::make(std::move(context), flags, size, host_pointer, std::move(properties));
  if ((flags & CL_MEM_COPY_HOST_PTR) != 0) {
    std::byte* const contents = memory->core()->address_in(core::host);
    std::memcpy(contents, host_pointer, size);
    if (check::is_on()) {
      check::mark_written(contents, size);
    }
  }
  return tell_of(std::move(memory).hand_over(), "clCreateBuffer");
}

cl_int set_content_size(cl_mem handle, cl_mem size_handle) {
  return boundary("clSetContentSizeBufferPoCL", handle, [&] {
    const Memory& memory = unwrap<Memory>(handle);
    const Memory& size = buffer_in(memory.context(), size_handle);
    require(!memory.parent() && memory.image() == nullptr, CL_INVALID_VALUE,
            "only a whole buffer can have a content size");
    require(size.size() >= sizeof(cl_ulong), CL_INVALID_VALUE,
            "a content size takes 8 bytes, and its buffer has {}", size.size());
    memory.core()->count_contents_in(size.core());
  });
}

}  // namespace

void require_consistent(cl_mem_flags flags) {
  require((flags & ~(kernel_access | host_access | host_memory)) == 0, CL_INVALID_VALUE,
          "{:#x} holds bits that are no flags of a buffer", flags);
  require(std::popcount(flags & kernel_access) <= 1, CL_INVALID_VALUE,
          "CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY and CL_MEM_READ_ONLY exclude each other");
  require(std::popcount(flags & host_access) <= 1, CL_INVALID_VALUE,
          "the CL_MEM_HOST flags exclude each other");
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & host_memory) == CL_MEM_USE_HOST_PTR,
          CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
}

cl_mem tell_of(cl_mem made, const char* call) {
  if (check::is_on()) {
    check::Handles::instance().note_made(made, unwrap<Memory>(made).size(), call);
  }
  return made;
}

cl_mem_flags flags_of_part(cl_mem_flags flags, cl_mem_flags parent) {
  require_consistent(flags);
  require((flags & host_memory) == 0, CL_INVALID_VALUE,
          "a view takes its HOST_PTR flags from its buffer");
  const auto narrow = [&](cl_mem_flags group, bool allows_any) {
    const cl_mem_flags own = flags & group;
    require(own == 0 || own == (parent & group) || allows_any, CL_INVALID_VALUE,
            "flags {:#x} allow an access that the buffer's {:#x} forbid", flags, parent);
    return own != 0 ? own : parent & group;
  };
  return narrow(kernel_access, (parent & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) == 0) |
         narrow(host_access, (parent & host_access) == 0 || (flags & CL_MEM_HOST_NO_ACCESS) != 0) |
         (parent & host_memory);
}

std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY, [](auto name, auto) {
    refuse(CL_INVALID_PROPERTY, "{:#x} is not a property of memory that Weft supports", name);
  });
}

void require_host_pointer(cl_mem_flags flags, const void* host_pointer) {
  const bool needs_pointer = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  require(needs_pointer == (host_pointer != nullptr), CL_INVALID_HOST_PTR,
          "host_ptr must be given with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only then");
}

void require_allowed_size(const Context& context, std::size_t size, cl_int code) {
  std::uint64_t limit = 0;
  for (cl_device_id device : context.devices()) {
    limit = std::max(limit, device->core->limits().buffer_bytes);
  }
  if (size > limit) {
    refuse(code, "{} bytes is more than the largest buffer, of {}", size, to_string(Size{limit}));
  }
}

Memory::Memory(Ref<Context> context, cl_mem_flags flags, std::size_t size, void* host_pointer,
               std::vector<cl_mem_properties> properties)
    : context_(std::move(context)),
      flags_(flags == 0 ? CL_MEM_READ_WRITE : flags),
      host_pointer_((flags & CL_MEM_USE_HOST_PTR) != 0 ? static_cast<std::byte*>(host_pointer)
                                                       : nullptr),
      properties_(std::move(properties)),
      core_(std::make_shared<core::Buffer>(size, host_pointer_)) {
  if (const auto block =
          host_pointer_ != nullptr ? find_allocation(*context_, host_pointer_) : nullptr) {
    require(block->kind != core::Block::Kind::device, CL_INVALID_HOST_PTR,
            "host_ptr leads to device memory");
    require(size <= block->bytes_from(host_pointer_), CL_INVALID_BUFFER_SIZE,
            "the buffer has {} bytes, and the allocation at host_ptr has {} left", size,
            block->bytes_from(host_pointer_));
    uses_svm_ = true;
    core_->keep_on_host();
    core_->on_release([block] {});
  }
}

Memory::Memory(Ref<Memory> parent, cl_mem_flags flags, core::Range part)
    : context_(parent->context_),
      parent_(std::move(parent)),
      flags_(flags),
      offset_(parent_->offset_ + part.offset),
      host_pointer_(parent_->host_pointer_ != nullptr ? parent_->host_pointer_ + part.offset
                                                      : nullptr),
      uses_svm_(parent_->uses_svm_),
      core_(std::make_shared<core::Buffer>(parent_->core_, part)) {}

void Memory::require_inside(core::Range range) const {
  if (range.offset <= size() && range.size <= size() - range.offset) {
    return;
  }
  if (check::is_on()) {
    check::Handles::instance().report_overrun(handle_of(*this), range.offset, range.size);
  }
  refuse(CL_INVALID_VALUE, "{} bytes from offset {} do not fit in a buffer of {}", range.size,
         range.offset, size());
}

void Memory::require_host_may_read() const {
  require((flags_ & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the buffer's flags forbid the host to read it");
}

void Memory::require_host_may_write() const {
  require((flags_ & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the buffer's flags forbid the host to write it");
}

void Memory::add_mapping(void* address) {
  const std::scoped_lock hold(lock_);
  mappings_.push_back(address);
}

void Memory::remove_mapping(void* address) {
  const std::scoped_lock hold(lock_);
  const auto found = std::ranges::find(mappings_, address);
  require(found != mappings_.end(), CL_INVALID_VALUE, "{} is not a mapping of the buffer", address);
  *found = mappings_.back();
  mappings_.pop_back();
}

void Memory::answer_query(cl_mem_info name, const Answer& answer) {
  switch (name) {
    case CL_MEM_TYPE:
      return answer.value<cl_mem_object_type>(image_ ? image_->type->code : CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return answer.value<cl_mem_flags>(flags_);
    case CL_MEM_SIZE:
      return answer.value<std::size_t>(size());
    case CL_MEM_HOST_PTR:
      return answer.value<void*>(host_pointer_);
    case CL_MEM_MAP_COUNT: {
      const std::scoped_lock hold(lock_);
      return answer.value<cl_uint>(mappings_.size());
    }
    case CL_MEM_CONTEXT:
      return answer.value<cl_context>(context_.handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return answer.value<cl_mem>(parent_.handle());
    case CL_MEM_OFFSET:
      return answer.value<std::size_t>(image_ ? 0 : offset_);
    case CL_MEM_USES_SVM_POINTER:
      return answer.value<cl_bool>(uses_svm_ ? CL_TRUE : CL_FALSE);
    case CL_MEM_PROPERTIES:
      return answer.list(properties_);
    default:
      refuse_query(name);
  }
}

Memory& memory_in(const Context& context, cl_mem handle) {
  if (check::is_on() && find<Memory>(handle) == nullptr) {
    check::Handles::instance().report_if_released(handle);
  }
  auto& memory = unwrap<Memory>(handle);
  require_same_context(memory, context);
  return memory;
}

Memory& buffer_in(const Context& context, cl_mem handle) {
  Memory& memory = memory_in(context, handle);
  require(memory.image() == nullptr, CL_INVALID_MEM_OBJECT,
          "this call takes a buffer, not an image");
  return memory;
}

Memory& image_in(const Context& context, cl_mem handle) {
  Memory& memory = memory_in(context, handle);
  require(memory.image() != nullptr, CL_INVALID_MEM_OBJECT,
          "this call takes an image, not a buffer");
  return memory;
}

std::span<const ExtensionFunction> content_size_functions() {
  static const ExtensionFunction function("clSetContentSizeBufferPoCL", set_content_size);
  return {&function, 1};
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer,
                      cl_int* code) {
  return boundary(__func__, context, code,
                  [&] { return create_buffer(context, nullptr, flags, size, host_pointer); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host_pointer,
                                    cl_int* code) {
  return boundary(__func__, context, code,
                  [&] { return create_buffer(context, properties, flags, size, host_pointer); });
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info, cl_int* code) {
  return boundary(__func__, handle, code, [&] {
    Ref<Memory> parent(handle);
    require(!parent->parent() && parent->image() == nullptr, CL_INVALID_MEM_OBJECT,
            "only a whole buffer can have sub-buffers");
    const cl_mem_flags all_flags = flags_of_part(flags, parent->flags());
    require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE,
            "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
    require(size != 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
    parent->require_inside({origin, size});
    for (cl_device_id device : parent->context().devices()) {
      const std::uint32_t alignment = device->core->limits().buffer_alignment;
      require(origin % alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
              "origin {} is not a multiple of {} bytes", origin, alignment);
    }
    return tell_of(create<Memory>(std::move(parent), all_flags, core::Range{origin, size}),
                   "clCreateSubBuffer");
  });
}

cl_int clRetainMemObject(cl_mem memory) {
  return boundary(__func__, memory, [&] {
    retain<Memory>(memory);
    if (check::is_on()) {
      check::Handles::instance().note_retained(memory);
    }
  });
}

cl_int clReleaseMemObject(cl_mem memory) {
  return boundary(__func__, memory, [&] {
    if (check::is_on()) {
      tell_of_release(memory, "clReleaseMemObject");
    }
    release<Memory>(memory);
  });
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void* value,
                          size_t* size) {
  return boundary(__func__, memory, [&] {
    const Answer answer(capacity, value, size);
    if (name == CL_MEM_REFERENCE_COUNT) {
      answer.value<cl_uint>(reference_count<Memory>(memory));
    } else {
      unwrap<Memory>(memory).answer_query(name, answer);
    }
  });
}

cl_int clSetMemObjectDestructorCallback(cl_mem handle, void(CL_CALLBACK* callback)(cl_mem, void*),
                                        void* user_data) {
  return boundary(__func__, handle, [&] {
    const Memory& memory = unwrap<Memory>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    // The context's own callbacks come after those of its buffers.
    memory.core()->on_release([=, context = memory.owner()] { callback(handle, user_data); });
  });
}
