#include "devices/cpu/kernel_heap.hpp"

#include <exception>

#include "core/check/guarded_memory.hpp"

namespace weft::cpu {
namespace {

core::Allocation storage_for(std::size_t bytes) {
  if (check::is_on()) {
    return check::allocate(std::make_shared<check::History>(check::Storage::kernel_heap, bytes,
                                                            check::CallSite("malloc in a kernel")));
  }
  return {new std::byte[bytes], std::default_delete<std::byte[]>()};
}

}  // namespace

void* KernelHeap::allocate(std::uint64_t bytes) noexcept try {
  const std::scoped_lock lock(mutex_);
  if (bytes > free_bytes_) {
    return nullptr;
  }
  Block block{storage_for(bytes), bytes};
  void* const address = block.memory.get();
  blocks_.emplace(address, std::move(block));
  free_bytes_ -= bytes;
  return address;
} catch (const std::exception&) {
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
