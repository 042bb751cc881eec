#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "api/opencl/answer.hpp"
#include "api/opencl/context.hpp"
#include "api/opencl/image.hpp"
#include "core/buffer.hpp"

namespace weft::opencl {

/// A buffer, a sub-buffer or an image. Commands hold its core buffer, which may outlive it.
class Memory {
 public:
  using Handle = cl_mem;
  static constexpr cl_int invalid = CL_INVALID_MEM_OBJECT;
  static constexpr const char* noun = "buffer or image";

  /// With CL_MEM_COPY_HOST_PTR, the contents are still for the caller to copy.
  Memory(Ref<Context> context, cl_mem_flags flags, std::size_t size, void* host_pointer,
         std::vector<cl_mem_properties> properties);
  /// A view of another language's memory.
  Memory(Ref<Context> context, std::shared_ptr<core::Buffer> buffer)
      : context_(std::move(context)), flags_(CL_MEM_READ_WRITE), core_(std::move(buffer)) {}
  Memory(Ref<Memory> parent, cl_mem_flags flags, core::Range part);

  /// Only before anything else has seen it.
  void become(Image image) { image_ = std::move(image); }
  /// Null for a buffer.
  [[nodiscard]] const Image* image() const { return image_ ? &*image_ : nullptr; }

  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] const Ref<Context>& owner() const { return context_; }
  [[nodiscard]] const std::shared_ptr<core::Buffer>& core() const { return core_; }
  [[nodiscard]] std::size_t size() const { return core_->size(); }
  [[nodiscard]] cl_mem_flags flags() const { return flags_; }
  [[nodiscard]] const std::byte* host_pointer() const { return host_pointer_; }
  [[nodiscard]] const Ref<Memory>& parent() const { return parent_; }
  [[nodiscard]] bool uses_svm() const { return uses_svm_; }

  /// The buffer that this is a part of, or else this one, and where in it this one starts.
  [[nodiscard]] const Memory& whole() const { return parent_ ? parent_->whole() : *this; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  void require_inside(core::Range range) const;
  void require_host_may_read() const;
  void require_host_may_write() const;

  void add_mapping(void* address);
  /// Refuses an address that is not mapped.
  void remove_mapping(void* address);

  void answer_query(cl_mem_info name, const Answer& answer);

 private:
  Ref<Context> context_;
  Ref<Memory> parent_;
  cl_mem_flags flags_;
  std::size_t offset_ = 0;
  std::byte* host_pointer_ = nullptr;  ///< With CL_MEM_USE_HOST_PTR.
  bool uses_svm_ = false;
  std::vector<cl_mem_properties> properties_;
  std::shared_ptr<core::Buffer> core_;
  std::optional<Image> image_;
  core::SpinLock lock_;
  std::vector<void*> mappings_;
};

/// Each refuses a handle that is not such an object of that context.
Memory& memory_in(const Context& context, cl_mem handle);
Memory& buffer_in(const Context& context, cl_mem handle);
Memory& image_in(const Context& context, cl_mem handle);

// The rules that buffers and images are both made by.
std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* list);
void require_consistent(cl_mem_flags flags);
void require_host_pointer(cl_mem_flags flags, const void* host_pointer);
void require_allowed_size(const Context& context, std::size_t size, cl_int code);
/// A view may narrow its buffer's rights, and inherits what it does not mention.
cl_mem_flags flags_of_part(cl_mem_flags flags, cl_mem_flags parent);
/// Tells `weft check` of a new object.
cl_mem tell_of(cl_mem made, const char* call);

}  // namespace weft::opencl
