#include "core/host_heap.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "base/units.hpp"
#include "core/device_key.hpp"
#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

constexpr std::size_t slab_bytes = mebibytes(1).bytes;

/// Usable memory on each side of a large block or a slab: a row or two of a large grid. It costs
/// nothing until it is touched.
constexpr std::size_t slack_bytes = kibibytes(128).bytes;

/// Twice what a 32-bit index into doubles can reach.
constexpr std::size_t zone_bytes = gibibytes(64).bytes;

void* reserve_addresses(void* address, std::size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address != nullptr ? MAP_FIXED : 0);
  return mmap(address, bytes, PROT_NONE, flags, -1, 0);
}

/// The address ranges that the process has set aside, and their unused parts.
class Zones {
 public:
  static Zones& instance() {
    static auto* const zones = new Zones;
    return *zones;
  }

  /// The smallest gap that fits, or null.
  std::byte* take(std::size_t bytes) {
    const std::scoped_lock hold(mutex_);
    if (gaps_by_size_.lower_bound({bytes, nullptr}) == gaps_by_size_.end() && !grow(bytes)) {
      return nullptr;
    }
    const auto [size, start] = *gaps_by_size_.lower_bound({bytes, nullptr});
    erase_gap(gaps_.find(start));
    if (size > bytes) {
      add_gap(start + bytes, size - bytes);
    }
    return start;
  }

  void give_back(std::byte* start, std::size_t bytes) {
    const std::scoped_lock hold(mutex_);
    add_gap(start, bytes);
  }

  bool contain(const void* address) const {
    for (const Zone* zone = newest_; zone != nullptr; zone = zone->older) {
      if (address >= zone->start && address < zone->start + zone->bytes) {
        return true;
      }
    }
    return false;
  }

 private:
  using Gaps = std::map<std::byte*, std::size_t>;

  struct Zone {
    std::byte* start;
    std::size_t bytes;
    const Zone* older;
  };

  /// The first quarter of a zone stays empty, for negative indices. Where the address space is
  /// limited, a zone is only as large as it has to be.
  bool grow(std::size_t needed) {
    for (const std::size_t margin : {zone_bytes / 4, std::size_t{0}}) {
      const std::size_t bytes = needed + (4 * margin);
      if (void* const mapping = reserve_addresses(nullptr, bytes); mapping != MAP_FAILED) {
        auto* const start = static_cast<std::byte*>(mapping);
        newest_ = new Zone{start, bytes, newest_};
        add_gap(start + margin, bytes - margin);
        return true;
      }
    }
    return false;
  }

  void add_gap(std::byte* start, std::size_t bytes) {
    if (const auto next = gaps_.find(start + bytes); next != gaps_.end()) {
      bytes += next->second;
      erase_gap(next);
    }
    if (auto previous = gaps_.lower_bound(start); previous != gaps_.begin()) {
      if (--previous; previous->first + previous->second == start) {
        start = previous->first;
        bytes += previous->second;
        erase_gap(previous);
      }
    }
    gaps_.emplace(start, bytes);
    gaps_by_size_.emplace(bytes, start);
  }

  void erase_gap(Gaps::iterator gap) {
    gaps_by_size_.erase({gap->second, gap->first});
    gaps_.erase(gap);
  }

  std::mutex mutex_;
  std::atomic<const Zone*> newest_ = nullptr;
  Gaps gaps_;
  std::set<std::pair<std::size_t, std::byte*>> gaps_by_size_;
};

/// A block with pages of its own, which go back to the system with it.
Allocation map_span(std::size_t bytes, std::size_t stagger, HostHeap::Users users,
                    std::size_t margin = 0) {
  const std::size_t slack = slack_bytes + round_up(margin, slack_bytes);
  const bool is_huge = bytes >= 2 * huge_page_bytes;
  const std::size_t length =
      round_up((2 * slack) + (is_huge ? huge_page_bytes : 0) + stagger + bytes, slack_bytes);
  std::byte* const span = Zones::instance().take(length);
  if (span == nullptr) {
    fail_to_allocate(bytes);
  }
  std::byte* start = span + slack;
  if (is_huge) {
    start = reinterpret_cast<std::byte*>(
        round_up(reinterpret_cast<std::uintptr_t>(start), huge_page_bytes));
  }
  Allocation block(start + stagger, [span, length](std::byte*) {
    if (reserve_addresses(span, length) != MAP_FAILED) {
      Zones::instance().give_back(span, length);
    }
  });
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

bool HostHeap::reserves(const void* address) { return Zones::instance().contain(address); }

}  // namespace weft::core
