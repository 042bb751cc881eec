#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "image/image.hpp"

/// The contract between the NVIDIA device and the PTX that the compiler generates for it.
namespace weft::image {

/// Changes with anything in this file. PTX with another stamp is rebuilt from its IR.
inline constexpr std::uint32_t gpu_abi_version = 2;

/// The PTX is of ISA 8.1, the first with large parameters, which came with the driver of CUDA 12.1.
inline constexpr int ptx_version = 81;
inline constexpr int oldest_gpu_driver = 12010;

/// An entry has the kernel's own parameters and then, unless it has no use for one, a GpuLaunch.
/// A local pointer is a 64-bit offset into dynamic shared memory, whose start has this alignment.
inline constexpr std::size_t gpu_local_alignment = 128;

/// What a GPU's own registers do not tell. A grid that is too large for it runs in pieces, and
/// never has CUDA's model, whose kernels need only `grid_barrier`.
struct GpuLaunch {
  std::array<std::uint64_t, 3> global_offset{};
  std::array<std::uint64_t, 3> first_item{};   ///< The global id at which this piece starts.
  std::array<std::uint64_t, 3> first_group{};  ///< Likewise.
  std::array<std::uint64_t, 3> group_count{};  ///< Of the whole grid.
  /// The address of 8 bytes that start as 0, or 0 if the launch is not cooperative.
  std::uint64_t grid_barrier = 0;
  std::uint64_t dimensions = 1;
  GridPiece piece;
};

/// Of Image::variables[index], or of the address of a managed one, which the device fills in.
inline std::string gpu_variable_symbol(std::size_t index) {
  return "weft_variable_" + std::to_string(index);
}

/// A GpuMailbox in global memory, which the device fills in. Only code that writes letters has one.
inline constexpr const char* gpu_mailbox_symbol = "weft_mailbox";

/// A ring in the host's memory, through which kernels print. Counts are of bytes, and never wrap.
struct GpuRing {
  static constexpr std::size_t capacity = std::size_t{16} << 20;

  std::uint64_t consumed;  ///< Only the host writes it, after it has zeroed those bytes.
  std::uint64_t has_lost;  ///< A kernel that finds no room sets it to 1.
  std::array<std::byte, capacity> bytes;
};

/// In the GPU's memory. A writer adds its size to `claimed`. If that is then more than a ring ahead
/// of `consumed`, it takes the size off again. Otherwise adding it to `placed` gives it its place.
struct GpuRingCounters {
  std::uint64_t claimed;
  std::uint64_t placed;
};

struct GpuMailbox {
  GpuRing* ring;
  GpuRingCounters* counters;
};

/// After this come the format with its final 0, the arguments as print.hpp packs them, and the
/// strings that the format prints. An argument of the kind `string` holds the offset of its text
/// from the letter's start, and any other pointer has the kind `pointer`.
struct GpuLetter {
  enum class Kind : std::uint8_t { output, failed_assertion };

  /// Of the whole letter, a multiple of this struct's size. It is written last, with a release.
  std::uint32_t bytes;
  std::uint32_t format_bytes;
  std::uint32_t argument_bytes;
  Kind kind;
};

}  // namespace weft::image
