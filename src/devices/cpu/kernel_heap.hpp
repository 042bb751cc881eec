#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/allocation.hpp"

namespace weft::cpu {

/// The memory that one device's kernels allocate for themselves. Thread-safe.
class KernelHeap {
 public:
  /// Null if the heap is full.
  void* allocate(std::uint64_t bytes) noexcept;
  /// False if `address` is not a live allocation.
  bool release(void* address) noexcept;
  void reset(std::uint64_t limit);
  bool is_in_use();

 private:
  struct Block {
    core::Allocation memory;
    std::uint64_t bytes = 0;
  };

  std::mutex mutex_;
  std::uint64_t free_bytes_ = std::uint64_t{8} << 20;
  std::unordered_map<void*, Block> blocks_;
};

}  // namespace weft::cpu
