#include "core/host_heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/round_up.hpp"
#include "base/units.hpp"
#include "core/address_zones.hpp"
#include "core/device_key.hpp"
#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

constexpr std::size_t slab_bytes = mebibytes(1).bytes;

/// Usable memory on each side of a large block or a slab: a row or two of a large grid. It costs
/// nothing until it is touched.
constexpr std::size_t slack_bytes = kibibytes(128).bytes;

/// A block with pages of its own, which go back to the system with it.
Allocation map_span(std::size_t bytes, std::size_t stagger, HostHeap::Users users,
                    std::size_t margin = 0) {
  const std::size_t slack = slack_bytes + round_up(margin, slack_bytes);
  const bool is_huge = bytes >= 2 * huge_page_bytes;
  const std::size_t length =
      round_up((2 * slack) + (is_huge ? huge_page_bytes : 0) + stagger + bytes, slack_bytes);
  std::byte* const span = zones::take(length);
  if (span == nullptr) {
    fail_to_allocate(bytes);
  }
  std::byte* start = span + slack;
  if (is_huge) {
    start = reinterpret_cast<std::byte*>(
        round_up(reinterpret_cast<std::uintptr_t>(start), huge_page_bytes));
  }
  Allocation block(start + stagger, [span, length](std::byte*) { zones::give_back(span, length); });
  const int key = users == HostHeap::Users::devices ? DeviceKey::number() : DeviceKey::none;
  if (pkey_mprotect(span, length, PROT_READ | PROT_WRITE, key) != 0) {
    fail_to_allocate(bytes);
  }
  if (margin != 0) {
    madvise(span, length, MADV_NOHUGEPAGE);  // Some systems would give even a small block one.
  }
  if (is_huge) {
    madvise(start, stagger + bytes, MADV_HUGEPAGE);
  }
  return block;
}

}  // namespace

Allocation HostHeap::allocate(std::size_t bytes) {
  if (has_memory_tool()) {
    return allocate_for_memory_tool(bytes, granule_);
  }
  if (bytes > std::size_t{1} << largest_small_order) {
    if (bytes > SIZE_MAX / 2) {
      fail_to_allocate(bytes);
    }
    return map_span(bytes, next_stagger(), users_);
  }
  const auto order = static_cast<unsigned>(std::bit_width(std::max(bytes, granule_) - 1));
  return {take_small(order), [this, order](std::byte* block) {
            const std::scoped_lock hold(mutex_);
            free_[order].push_back(block);
          }};
}

Allocation HostHeap::allocate_apart(std::size_t bytes, std::size_t margin) {
  return map_span(bytes, next_stagger(), users_, margin);
}

std::byte* HostHeap::take_small(unsigned order) {
  const std::scoped_lock hold(mutex_);
  std::vector<std::byte*>& free = free_[order];
  if (free.empty()) {
    std::byte* const slab = slabs_.emplace_back(map_span(slab_bytes, 0, users_)).get();
    for (std::size_t index = slab_bytes >> order; index > 0; --index) {
      free.push_back(slab + ((index - 1) << order));
    }
  }
  std::byte* const block = free.back();
  free.pop_back();
  return block;
}

bool HostHeap::reserves(const void* address) { return zones::contain(address); }

}  // namespace weft::core
