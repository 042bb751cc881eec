#include "core/check/order/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/check/ledger.hpp"

namespace weft::check {
namespace {

/// Null unless the program has allocated that byte, or given it to an API. Other memory may be
/// reused unseen as soon as a command is done with it, and so may the kernels' heap.
std::shared_ptr<const Entry> owner_of(const std::byte* byte) {
  std::shared_ptr<const Entry> entry = Ledger::instance().find(byte);
  if (!entry || !entry->holds(byte)) {
    return nullptr;
  }
  const Storage kind = entry->history->kind();
  return kind == Storage::scratch || kind == Storage::kernel_heap ? nullptr : entry;
}

std::string doer_of(const Deed& deed) {
  return deed.kernel.empty() ? "the " + deed.what : fmt::format("kernel '{}'", deed.kernel);
}

}  // namespace

Record::Record(Footprint&& footprint, Origin origin)
    : origin_(std::move(origin)), tellers_(std::move(footprint.tellers_)) {
  std::ranges::sort(footprint.pages_, {}, &Page::key);
  for (Page& page : footprint.pages_) {
    page.bytes.shrink();
    bytes_ += sizeof page + page.bytes.heap_bytes() +
              (page.sightings.capacity() * sizeof(Footprint::Sighting));
    hash_ = (hash_ * 1'000'003) + (page.key * 0x9e37'79b9) + page.bytes.hash();
    (page.key % 2 != 0 ? writes_ : reads_).push_back(std::move(page));
  }
  bytes_ += tellers_.size() * sizeof(Footprint::Teller);
  reads_.shrink_to_fit();
  writes_.shrink_to_fit();
  read_hull_ = hull_of(reads_);
  write_hull_ = hull_of(writes_);
}

Record::Hull Record::hull_of(const Pages& pages) {
  return pages.empty() ? Hull{} : Hull{start_of(pages.front()), start_of(pages.back())};
}

bool Record::touches_the_same_as(const Record& other) const {
  const auto is_same = [](const Page& a, const Page& b) {
    return a.key == b.key && a.bytes == b.bytes;
  };
  return std::ranges::equal(reads_, other.reads_, is_same) &&
         std::ranges::equal(writes_, other.writes_, is_same);
}

bool Record::is_near(const Record& other) const {
  return write_hull_.meets(other.write_hull_) || write_hull_.meets(other.read_hull_) ||
         read_hull_.meets(other.write_hull_);
}

std::optional<Finding> Record::clash_with(const Record& other) const {
  // Which of them happened to end first must make no difference.
  if (origin_.enqueued < other.origin_.enqueued) {
    return other.clash_with(*this);
  }
  for (const auto& [ours, theirs] : {std::pair(&writes_, &other.writes_),
                                     {&reads_, &other.writes_},
                                     {&writes_, &other.reads_}}) {
    if (std::optional<Finding> finding = clash_in(*ours, other, *theirs)) {
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> Record::clash_in(const Pages& ours, const Record& earlier,
                                        const Pages& theirs) const {
  for (auto our = ours.begin(), their = theirs.begin();
       our != ours.end() && their != theirs.end();) {
    if (start_of(*our) < start_of(*their)) {
      our = std::ranges::lower_bound(our, ours.end(), start_of(*their), {}, start_of);
    } else if (start_of(*their) < start_of(*our)) {
      their = std::ranges::lower_bound(their, theirs.end(), start_of(*our), {}, start_of);
    } else if (std::optional<Finding> finding = clash_in(*our++, earlier, *their++)) {
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> Record::clash_in(const Page& ours, const Record& earlier,
                                        const Page& theirs) const {
  const auto* const page = reinterpret_cast<const std::byte*>(start_of(ours));
  unsigned from = 0;
  while (const std::optional<unsigned> offset = ours.bytes.first_shared(theirs.bytes, from)) {
    const std::shared_ptr<const Entry> owner = owner_of(page + *offset);
    if (!owner) {
      break;
    }
    if (earlier.origin_.enqueued < owner->born && owner->born <= origin_.enqueued) {
      from =
          std::min<std::size_t>(owner->memory.size() - owner->offset_of(page), ByteSet::page_bytes);
      continue;  // They used two allocations that had the same address.
    }
    Finding finding{.fault = Fault::unordered,
                    .deed = deed_at(ours, *offset),
                    .other = earlier.deed_at(theirs, *offset),
                    .allocation = owner->describe()};
    finding.detail = fmt::format("at offset {}. Nothing orders {} {} after {} {}",
                                 owner->offset_of(page + *offset), doer_of(finding.deed), place(),
                                 doer_of(*finding.other), earlier.place());
    return finding;
  }
  return std::nullopt;
}

Deed Record::deed_at(const Page& page, unsigned offset) const {
  // The nearest at or before the byte. For those after it, the difference wraps around.
  const Footprint::Sighting sighting = std::ranges::min(
      page.sightings, {}, [&](const Footprint::Sighting& each) { return offset - each.offset; });
  return tellers_[sighting.teller](sighting.witness);
}

std::string Record::place() const {
  return (origin_.is_in_graph ? "in a graph on " : "on ") + origin_.queue;
}

}  // namespace weft::check
