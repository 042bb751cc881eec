#pragma once

#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "api/opencl/program.hpp"
#include "core/command.hpp"

namespace weft::opencl {

/// A kernel of a program, with the arguments that have been set for it.
class Kernel {
 public:
  using Handle = cl_kernel;
  static constexpr cl_int invalid = CL_INVALID_KERNEL;
  static constexpr const char* noun = "kernel";

  Kernel(const Program::Attachment& attachment, std::string_view name);
  Kernel(const Kernel& other);
  Kernel& operator=(const Kernel&) = delete;

  [[nodiscard]] const Ref<Program>& program() const { return attachment_.program(); }
  [[nodiscard]] const Context& context() const { return program()->context(); }
  [[nodiscard]] const image::Kernel& signature() const { return code_.front().kernel->signature(); }

  /// Null if the program has no executable for `device`.
  [[nodiscard]] const core::Kernel* code_for(cl_device_id device) const;

  /// Refuses an index past the last.
  [[nodiscard]] const image::Argument& parameter(cl_uint index) const;
  void set_argument(cl_uint index, std::size_t size, const void* value);
  void set_pointer(cl_uint index, const void* pointer);
  /// It may come upon memory that no buffer bounds.
  void expect_pointers() { uses_pointers_ = true; }

  /// What a group needs with the arguments as they are, or the largest value if that overflows.
  [[nodiscard]] std::uint64_t local_bytes(const core::Kernel& code) const;

  /// The shape for a launch that names none.
  image::GroupShape group_shape_for(const core::Kernel& code, const core::Extent& items);

  /// Captures the arguments. Refuses if one is missing, or if they need too much local memory.
  /// `grid` is the first piece, if there are several.
  [[nodiscard]] core::Launch launch_on(cl_device_id device, const core::Grid& grid) const;

 private:
  struct Code {
    cl_device_id device;
    std::shared_ptr<const core::Kernel> kernel;
    std::shared_ptr<const core::Kernel> twin;  ///< Null unless partial groups need it.
  };

  struct Argument {
    bool is_set = false;
    bool is_buffer = false;
    core::Access access = core::Access::modify;
    cl_mem handle = nullptr;
    std::weak_ptr<core::Buffer> buffer;  ///< The specification forbids keeping it alive.
    std::weak_ptr<core::Texture> texture;
  };

  /// Choosing a shape can take longer than a small launch, and most programs repeat theirs.
  struct Choice {
    const core::Kernel* code = nullptr;
    core::Extent items{};
    image::GroupShape shape{};
  };

  void require_of_argument(cl_uint index, bool condition, cl_int code, const char* rule) const;
  Argument memory_argument(cl_uint index, cl_mem handle);
  [[nodiscard]] const Code* find_code(cl_device_id device) const;
  [[nodiscard]] std::uint64_t count_local_bytes(const core::Kernel& code) const;

  Program::Attachment attachment_;
  std::vector<Code> code_;
  std::atomic<bool> uses_pointers_ = false;
  mutable core::SpinLock lock_;
  std::vector<Argument> arguments_;
  core::Launch::Arguments block_;
  Choice last_choice_;
};

}  // namespace weft::opencl
