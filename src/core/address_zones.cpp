#include "core/address_zones.hpp"

#include <sys/mman.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "base/units.hpp"

namespace weft::core::zones {
namespace {

/// Twice what a 32-bit index into doubles can reach.
constexpr std::size_t zone_bytes = gibibytes(64).bytes;

void* reserve_addresses(void* address, std::size_t bytes) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address != nullptr ? MAP_FIXED : 0);
  return mmap(address, bytes, PROT_NONE, flags, -1, 0);
}

class Zones {
 public:
  static Zones& instance() {
    static auto* const zones = new Zones;
    return *zones;
  }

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

}  // namespace

std::byte* take(std::size_t bytes) { return Zones::instance().take(bytes); }

void give_back(std::byte* start, std::size_t bytes) {
  if (reserve_addresses(start, bytes) != MAP_FAILED) {
    Zones::instance().give_back(start, bytes);
  }
}

bool contain(const void* address) { return Zones::instance().contain(address); }

}  // namespace weft::core::zones
