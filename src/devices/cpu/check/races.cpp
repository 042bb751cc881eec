#include "devices/cpu/check/races.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace weft::cpu::check {
namespace {

using image::CheckSite;

/// Only so much of a longer copy is looked at. One whose source was refused has no more to show.
constexpr std::uint64_t longest_access = image::CheckState::spare_bytes;
constexpr std::uint64_t word_bytes = 4;
/// As the order of a stretch: all its cells are one work-item's.
constexpr unsigned one_item = 31;

constexpr Touches::Mark rank_of(Touches::Mark mark) { return mark % Touches::ranks; }

constexpr bool is_stranger(Touches::Mark other, Touches::Mark own) {
  return other != 0 && rank_of(other) != rank_of(own);
}

const void* pointer_to(std::uintptr_t address) { return reinterpret_cast<const void*>(address); }

}  // namespace

Races::Races(unsigned items, Reporter& reporter) : reporter_(reporter), clocks_(items) {}

void Races::check(const Access& access, LaneSet lanes, const Object& object) {
  touches_.make_room();
  reported_ = 0;
  const Mark mark = touches_.mark_for({&access.site, clocks_.now(), access.bytes});
  if (access.addresses.stride == 0 && !access.writes()) {
    // Whoever has written the cell, one of these two is somebody else.
    lanes = (lanes & -lanes) | std::bit_floor(lanes);
  }
  const bool is_run = access.is_contiguous() && std::has_single_bit(access.bytes) &&
                      access.bytes <= longest_access && !std::has_single_bit(lanes);
  if (is_run) {
    for_each_run(lanes,
                 [&](unsigned lane, unsigned count) { visit(access, object, mark, lane, count); });
  } else if (access.bytes == word_bytes && access.site.alignment >= word_bytes) {
    for_each_bit(lanes, [&](unsigned lane) { visit_word(access, object, mark, lane); });
  } else {
    for_each_bit(lanes, [&](unsigned lane) { visit(access, object, mark, lane, 1); });
  }
}

[[gnu::always_inline]] inline bool Races::has_strangers(const Stretch& cells, bool writes) {
  unsigned strangers = 0;
  for (unsigned cell = 0; cell < cells.count; ++cell) {
    strangers |= static_cast<unsigned>(is_stranger(cells.writers[cell], cells.mark_of(cell)));
  }
  for (unsigned cell = 0; writes && cell < cells.count; ++cell) {
    strangers |=
        static_cast<unsigned>(is_stranger(cells.first_readers[cell], cells.mark_of(cell))) |
        cells.other_readers[cell];
  }
  return strangers != 0;
}

[[gnu::always_inline]] inline void Races::record_reads(const Stretch& cells) {
  Mark* __restrict const firsts = cells.first_readers;
  Mark* __restrict const others = cells.other_readers;
  for (unsigned cell = 0; cell < cells.count; ++cell) {
    const Mark own = cells.mark_of(cell);
    const bool is_other = is_stranger(firsts[cell], own);
    others[cell] = is_other ? own : others[cell];
    firsts[cell] = is_other ? firsts[cell] : own;
  }
}

void Races::visit(const Access& access, const Object& object, Mark mark, unsigned lane,
                  unsigned lanes) {
  const std::uintptr_t start = access.addresses[lane];
  const std::uintptr_t end = start + (lanes * std::min(access.bytes, longest_access));
  const bool needs_bytes = (start | access.bytes) % word_bytes != 0;
  for (std::uintptr_t at = start; at < end;) {
    const Touches::Page& page = touches_.page_of(at, needs_bytes);
    const unsigned within = at % Touches::Page::bytes;
    const unsigned bytes = std::min<std::uint64_t>(Touches::Page::bytes - within, end - at);
    const unsigned first = within >> page.cell_order;
    const Stretch cells{
        .writers = page.writers() + first,
        .first_readers = page.first_readers() + first,
        .other_readers = page.other_readers() + first,
        .count = bytes >> page.cell_order,
        .mark = mark + access.first_item + lane,
        .first = static_cast<unsigned>(at - start) >> page.cell_order,
        .order = lanes == 1 ? one_item : std::countr_zero(access.bytes) - page.cell_order};
    if (has_strangers(cells, access.writes())) {
      for (unsigned cell = 0; cell < cells.count; ++cell) {
        judge(access, object, cells, cell);
      }
    } else if (access.writes()) {
      for (unsigned cell = 0; cell < cells.count; ++cell) {
        cells.writers[cell] = cells.mark_of(cell);
      }
    }
    if (!access.writes()) {
      record_reads(cells);
    }
    at += bytes;
  }
}

/// The commonest scattered access, with none of the loops.
inline void Races::visit_word(const Access& access, const Object& object, Mark mark,
                              unsigned lane) {
  const std::uintptr_t address = access.addresses[lane];
  const Touches::Page& page = touches_.page_of(address, /*needs_bytes=*/false);
  const unsigned cell = address % Touches::Page::bytes / word_bytes;
  const Stretch word{page.writers() + cell,
                     page.first_readers() + cell,
                     page.other_readers() + cell,
                     1,
                     mark + access.first_item + lane,
                     0,
                     0};
  if (page.cell_order == 0 || address % word_bytes != 0) {
    return visit(access, object, mark, lane, 1);
  }
  const bool follows_own_kind = access.site.is(CheckSite::atomic) &&
                                *word.writers - mark < Touches::ranks && *word.first_readers == 0;
  if (!follows_own_kind && has_strangers(word, access.writes())) {
    judge(access, object, word, 0);
  } else if (access.writes()) {
    *word.writers = word.mark;
  }
  if (!access.writes()) {
    record_reads(word);
  }
}

bool Races::clashes(const Access& access, Mark earlier, unsigned item) const {
  if (earlier == 0) {
    return false;
  }
  const Touches::Occasion& occasion = touches_.occasion_of(earlier);
  if (occasion.site->is(CheckSite::atomic) && access.site.is(CheckSite::atomic)) {
    return false;
  }
  return !clocks_.orders(rank_of(earlier), occasion.time, item);
}

bool Races::changes_nothing(const Access& access, unsigned lane, Mark writer) const {
  // The lanes of one vector have yet to write.
  const unsigned other = rank_of(writer) - access.first_item;
  const bool is_pending = writer != 0 && other < lane && (access.lanes >> other & 1) != 0 &&
                          touches_.occasion_of(writer).site == &access.site &&
                          access.addresses[other] == access.addresses[lane];
  const std::uint64_t value = access.values[lane];
  if (access.site.is(CheckSite::copies)) {
    const std::uintptr_t before = is_pending ? access.values[other] : access.addresses[lane];
    const std::uint64_t bytes = std::min(access.bytes, longest_access);
    return std::memcmp(pointer_to(value), pointer_to(before), bytes) == 0;
  }
  if (access.site.value_bytes == 0) {
    return false;
  }
  return is_pending ? value == access.values[other]
                    : std::memcmp(&value, pointer_to(access.addresses[lane]),
                                  access.site.value_bytes) == 0;
}

void Races::judge(const Access& access, const Object& object, const Stretch& cells, unsigned cell) {
  const unsigned item = rank_of(cells.mark_of(cell));
  const unsigned lane = item - access.first_item;
  const Mark writer = cells.writers[cell];
  const bool meets_writer =
      clashes(access, writer, item) && (access.writes() || !touches_.occasion_of(writer).is_agreed);
  Mark rival = meets_writer ? writer : 0;
  if (access.writes()) {
    for (const Mark reader : {cells.first_readers[cell], cells.other_readers[cell]}) {
      rival = rival == 0 && clashes(access, reader, item) ? reader : rival;
    }
    cells.writers[cell] = cells.mark_of(cell);
    if (rival != 0 && changes_nothing(access, lane, writer)) {
      rival = 0;
      if (meets_writer) {
        cells.writers[cell] =
            touches_.mark_for({&access.site, clocks_.now(), access.bytes, true}) + item;
      }
    }
  }
  if (rival == 0 || (reported_ >> lane & 1) != 0) {
    return;
  }
  reported_ |= LaneSet{1} << lane;
  const bool speaks_for_all = access.addresses.stride == 0 && !access.writes();
  const unsigned count =
      speaks_for_all ? std::popcount(access.lanes & ~std::exchange(reported_, ~LaneSet{0})) + 1 : 1;
  // A read and a write may come in either order, and are one fault, at the line of the read.
  const Touches::Occasion& earlier = touches_.occasion_of(rival);
  const bool is_rivals = earlier.site->kind == image::CheckKind::read;
  reporter_.report(Fault::race, is_rivals ? *earlier.site : access.site, count, [&] {
    const Deed own = reporter_.deed(access.site, item, access.bytes);
    const Deed rivals = reporter_.deed(*earlier.site, rank_of(rival), earlier.bytes);
    const auto offset = static_cast<std::int64_t>(access.addresses[lane] - object.start);
    return Finding{.deed = is_rivals ? rivals : own,
                   .other = is_rivals ? own : rivals,
                   .allocation = object.describe(),
                   .detail = describe_place(offset, access.bytes, object.bytes) +
                             ", with no barrier between the two"};
  });
}

}  // namespace weft::cpu::check
