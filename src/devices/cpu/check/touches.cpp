#include "devices/cpu/check/touches.hpp"

#include <algorithm>
#include <utility>

namespace weft::cpu::check {
namespace {

constexpr unsigned first_order = 8;
constexpr unsigned word_order = 2;
constexpr std::size_t marks_per_cell = 3;

/// 48 MiB, for 16 MiB of memory. A group that touches more between two barriers starts afresh.
constexpr std::size_t most_marks = std::size_t{12} << 20;
constexpr std::size_t most_occasions = std::size_t{1} << 19;

}  // namespace

Touches::Touches() : shift_(64 - first_order), pages_(1U << first_order) { clear(); }

void Touches::clear() {
  ++generation_;
  page_count_ = marks_taken_ = 0;
  occasions_.resize(1);
}

void Touches::make_room() {
  if (marks_taken_ > most_marks || occasions_.size() > most_occasions) {
    clear();
  }
}

Touches::Page& Touches::free_place_or_page(std::uint64_t number) {
  std::size_t place = place_of(number);
  while (pages_[place].generation == generation_ && pages_[place].number != number) {
    place = (place + 1) & (pages_.size() - 1);
  }
  return pages_[place];
}

Touches::Page& Touches::find_page(std::uint64_t number, bool needs_bytes) {
  if (2 * page_count_ >= pages_.size()) {
    grow();
  }
  Page& page = free_place_or_page(number);
  if (page.generation != generation_) {
    ++page_count_;
    page = {
        .number = number, .generation = generation_, .cell_order = needs_bytes ? 0 : word_order};
    page.marks = take_marks(marks_per_cell * page.cells());
    std::fill_n(page.marks, marks_per_cell * page.cells(), 0);
  } else if (needs_bytes && page.cell_order != 0) {
    const Mark* const words = std::exchange(page.marks, take_marks(marks_per_cell * Page::bytes));
    page.cell_order = 0;
    for (std::size_t index = 0; index < marks_per_cell * Page::bytes; ++index) {
      page.marks[index] = words[index >> word_order];
    }
  }
  return page;
}

void Touches::grow() {
  --shift_;
  for (const Page& page : std::exchange(pages_, std::vector<Page>(2 * pages_.size()))) {
    if (page.generation == generation_) {
      free_place_or_page(page.number) = page;
    }
  }
}

Touches::Mark* Touches::take_marks(std::size_t count) {
  if (const std::size_t left = block_marks - (marks_taken_ % block_marks); left < count) {
    marks_taken_ += left;
  }
  if (marks_taken_ / block_marks == blocks_.size()) {
    blocks_.push_back(std::make_unique_for_overwrite<Block>());
  }
  Mark* const marks = blocks_[marks_taken_ / block_marks]->data() + (marks_taken_ % block_marks);
  marks_taken_ += count;
  return marks;
}

}  // namespace weft::cpu::check
