#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The limits of a GPU. A CPU enforces those of the one that it stands in for, so that a program
/// which passes its tests here is not refused there.
namespace weft::cuda {

class Context;

inline constexpr int warp_size = 32;
inline constexpr unsigned most_block_threads = 1024;
inline constexpr std::array<unsigned, 3> largest_block{1024, 1024, 64};
inline constexpr std::array<unsigned, 3> largest_grid{0x7fffffff, 65535, 65535};
/// What a block may use unless its kernel has opted in to more.
inline constexpr std::size_t default_shared_bytes = std::size_t{48} << 10;
inline constexpr std::size_t largest_pitch = 0x7fffffff;

/// What differs between compute capabilities.
struct Architecture {
  std::uint32_t capability;  ///< 75 for 7.5.
  int multiprocessor_threads;
  int multiprocessor_blocks;
  std::size_t multiprocessor_shared_bytes;
  std::size_t reserved_shared_bytes;  ///< Of the multiprocessor's, for each block.

  [[nodiscard]] std::size_t block_shared_bytes() const {
    return multiprocessor_shared_bytes - reserved_shared_bytes;
  }

  /// How many such blocks one multiprocessor holds at a time.
  [[nodiscard]] int resident_blocks(int threads, std::size_t shared_bytes) const;
};

/// A GPU's own. For a CPU, that of compute capability 7.5, or of the greatest that a registered
/// program was built for.
Architecture architecture(const Context& context);
/// What a block may have if its kernel opts in.
std::size_t most_shared_bytes(const Context& context);
void raise_capability(std::uint32_t capability);

}  // namespace weft::cuda
