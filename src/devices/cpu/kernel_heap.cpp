#include "devices/cpu/kernel_heap.hpp"

#include <new>

namespace weft::cpu {

void* KernelHeap::allocate(std::uint64_t bytes) noexcept try {
  const std::scoped_lock lock(mutex_);
  if (bytes > free_bytes_) {
    return nullptr;
  }
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  Block block{std::make_unique_for_overwrite<std::byte[]>(bytes), bytes};
  void* const address = block.memory.get();
  blocks_.emplace(address, std::move(block));
  free_bytes_ -= bytes;
  return address;
} catch (const std::bad_alloc&) {
  return nullptr;
}

bool KernelHeap::release(void* address) noexcept {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(address);
  if (block) {
    free_bytes_ += block.mapped().bytes;
  }
  return !block.empty();
}

void KernelHeap::reset(std::uint64_t limit) {
  const std::scoped_lock lock(mutex_);
  blocks_.clear();
  free_bytes_ = limit;
}

bool KernelHeap::is_in_use() {
  const std::scoped_lock lock(mutex_);
  return !blocks_.empty();
}

}  // namespace weft::cpu
