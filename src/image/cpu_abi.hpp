#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "image/request.hpp"

/// The contract between the CPU device and the code that the compiler generates for it.
namespace weft::image {

/// Changes with anything in this file, but for a new service at the end of their table. Native code
/// with another stamp is rebuilt from its IR.
inline constexpr std::uint32_t cpu_abi_version = 3;

/// The stamp of native code. A process takes only code that was built for its own purpose.
constexpr std::uint32_t abi_stamp(Purpose purpose) {
  return cpu_abi_version | (static_cast<std::uint32_t>(purpose) << 16);
}

inline constexpr std::uint32_t max_group_items = 4096;

/// Alignment of the argument block, of each part of a thread's scratch memory, and of the buffers
/// that Weft allocates. Code cannot assume it of a buffer, which may be the application's memory.
inline constexpr std::size_t memory_alignment = 128;

/// Stack that a kernel may assume. Large private arrays live in the frame instead.
inline constexpr std::size_t kernel_stack_bytes = std::size_t{16} << 20;

/// Followed by its name, this is the symbol of a variable, or of the address of a managed one.
inline constexpr std::string_view variable_symbol_prefix = "weft_variable_";

inline constexpr std::uint32_t warp_lanes = 32;

/// With the numbers that kernel IR gives them.
enum class MemorySpace : std::uint8_t { global = 1, local = 3, private_ = 5 };

/// What a work-item waits for. Those from `barrier` on concern the whole group.
enum class Meeting : std::uint8_t {
  none,
  finished,
  yield,
  warp_active,
  warp_barrier,
  warp_shuffle,
  warp_ballot,
  warp_match,
  barrier,
  barrier_count,
  grid_barrier,
};

/// A place in the code where work-items meet. Later places have greater numbers.
constexpr std::uint32_t site_of(std::uint32_t place, Meeting meeting) {
  return (place << 8) | static_cast<std::uint32_t>(meeting);
}
constexpr Meeting meeting_at(std::uint32_t site) { return static_cast<Meeting>(site & 0xff); }

struct CheckedKernel;
struct CheckSite;
struct CheckState;
struct CpuLaunch;

/// Where the work-items of a group leave their operands before they meet, and find the results.
struct CpuExchange {
  /// The padding keeps the arrays out of each other's cache sets.
  using Words = std::array<std::uint32_t, max_group_items + (10 * warp_lanes)>;

  /// The stack pointer of the fibre while the device runs, and the device's while the fibre does.
  void* other_stack;
  // What a new fibre reads before it first waits.
  const CpuLaunch* launch;
  const std::byte* arguments;
  std::byte* local;
  std::array<std::uint64_t, 3> group_id;
  std::array<std::uint64_t, 3> local_id;

  alignas(memory_alignment) Words site;  ///< 0 for a work-item that is not waiting.
  Words value;
  Words lane;
  Words result;
  Words mask;  ///< Only fibres write it.
};

/// Runs one work-item, and suspends it for good at a site of Meeting::finished.
using CpuFibre = void (*)(CpuExchange* exchange);

/// What generated code asks of the device. Most serve the intrinsic of the same name.
struct CpuServices {
  int (*print)(const CpuLaunch*, const char* format, const std::byte* arguments,
               std::uint32_t argument_bytes);
  void* (*allocate)(const CpuLaunch*, std::uint64_t bytes);
  void (*release)(const CpuLaunch*, void* address);
  std::uint64_t (*clock)(const CpuLaunch*);
  void (*pause)(const CpuLaunch*, std::uint32_t nanoseconds);
  /// The last three are the global id.
  void (*assert_failed)(const CpuLaunch*, const char* expression, const char* file,
                        std::uint32_t line, const char* function, std::uint64_t x, std::uint64_t y,
                        std::uint64_t z);
  void (*trap)(const CpuLaunch*);
  std::uint32_t (*is_cooperative)(const CpuLaunch*);

  /// Gives all work-items that wait at `site` their results, and clears their sites.
  void (*meet)(const CpuLaunch*, std::uint32_t site);
  /// Does the work of a CpuEntry, with each work-item on a fibre.
  void (*run_fibres)(const CpuLaunch*, CpuFibre, const std::byte* arguments, std::byte* local,
                     std::uint64_t first, std::uint64_t count);
  /// Returns when the fibre may go on from the site that it has written.
  void (*suspend)(CpuExchange*);

  /// It does not know constant memory, and takes that for global.
  std::uint32_t (*space_of)(const CpuLaunch*, const std::byte* pointer);
  std::uint32_t (*dynamic_local_bytes)(const CpuLaunch*);
  std::uint64_t (*grid_workspace)(const CpuLaunch*);

  // See check_abi.hpp. Bit n of `lanes` stands for the work-item of rank `item + n` in the group.
  // What differs between them comes as a series: its first member, and a stride.
  void (*start_checks)(const CpuLaunch*, const CheckedKernel*);
  void (*start_group)(const CpuLaunch*, std::uint64_t x, std::uint64_t y, std::uint64_t z);
  /// `root` is the pointer that the addresses were derived from, or 0. Returns who may go ahead.
  std::uint64_t (*check_access)(const CpuLaunch*, const CheckSite*, std::uint64_t lanes,
                                std::uint64_t item, std::uint64_t address,
                                std::int64_t address_stride, std::uint64_t value,
                                std::int64_t value_stride, std::uint64_t root, std::uint64_t bytes);
  void (*check_note)(const CpuLaunch*, const CheckSite*, std::uint64_t lanes, std::uint64_t item,
                     std::uint64_t word, std::int64_t word_stride);
};

/// A launch, as one of its threads sees it. Unused dimensions have one group of one work-item.
struct CpuLaunch {
  std::array<std::uint64_t, 3> global_offset{};
  std::array<std::uint64_t, 3> group_count{};
  GroupShape group_shape{};
  std::uint32_t dimensions = 1;
  /// Size of the largest buffer that the kernel can reach. It bounds every valid index, which lets
  /// vector code assume that 32-bit indices do not wrap around.
  std::uint64_t largest_buffer_bytes = 0;
  const CpuServices* services = nullptr;
  CpuExchange* exchange = nullptr;  ///< It needs no initial value.
  CheckState* checks = nullptr;     ///< Only code with checks reads it.
  GridPiece piece;
};

/// Runs `count` groups, at least one, from number `first`. Groups are numbered with x fastest.
///
/// `arguments` is laid out as Kernel::arguments says. A global or constant pointer is an address.
/// A local pointer is a 64-bit offset into `local`, past the kernel's own `local_bytes`.
/// Local variables of no stated size start at or before that point.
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
