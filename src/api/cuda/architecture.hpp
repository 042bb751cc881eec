#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The limits of the GPU that a device stands in for. Weft enforces them, so that a program which
/// passes its tests here is not refused there.
namespace weft::cuda {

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

/// That of compute capability 7.5, or of the greatest that a registered program was built for.
Architecture architecture();
void raise_capability(std::uint32_t capability);

}  // namespace weft::cuda
