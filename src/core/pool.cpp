#include "core/pool.hpp"

#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "base/units.hpp"

namespace weft::core {
namespace {

/// Blocks join only within a slab, and address space costs nothing.
constexpr std::size_t least_slab_bytes = std::size_t{256} << 20;
/// More than any machine has, and far from overflowing.
constexpr std::size_t most_block_bytes = std::size_t{1} << 46;
/// In place of a queue's id.
constexpr std::uint64_t anyone = 0;

constexpr std::size_t round_down(std::size_t value, std::size_t step) {
  return value / step * step;
}

}  // namespace

Pool::Pool(std::unique_ptr<Source> source, std::uint64_t most_bytes)
    : source_(std::move(source)),
      most_bytes_(round_up(std::min(most_bytes, most_block_bytes), granule)) {}

Pool::~Pool() {
  // A granule may be shared between blocks, so whole runs of them go back together.
  for (auto entry = blocks_.begin(); entry != blocks_.end(); ++entry) {
    if (entry->second.state == State::vacant) {
      continue;
    }
    for (auto next = std::next(entry);
         next != blocks_.end() && next->second.state != State::vacant &&
         next->second.slab == entry->second.slab;
         next = std::next(entry)) {
      absorb_next(entry);
    }
    source_->decommit({entry->first, entry->second.size});
  }
}

Pool::Grant Pool::allocate(std::size_t bytes, Queue& queue) {
  if (bytes > most_bytes_) {
    fail(Cause::out_of_memory, "{} is more than the pool can ever hold", to_string(Size{bytes}));
  }
  const std::size_t size = round_up(bytes, alignment);
  const std::scoped_lock hold(mutex_);
  Grant grant;
  Entry entry;
  if (recent_ && (*recent_)->second.size == size &&
      (*recent_)->second.freed_at.queue_id == queue.id()) {
    entry = *std::exchange(recent_, std::nullopt);
  } else {
    list_recent();
    entry = find_room(size, queue, grant.after);
  }
  Block& block = entry->second;
  block.state = State::used;
  if (block.size > size) {
    const auto rest = split(entry, size);
    rest->second.state = State::free;
    list(rest);
  }
  block.requested = bytes;
  block.freed_at = {};
  statistics_.used.raise(bytes);
  grant.address = entry->first;
  return grant;
}

bool Pool::free(const void* address, Queue::Position when) {
  const std::scoped_lock hold(mutex_);
  const auto entry = blocks_.find(address);
  if (entry == blocks_.end() || entry->second.state != State::used) {
    return false;
  }
  list_recent();
  statistics_.used.lower(entry->second.requested);
  entry->second.state = State::free;
  entry->second.freed_at = std::move(when);
  recent_ = entry;
  return true;
}

std::span<std::byte> Pool::find(const void* address) {
  const std::scoped_lock hold(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) {
    return {};
  }
  const auto& [start, block] = *std::prev(next);
  const bool contains =
      block.state == State::used && std::less<>()(address, start + block.requested);
  return contains ? std::span(start, block.requested) : std::span<std::byte>();
}

void Pool::settle() {
  const std::scoped_lock hold(mutex_);
  note_finished_frees();
  release_down_to(round_down(policy_.release_threshold, granule));
}

void Pool::trim_to(std::uint64_t bytes) {
  const std::scoped_lock hold(mutex_);
  note_finished_frees();
  release_down_to(bytes);
}

Pool::Policy Pool::policy() {
  const std::scoped_lock hold(mutex_);
  return policy_;
}

void Pool::set_policy(const Policy& policy) {
  const std::scoped_lock hold(mutex_);
  policy_ = policy;
}

Pool::Statistics Pool::statistics() {
  const std::scoped_lock hold(mutex_);
  return statistics_;
}

void Pool::reset_peak(Gauge Statistics::* gauge) {
  const std::scoped_lock hold(mutex_);
  (statistics_.*gauge).peak = (statistics_.*gauge).now;
}

Pool::Entry Pool::find_room(std::size_t size, Queue& queue, std::shared_ptr<Task>& after) {
  std::optional<Entry> found;
  const auto gives = [&](std::optional<Entry> entry) { return (found = entry).has_value(); };
  if (gives(take_best(queue.id(), size)) || gives(take_best(anyone, size))) {
    return *found;
  }
  if (policy_.is_opportunistic) {
    note_finished_frees();
  }
  if (gives(take_best(anyone, size)) || gives(take_run(queue.id(), size)) ||
      (policy_.follows_waits && gives(take_from_other_queue(size, &queue))) || gives(grow(size))) {
    return *found;
  }
  release_down_to(0);  // Pieces that are too small may add up to enough.
  if (gives(grow(size))) {
    return *found;
  }
  if (policy_.adds_waits && gives(take_from_other_queue(size, nullptr))) {
    after = (*found)->second.freed_at.last;
    return *found;
  }
  fail(Cause::out_of_memory, "there is no room for {} more in a pool that has {} in use",
       to_string(Size{size}), to_string(Size{statistics_.used.now}));
}

std::optional<Pool::Entry> Pool::take_best(std::uint64_t queue_id, std::size_t size) {
  const auto blocks = free_.find(queue_id);
  if (blocks == free_.end()) {
    return std::nullopt;
  }
  const auto best = blocks->second.lower_bound({size, nullptr});
  if (best == blocks->second.end()) {
    return std::nullopt;
  }
  const auto entry = blocks_.find(best->second);
  unlist(entry);
  return entry;
}

/// Blocks that anyone may have are not joined to one queue's own until that queue needs them.
std::optional<Pool::Entry> Pool::take_run(std::uint64_t queue_id, std::size_t size) {
  if (!free_.contains(queue_id) || !free_.contains(anyone)) {
    return std::nullopt;
  }
  auto first = blocks_.begin();
  std::size_t total = 0;
  for (auto entry = blocks_.begin(); entry != blocks_.end() && total < size; ++entry) {
    const Block& block = entry->second;
    if (total == 0 || block.slab != first->second.slab) {
      first = entry;
      total = 0;
    }
    const std::uint64_t owner = block.freed_at.queue_id;
    const bool is_usable = block.state == State::free && (owner == anyone || owner == queue_id);
    total = is_usable ? total + block.size : 0;
  }
  if (total < size) {
    return std::nullopt;
  }
  unlist(first);
  while (first->second.size < total) {
    unlist(std::next(first));
    absorb_next(first);
  }
  return first;
}

/// With no `follower`, any queue's block will do.
std::optional<Pool::Entry> Pool::take_from_other_queue(std::size_t size, Queue* follower) {
  for (const auto& [queue_id, blocks] : free_) {
    for (auto fit = blocks.lower_bound({size, nullptr}); fit != blocks.end(); ++fit) {
      const auto entry = blocks_.find(fit->second);
      if (follower == nullptr || follower->has_followed(entry->second.freed_at)) {
        unlist(entry);
        return entry;
      }
    }
  }
  return std::nullopt;
}

std::optional<Pool::Entry> Pool::grow(std::size_t size) {
  const std::size_t bytes = round_up(size, granule);
  if (bytes > most_bytes_ - statistics_.reserved.now) {
    return std::nullopt;
  }
  Entry entry;
  if (const auto best = vacant_.lower_bound({bytes, nullptr}); best != vacant_.end()) {
    entry = blocks_.find(best->second);
    unlist(entry);
  } else {
    const std::size_t slab_bytes = std::max(bytes, least_slab_bytes);
    Allocation slab = source_->reserve(slab_bytes);
    std::byte* const start = slab.get();
    slabs_.emplace(start, std::move(slab));
    entry = blocks_.emplace(start, Block{.size = slab_bytes, .slab = start}).first;
  }
  if (!source_->commit({entry->first, bytes})) {
    vacate(entry);
    return std::nullopt;
  }
  statistics_.reserved.raise(bytes);
  entry->second.state = State::free;
  if (entry->second.size > bytes) {
    vacate(split(entry, bytes));
  }
  return entry;
}

Pool::Entry Pool::split(Entry entry, std::size_t size) {
  const auto rest = blocks_.emplace_hint(std::next(entry), entry->first + size, entry->second);
  rest->second.size -= size;
  entry->second.size = size;
  return rest;
}

void Pool::absorb_next(Entry entry) {
  const auto next = std::next(entry);
  Queue::Position& ours = entry->second.freed_at;
  Queue::Position& theirs = next->second.freed_at;
  if (ours.queue_id == anyone || theirs.commands > ours.commands) {
    ours = std::move(theirs);
  }
  entry->second.size += next->second.size;
  blocks_.erase(next);
}

Pool::Entry Pool::list(Entry entry) {
  const auto is_alike = [&](Entry other) {
    const Block& block = entry->second;
    return other->second.slab == block.slab && other->second.state == block.state &&
           other->second.freed_at.queue_id == block.freed_at.queue_id;
  };
  if (const auto next = std::next(entry); next != blocks_.end() && is_alike(next)) {
    unlist(next);
    absorb_next(entry);
  }
  if (entry != blocks_.begin() && is_alike(std::prev(entry))) {
    unlist(--entry);
    absorb_next(entry);
  }
  const Block& block = entry->second;
  BySize& blocks = block.state == State::vacant ? vacant_ : free_[block.freed_at.queue_id];
  blocks.emplace(block.size, entry->first);
  return entry;
}

void Pool::unlist(Entry entry) {
  const Block& block = entry->second;
  if (block.state == State::vacant) {
    vacant_.erase({block.size, entry->first});
    return;
  }
  const auto blocks = free_.find(block.freed_at.queue_id);
  blocks->second.erase({block.size, entry->first});
  if (blocks->second.empty()) {
    free_.erase(blocks);
  }
}

void Pool::list_recent() {
  if (!recent_) {
    return;
  }
  const auto entry = *std::exchange(recent_, std::nullopt);
  if (policy_.is_opportunistic && entry->second.freed_at.is_reached()) {
    entry->second.freed_at = {};
  }
  list(entry);
}

void Pool::note_finished_frees() {
  list_recent();
  std::vector<Entry> finished;
  for (auto blocks = free_.upper_bound(anyone); blocks != free_.end(); ++blocks) {
    for (const auto& [size, address] : blocks->second) {
      if (const auto entry = blocks_.find(address); entry->second.freed_at.is_reached()) {
        finished.push_back(entry);
      }
    }
  }
  for (const Entry entry : finished) {
    unlist(entry);
    entry->second.freed_at = {};
    list(entry);
  }
}

void Pool::release_down_to(std::uint64_t bytes) {
  const auto blocks = free_.find(anyone);
  if (statistics_.reserved.now <= bytes || blocks == free_.end()) {
    return;
  }
  const std::vector candidates(blocks->second.lower_bound({granule, nullptr}),
                               blocks->second.end());
  for (const auto& [size, address] : candidates) {
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    const std::size_t end = round_down(start + size, granule);
    const std::size_t amount = std::min(end - round_up(start, granule),
                                        round_down(statistics_.reserved.now - bytes, granule));
    if (amount == 0) {
      continue;
    }
    const auto head = blocks_.find(address);
    unlist(head);
    const std::size_t head_size = end - amount - start;
    const auto middle = head_size > 0 ? split(head, head_size) : head;
    middle->second.state = State::vacant;
    if (middle->second.size > amount) {
      const auto tail = split(middle, amount);
      tail->second.state = State::free;
      list(tail);
    }
    if (head != middle) {
      list(head);
    }
    source_->decommit({middle->first, amount});
    statistics_.reserved.lower(amount);
    vacate(middle);
  }
}

/// Lists a block as vacant, and gives up its slab if that leaves all of it so.
void Pool::vacate(Entry entry) {
  entry->second.state = State::vacant;
  entry = list(entry);
  std::byte* const slab = entry->second.slab;
  const auto next = std::next(entry);
  if (entry->first == slab && (next == blocks_.end() || next->second.slab != slab)) {
    unlist(entry);
    blocks_.erase(entry);
    slabs_.erase(slab);
  }
}

}  // namespace weft::core
