#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "devices/cpu/check/clocks.hpp"

namespace weft::cpu::check {

/// Who has touched each word of memory since the group's last barrier.
///
/// Nothing older can race, so the record is only as large as what one group touches at a time, and
/// a barrier empties it in one step.
class Touches {
 public:
  /// What many accesses have in common.
  struct Occasion {
    const image::CheckSite* site = nullptr;
    Clocks::Time time = 0;
    std::uint64_t bytes = 0;
    bool is_agreed = false;  ///< Several work-items have written the same value.
  };

  /// The number of an occasion, above the rank of a work-item. 0 is nobody.
  using Mark = std::uint32_t;
  static constexpr Mark ranks = image::max_group_items;

  /// A word counts as one cell until part of one in its page is touched. Then each byte does.
  struct Page {
    static constexpr unsigned bytes = 256;

    [[nodiscard]] unsigned cells() const { return bytes >> cell_order; }
    [[nodiscard]] Mark* writers() const { return marks; }
    /// Two readers are enough to hold one that is not the next writer.
    [[nodiscard]] Mark* first_readers() const { return marks + cells(); }
    [[nodiscard]] Mark* other_readers() const { return marks + (std::size_t{2} * cells()); }

    std::uint64_t number = 0;
    std::uint64_t generation = 0;
    Mark* marks = nullptr;
    unsigned cell_order = 0;
  };

  Touches();

  void clear();
  /// Clears it unless there is room for an access of any size that is looked at.
  void make_room();

  /// Valid until the next call.
  Page& page_of(std::uintptr_t address, bool needs_bytes) {
    Page& page = pages_[place_of(address / Page::bytes)];
    const bool is_ready = page.number == address / Page::bytes && page.generation == generation_ &&
                          (!needs_bytes || page.cell_order == 0);
    return is_ready ? page : find_page(address / Page::bytes, needs_bytes);
  }

  /// The mark of rank 0.
  Mark mark_for(const Occasion& occasion) {
    Mark& recent = recent_[((2 * occasion.site->number) + occasion.is_agreed) % recent_.size()];
    if (recent / ranks >= occasions_.size() || !is_same(occasion_of(recent), occasion)) {
      recent = occasions_.size() * ranks;
      occasions_.push_back(occasion);
    }
    return recent;
  }
  [[nodiscard]] const Occasion& occasion_of(Mark mark) const { return occasions_[mark / ranks]; }

 private:
  static constexpr std::size_t block_marks = std::size_t{12} << 10;
  using Block = std::array<Mark, block_marks>;

  static bool is_same(const Occasion& one, const Occasion& other) {
    return one.site == other.site && one.time == other.time && one.bytes == other.bytes &&
           one.is_agreed == other.is_agreed;
  }
  [[nodiscard]] std::size_t place_of(std::uint64_t number) const {
    return number * 0x9e37'79b9'7f4a'7c15 >> shift_;
  }
  Page& free_place_or_page(std::uint64_t number);
  Page& find_page(std::uint64_t number, bool needs_bytes);
  void grow();
  Mark* take_marks(std::size_t count);

  std::uint64_t generation_ = 0;
  unsigned shift_;
  std::vector<Page> pages_;  ///< A hash table that is at most half full.
  std::size_t page_count_ = 0;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t marks_taken_ = 0;
  std::vector<Occasion> occasions_;
  std::array<Mark, 256> recent_{};
};

}  // namespace weft::cpu::check
