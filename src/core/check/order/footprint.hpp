#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/check/finding.hpp"
#include "core/check/order/byte_set.hpp"

namespace weft::core {
class Task;
}

namespace weft::check {

/// The bytes that one thread has read and written for a command. Not thread-safe.
class Footprint {
 public:
  /// Who touched some bytes, in numbers that only `Teller` understands.
  struct Witness {
    std::uint32_t site = 0;
    std::uint32_t item = 0;
    std::uint64_t group = 0;
  };
  /// It may be called long after the command has ended.
  using Teller = std::function<Deed(const Witness&)>;

  explicit Footprint(Teller teller);

  void add(const std::byte* start, std::size_t bytes, bool is_write, const Witness& witness) {
    const auto address = reinterpret_cast<std::uintptr_t>(start);
    const unsigned first = address % ByteSet::page_bytes;
    const Key key = key_of(address, is_write);
    const Slot slot = slots_[first_slot_of(key)];
    if (slot.key != key || bytes - 1 >= ByteSet::page_bytes - first) [[unlikely]] {
      add_to_any_pages(address, bytes, is_write, witness);
      return;
    }
    pages_[slot.page].add(first, first + bytes, witness);
  }

  /// Takes over all that `other` has.
  void absorb(Footprint&& other);

 private:
  friend class Record;

  /// A page's number, and then a bit for a write.
  using Key = std::uint64_t;
  static constexpr Key no_key = ~Key{0};

  /// The access of one site that was the first to reach the lowest new byte of a page.
  struct Sighting {
    Witness witness;
    std::uint32_t offset = 0;
    std::uint32_t teller = 0;
  };

  struct Page {
    void add(unsigned first, unsigned end, const Witness& witness) {
      if (bytes.add(first, end) && (witness.site != last_site || first < last_offset))
          [[unlikely]] {
        note({witness, first});
      }
    }
    void note(Sighting sighting);

    Key key = no_key;
    ByteSet bytes;
    /// Of the sighting that was last looked up.
    std::uint32_t last_site = 0;
    std::uint32_t last_offset = ByteSet::page_bytes;
    std::vector<Sighting> sightings;
  };

  struct Slot {
    Key key = no_key;
    std::size_t page = 0;
  };

  static Key key_of(std::uintptr_t address, bool is_write) {
    return (address / ByteSet::page_bytes * 2) + (is_write ? 1 : 0);
  }
  [[nodiscard]] std::size_t first_slot_of(Key key) const {
    return key * 0x9e37'79b9'7f4a'7c15 >> shift_;  // Spreads keys of any stride evenly.
  }
  void add_to_any_pages(std::uintptr_t address, std::size_t bytes, bool is_write,
                        const Witness& witness);
  Slot& slot_of(Key key);
  Page& page_of(Key key);

  unsigned shift_;
  std::vector<Slot> slots_;  ///< A hash table that is at most half full.
  std::vector<Page> pages_;
  std::vector<Teller> tellers_;
};

/// Tells the check that the process has made another queue.
void count_queue();
/// Whether any command may yet be unordered with `task`, by the queues that there have been so far.
/// If none can, a part of its footprint will do.
bool may_have_rivals(const core::Task& task);

/// Adds to what `task` has touched. To be called before it ends.
void hand_in(const core::Task& task, Footprint&& footprint);

}  // namespace weft::check
