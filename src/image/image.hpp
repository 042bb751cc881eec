#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/cpu_target.hpp"
#include "image/gpu_target.hpp"

namespace weft::image {

/// A texture is the address of its TextureRecord, and a sampler is 64 bits of OpenCL C's flags.
enum class ArgumentKind : std::uint8_t {
  value,
  global_pointer,
  constant_pointer,
  local_pointer,
  texture,
  sampler,
};

/// One parameter of a kernel, and its place in the block of arguments that a launch passes.
struct Argument {
  ArgumentKind kind = ArgumentKind::value;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::string name;
  std::string type_name;
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;
  // Only for a texture.
  std::string texture_type;  ///< As "image2d_t", whatever alias the source has for it.
  bool is_read = false;
  bool is_written = false;
};

using GroupShape = std::array<std::uint32_t, 3>;

/// A grid whose last groups are partial runs as up to eight pieces, each with groups of one shape.
/// This says, for each dimension, how the whole differs from a piece. Stored IR knows its layout.
struct GridPiece {
  std::array<std::uint64_t, 3> groups_before{};
  std::array<std::uint64_t, 3> other_groups{};  ///< Before it and after it.
  std::array<std::uint64_t, 3> other_items{};
  std::array<std::uint64_t, 3> shortfall{};  ///< The work-items that each of its groups lacks.
};

/// What only a SYCL kernel has. The first three are as the headers tell them to both passes.
struct SyclKernel {
  std::string key;
  std::string name;
  std::string place;
  std::uint32_t required_dimensions = 0;  ///< How many sides the required group shape names.
  std::uint32_t required_sub_group_size = 0;
  std::vector<std::uint32_t> aspects;  ///< That `device_has` asks for.
  std::vector<std::string> constants;  ///< The keys of the specialisation constants that it reads.
  /// One work-item runs each group, so a required shape is that of its logical work-items.
  bool is_hierarchical = false;
};

/// What a kernel's source says of it, whichever device runs it.
struct Kernel {
  std::string name;
  std::vector<Argument> arguments;
  std::uint32_t argument_bytes = 0;
  std::optional<GroupShape> required_group_shape;
  std::string attributes;                         ///< As written in the source, for queries.
  std::optional<std::uint32_t> most_group_items;  ///< If the source limits the size of a group.
  std::optional<SyclKernel> sycl;
  bool allows_partial_groups = false;  ///< At the ends of a grid. See GridPiece.

  /// The shape that its code may count on.
  [[nodiscard]] std::optional<GroupShape> fixed_group_shape() const {
    return sycl && sycl->is_hierarchical ? GroupShape{1, 1, 1} : required_group_shape;
  }
};

enum class VariableKind : std::uint8_t {
  device,    ///< Each device that loads the program has its own.
  constant,  ///< Likewise, and only the host writes it.
  managed,   ///< One for the host and all devices, in memory that the host provides.
};

/// A variable of the whole program that the host can name.
struct Variable {
  std::string name;
  VariableKind kind = VariableKind::device;
  std::uint64_t bytes = 0;
  std::string initial;  ///< What a managed variable starts with. The bytes past it are 0.
};

/// What the CPU device must know to call a kernel's native code. See cpu_abi.hpp.
struct NativeKernel {
  std::string symbol;
  std::uint32_t lanes = 1;        ///< Work-items that the widest part of the kernel runs at once.
  std::uint64_t local_bytes = 0;  ///< The kernel's own local variables.
  std::uint64_t frame_bytes_per_group = 0;
  std::uint64_t frame_bytes_per_item = 0;
  std::uint64_t private_bytes = 0;  ///< Of one work-item, for queries.
  bool fuses_groups = false;        ///< Neighbouring groups run as one row, so any shape is fast.
  /// An upper bound, without the libraries that it calls. If none is known: kernel_stack_bytes.
  std::optional<std::uint64_t> stack_bytes;
  /// Groups are alike, and take turns along the same arrays. Long runs of them stream best.
  bool strides_over_grid = false;
  /// The part of `local_bytes` that Weft's own headers use, which no limit counts.
  std::uint64_t library_local_bytes = 0;
  bool runs_on_fibres = false;  ///< Its groups are slow, and may wait for each other.
};

/// Code for one CPU target. It is disposable: the IR beside it can always rebuild it.
struct NativeCode {
  std::uint32_t abi_version = 0;
  CpuTarget target = CpuTarget::sse2;
  std::string shared_object;
  std::vector<NativeKernel> kernels;  ///< In the order of Image::kernels.
};

/// What an NVIDIA device must know to launch a kernel. See gpu_abi.hpp.
struct GpuKernel {
  std::string symbol;
  /// The part of its static shared memory that is Weft's own, and that queries leave out.
  std::uint64_t library_local_bytes = 0;
};

/// Code for NVIDIA's GPUs, which their driver finishes. It is as disposable as NativeCode.
struct GpuCode {
  std::uint32_t abi_version = 0;
  GpuTarget target;
  std::string ptx;
  std::vector<GpuKernel> kernels;  ///< In the order of Image::kernels.
};

/// The IR of a source that says something else to NVIDIA's GPUs. It has the same kernels.
struct GpuVariant {
  GpuTarget target;  ///< GPUs that cannot run its code get the portable IR.
  std::string ir;
};

enum class Stage : std::uint8_t { object, library, executable };

/// A compiled program: what the cache holds and what users store as a program binary.
struct Image {
  Stage stage = Stage::executable;
  std::string ir;  ///< Unoptimised kernel IR, as LLVM bitcode.
  std::vector<Kernel> kernels;
  std::optional<NativeCode> native;
  std::vector<Variable> variables;
  /// The CUDA compute capability that the source was told, as 75 for 7.5. Otherwise 0.
  std::uint32_t compute_capability = 0;
  std::optional<GpuCode> gpu;
  /// The symbols of the SYCL_EXTERNAL functions that an object defines, and of those that it lacks.
  std::vector<std::string> exports;
  std::vector<std::string> imports;
  std::vector<std::string> constants;  ///< The keys of those that its exports read.
  std::optional<GpuVariant> gpu_variant;
  std::uint64_t global_bytes = 0;  ///< Of all its variables in global memory, for queries.
};

}  // namespace weft::image
