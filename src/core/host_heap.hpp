#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "core/allocation.hpp"

namespace weft::core {

/// Host memory for kernels that are given plain addresses, laid out as a GPU's is.
///
/// It lies in address ranges that hold nothing else. So a kernel that strays a little past a block,
/// as many do unnoticed on a GPU, harms nothing of the host's, and one that strays far, or uses a
/// large block that was freed, takes a fault.
class HostHeap {
 public:
  /// Blocks are aligned to at least this.
  static constexpr std::size_t alignment = 256;

  enum class Users : std::uint8_t {
    all,
    devices,  ///< Those who hold the DeviceKey.
  };

  /// No two blocks have a part in the same `granule`, a power of two up to the size of a page.
  explicit HostHeap(Users users, std::size_t granule = alignment)
      : users_(users), granule_(granule) {}

  /// The heap must outlive the block.
  Allocation allocate(std::size_t bytes);
  /// The same, with at least `margin` usable bytes on each side, in pages that hold nothing else.
  Allocation allocate_apart(std::size_t bytes, std::size_t margin);

  /// Whether `address` is in the ranges of any heap, in use or not.
  static bool reserves(const void* address);

 private:
  /// Blocks of up to 2 to this power are cut from slabs, each of which serves one size.
  static constexpr unsigned largest_small_order = 17;

  std::byte* take_small(unsigned order);

  Users users_;
  std::size_t granule_;
  std::mutex mutex_;
  std::vector<Allocation> slabs_;
  std::array<std::vector<std::byte*>, largest_small_order + 1> free_;
};

}  // namespace weft::core
