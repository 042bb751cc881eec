#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/opencl/context.hpp"
#include "image/image.hpp"
#include "image/spirv.hpp"
#include "runtime/executable.hpp"

namespace weft::opencl {

/// What a program is on one device. It never changes, but the next build replaces it.
struct Build {
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  std::shared_ptr<const image::Image> image;
  std::shared_ptr<runtime::Executable> code;

  [[nodiscard]] bool is_executable() const { return code != nullptr; }
  /// Those of the source, without the twins for partial groups.
  [[nodiscard]] std::vector<std::string> kernel_names() const;
};

class Program {
 public:
  using Handle = cl_program;
  static constexpr cl_int invalid = CL_INVALID_PROGRAM;
  static constexpr const char* noun = "program";

  enum class Origin : std::uint8_t { source, il, binary, link };
  using Builds = std::vector<std::shared_ptr<const Build>>;

  /// Keeps a program from being rebuilt, for as long as a kernel object uses it.
  class Attachment {
   public:
    /// Refuses a program with no executable.
    explicit Attachment(Ref<Program> program);
    Attachment(const Attachment& other);
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment() { --program_->attachments_; }

    [[nodiscard]] const Ref<Program>& program() const { return program_; }

   private:
    Ref<Program> program_;
  };

  Program(Ref<Context> context, std::string source);
  /// `il` is what the application gave, and `module` what has been read of it.
  Program(Ref<Context> context, std::string il, image::SpirvModule module);
  /// With no `binaries`, a program that is about to be linked.
  Program(Ref<Context> context, std::vector<cl_device_id> devices,
          std::span<const std::shared_ptr<const image::Image>> binaries = {});

  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] const Ref<Context>& owner() const { return context_; }
  [[nodiscard]] Origin origin() const { return origin_; }
  /// OpenCL C, or the bytes of SPIR-V.
  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::vector<cl_device_id>& devices() const { return devices_; }

  /// In the order of `devices`.
  [[nodiscard]] Builds builds() const;
  /// Refuses a device that is not one of the program's.
  [[nodiscard]] std::shared_ptr<const Build> build_for(cl_device_id device) const;
  /// Of any device, since all have the same kernels. Refuses if there is none.
  [[nodiscard]] std::shared_ptr<const Build> executable() const;

  /// Both are only for a program of SPIR-V. A value counts from the next build.
  void specialise(cl_uint id, std::span<const std::byte> value);
  [[nodiscard]] std::string specialised_il() const;

  /// Marks builds as in progress. Refuses if one already is, or if kernels are attached.
  void begin_builds(std::span<const cl_device_id> devices);
  /// It serves the parts of `device` too.
  void end_build(cl_device_id device, Build build);
  /// Held during a build that the application did not ask for, so that others wait for it.
  std::mutex& implicit_build_mutex() { return implicit_build_mutex_; }

 private:
  [[nodiscard]] std::size_t index_of(cl_device_id device) const;
  [[nodiscard]] const std::shared_ptr<const Build>& find_executable() const;

  Ref<Context> context_;
  Origin origin_;
  std::string source_;
  std::unique_ptr<image::SpirvModule> module_;
  std::vector<cl_device_id> devices_;
  mutable std::mutex mutex_;
  std::mutex implicit_build_mutex_;
  Builds builds_;
  std::atomic<unsigned> attachments_ = 0;
};

bool has_option(std::string_view text, std::string_view word);

/// The specification wants clBuildProgram called on a binary too, but many programs leave it out.
void build_if_executable_binary(const Ref<Program>& program);

}  // namespace weft::opencl
