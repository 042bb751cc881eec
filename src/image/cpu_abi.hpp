#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "image/image.hpp"

/// The contract between the CPU device and the code that the compiler generates for it.
namespace weft::image {

/// Changes with anything in this file. Native code with another stamp is rebuilt from its IR.
inline constexpr std::uint32_t cpu_abi_version = 1;

inline constexpr std::uint32_t max_group_items = 4096;

/// Alignment of the argument block, of each part of a thread's scratch memory, and of the buffers
/// that Weft allocates. Code cannot assume it of a buffer, which may be the application's memory.
inline constexpr std::size_t memory_alignment = 128;

/// Stack that a kernel may assume. Large private arrays live in the frame instead.
inline constexpr std::size_t kernel_stack_bytes = std::size_t{16} << 20;

/// Followed by its name, this is the symbol of a variable, or of the address of a managed one.
inline constexpr std::string_view variable_symbol_prefix = "weft_variable_";

/// Formats one call of printf, whose arguments the kernel has packed, and returns its result.
using PrintFunction = int (*)(void* sink, const char* format, const std::byte* arguments,
                              std::uint32_t argument_bytes);

/// What all groups of a launch share. Unused dimensions have one group of one work-item.
struct CpuLaunch {
  std::array<std::uint64_t, 3> global_offset{};
  std::array<std::uint64_t, 3> group_count{};
  GroupShape group_shape{};
  std::uint32_t dimensions = 1;
  /// Size of the largest buffer that the kernel can reach. It bounds every valid index, which lets
  /// vector code assume that 32-bit indices do not wrap around.
  std::uint64_t largest_buffer_bytes = 0;
  PrintFunction print = nullptr;
  void* print_sink = nullptr;
};

/// Runs `count` groups, at least one, from number `first`. Groups are numbered with x fastest.
///
/// `arguments` is laid out as Kernel::arguments says. A global or constant pointer is an address.
/// A local pointer is a 64-bit offset into `local`, past the kernel's own `local_bytes`.
/// `local` and `frame` belong to the calling thread and need no initial value.
using CpuEntry = void (*)(const CpuLaunch* launch, const std::byte* arguments, std::byte* local,
                          std::byte* frame, std::uint64_t first, std::uint64_t count);

/// Size of `frame`, which holds private arrays and values that cross barriers. Rows are padded to
/// whole vectors, so much of it may stay untouched.
constexpr std::uint64_t frame_bytes(const NativeKernel& kernel, const GroupShape& shape) {
  const std::uint64_t row = (std::uint64_t{shape[0]} + kernel.lanes - 1) / kernel.lanes;
  return kernel.frame_bytes_per_group +
         (kernel.frame_bytes_per_item * kernel.lanes * row * shape[1] * shape[2]);
}

}  // namespace weft::image
