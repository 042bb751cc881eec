#include "core/check/order/footprint.hpp"

#include <utility>

namespace weft::check {
namespace {

constexpr unsigned first_table_bits = 5;
/// Enough for a page full of small arrays. They then take a tenth of its size.
constexpr std::size_t most_sightings = 16;

}  // namespace

Footprint::Footprint(Teller teller)
    : shift_(64 - first_table_bits), slots_(std::size_t{1} << first_table_bits) {
  tellers_.push_back(std::move(teller));
}

void Footprint::Page::note(Sighting sighting) {
  const auto known = std::ranges::find_if(sightings, [&](const Sighting& each) {
    return each.witness.site == sighting.witness.site && each.teller == sighting.teller;
  });
  last_site = sighting.witness.site;
  last_offset = sighting.offset;
  if (known == sightings.end()) {
    if (sightings.size() < most_sightings) {
      sightings.push_back(sighting);
    }
  } else if (sighting.offset < known->offset) {
    *known = sighting;
  } else {
    last_offset = known->offset;
  }
}

void Footprint::add_to_any_pages(std::uintptr_t address, std::size_t bytes, bool is_write,
                                 const Witness& witness) {
  while (bytes > 0) {
    const unsigned first = address % ByteSet::page_bytes;
    const unsigned count = std::min<std::size_t>(bytes, ByteSet::page_bytes - first);
    page_of(key_of(address, is_write)).add(first, first + count, witness);
    address += count;
    bytes -= count;
  }
}

Footprint::Slot& Footprint::slot_of(Key key) {
  std::size_t index = first_slot_of(key);
  while (slots_[index].key != key && slots_[index].key != no_key) {
    index = (index + 1) & (slots_.size() - 1);
  }
  return slots_[index];
}

Footprint::Page& Footprint::page_of(Key key) {
  Slot& slot = slot_of(key);
  if (slot.key == key) {
    // To where `add` looks, as the next access is likely to be near. No chain of slots breaks.
    Slot& first = slots_[first_slot_of(key)];
    std::swap(slot, first);
    return pages_[first.page];
  }
  pages_.push_back({.key = key});
  slot = {key, pages_.size() - 1};
  if (2 * pages_.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), {});
    --shift_;
    for (std::size_t index = 0; index < pages_.size(); ++index) {
      slot_of(pages_[index].key) = {pages_[index].key, index};
    }
  }
  return pages_.back();
}

void Footprint::absorb(Footprint&& other) {
  const std::uint32_t first_teller = tellers_.size();
  std::ranges::move(other.tellers_, std::back_inserter(tellers_));
  for (const Page& theirs : other.pages_) {
    Page& ours = page_of(theirs.key);
    for (Sighting sighting : theirs.sightings) {
      if (!ours.bytes.contains(sighting.offset) || ours.sightings.empty()) {
        sighting.teller += first_teller;
        ours.note(sighting);
      }
    }
    ours.bytes.add(theirs.bytes);
  }
}

}  // namespace weft::check
