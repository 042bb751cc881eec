#include "core/residency.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/ledger.hpp"
#include "core/device.hpp"
#include "core/memory_tools.hpp"
#include "core/observer.hpp"
#include "core/task.hpp"

namespace weft::core {

/// Transfers start only once the mutex is free, as a device asks for addresses under its own locks.
struct Residency::Departures {
  ~Departures() {
    for (const std::shared_ptr<Task>& transfer : transfers) {
      Task::release(transfer, Urgency::now);
    }
  }

  std::vector<std::shared_ptr<Task>> transfers;
};

Residency::Residency(std::size_t size, std::byte* memory, Place place)
    : size_(size), host_address_(place == host ? memory : nullptr) {
  if (memory != nullptr) {
    storage_.push_back({place, Allocation(memory, [](std::byte*) {}), /*is_borrowed=*/true});
  }
  if (check::is_on()) {
    history_ =
        std::make_shared<check::History>(check::Storage::buffer, size, check::CallSite::here(""));
    if (memory != nullptr) {
      check::Ledger::instance().lend(this, {memory, size}, history_);
    }
  }
}

Residency::~Residency() {
  if (history_) {
    check::recall(this);
  }
  for (const Storage& storage : storage_) {
    if (storage.published) {
      AddressTable::instance().remove(*storage.published);
    }
  }
}

std::byte* Residency::publish_on(Device& device) {
  const Place place = place_for(device.place());
  std::byte* const address = address_in(place);
  const std::scoped_lock hold(mutex_);
  Storage& storage = *std::ranges::find(storage_, place, &Storage::place);
  if (!storage.published) {
    const auto kind = storage.is_borrowed ? Block::Kind::registered : Block::Kind::buffer;
    storage.published = std::make_shared<Block>(kind, address, size_, &device);
    AddressTable::instance().add(storage.published);  // Borrowed memory may be there already.
    AddressTable::instance().raise_largest_bytes(size_);
  }
  return address;
}

void Residency::anchor_in(Place place) {
  anchor_ = place_for(place);
  is_anchored_ = true;
}

void Residency::count_contents_in(Count count) {
  // Such pairs could form a cycle, whose transfers would wait for each other.
  static std::mutex pairing;
  const std::scoped_lock one_at_a_time(pairing);
  if (count.residency.get() == this || count.residency->has_count()) {
    fail(Cause::invalid_value,
         "the size must be in another buffer, which has no content size of its own");
  }
  const std::scoped_lock hold(mutex_);
  std::swap(count_, count);
  has_count_ = true;
}

std::byte* Residency::address_in(Place place) {
  place = place_for(place);
  if (is_anchored_ && place != anchor_) [[unlikely]] {
    fail(Cause::invalid_state,
         "the buffer is also known by its address, so it cannot be mapped or moved out of its "
         "device's memory. Copy it instead");
  }
  if (std::byte* const address = host_address_; place == host && address != nullptr) {
    return address;
  }
  const std::scoped_lock hold(mutex_);
  return allocate_once(place);
}

Allocation Residency::allocate(Place place) const {
  if (history_) {
    return check::allocate(history_);
  }
  if (place != host) {
    return place->allocate(size_);
  }
  // Programs such as ffmpeg count in small buffers that they never clear, and GPUs mostly let them.
  constexpr std::size_t largest_cleared = 64 << 10;
  Allocation storage = allocate_on_host(size_);
  if (size_ <= largest_cleared && !is_under_valgrind) {
    std::memset(storage.get(), 0, size_);
  }
  return storage;
}

std::byte* Residency::allocate_once(Place place) {
  if (const auto found = std::ranges::find(storage_, place, &Storage::place);
      found != storage_.end()) {
    return found->allocation.get();
  }
  storage_.push_back({place, allocate(place)});
  std::byte* const address = storage_.back().allocation.get();
  if (storage_.size() == 2) {
    segments_ = {{0, {{storage_.front().place, nullptr}}}, {size_, {}}};
    in_several_places_ = true;
  }
  if (place == host) {
    host_address_ = address;
  }
  return address;
}

std::vector<std::shared_ptr<Task>> Residency::acquire(Place place, Range range, Access access) {
  std::vector<std::shared_ptr<Task>> arrivals;
  if (!in_several_places_ || range.size == 0) {
    return arrivals;
  }
  Departures departures;
  const std::scoped_lock hold(mutex_);
  const auto first = split_at(range.offset);
  const auto last = split_at(range.end());
  for (auto segment = first; segment != last; ++segment) {
    auto& [offset, holders] = *segment;
    for (Holder& holder : holders) {
      // A failed transfer is remembered, so that it fails all who would read what it left.
      if (holder.arrival && holder.arrival->is_done() &&
          (holder.arrival->outcome() == Outcome::succeeded || access == Access::overwrite)) {
        holder.arrival.reset();
      }
    }
    const bool is_held = std::ranges::count(holders, place, &Holder::place) != 0;
    const Holder here =
        is_held || access != Access::overwrite
            ? fetch(place, {offset, std::next(segment)->first - offset}, holders, departures)
            : Holder{place, nullptr};
    if (here.arrival) {
      arrivals.push_back(here.arrival);
    }
    if (access != Access::read) {
      holders = {here};
    }
  }
  merge(first, last);
  return arrivals;
}

Residency::Holder Residency::fetch(Place place, Range range, Holders& holders,
                                   Departures& departures) {
  if (const auto found = std::ranges::find(holders, place, &Holder::place);
      found != holders.end()) {
    return *found;
  }
  // Devices cannot reach each other's memory, so every transfer has the host at one end.
  const Holder source = place == host ? holders.front() : fetch(host, range, holders, departures);
  Device& mover = place == host ? *source.place : *place;
  Copy copy{.from = Region::at(allocate_once(source.place) + range.offset),
            .to = Region::at(allocate_once(place) + range.offset),
            .extent = {range.size, 1, 1}};
  const auto transfer = std::make_shared<Task>(mover, std::move(copy));
  Observer::tell(&Observer::on_migration, *transfer, place);
  if (source.arrival) {
    Task::follow_transfer(transfer, source.arrival);
  }
  if (count_.residency) {
    trim(transfer, range, mover, departures);
  }
  departures.transfers.push_back(transfer);
  holders.push_back({place, transfer});
  return holders.back();
}

void Residency::trim(const std::shared_ptr<Task>& transfer, Range range, Device& mover,
                     Departures& departures) const {
  const auto bytes = std::make_shared<std::uint64_t>(size_);
  const auto shorten = [transfer, range, bytes, source = count_.residency] {
    // A copy cannot be empty.
    transfer->shorten_copy(std::clamp(*bytes, range.offset + 1, range.end()) - range.offset);
    return nullptr;
  };
  const auto trimming = std::make_shared<Task>(mover, Call{shorten});
  count_.residency->peek({count_.offset, sizeof *bytes}, bytes.get(), mover, trimming, departures);
  Task::follow_transfer(transfer, trimming);
  departures.transfers.push_back(trimming);
}

void Residency::peek(Range range, void* to, Device& mover, const std::shared_ptr<Task>& reader,
                     Departures& departures) {
  const std::scoped_lock hold(mutex_);
  const auto read = [&](const Holder& source, std::size_t start, std::size_t end) {
    const auto transfer = std::make_shared<Task>(
        source.place == host ? mover : *source.place,
        Copy{.from = Region::at(allocate_once(source.place) + start),
             .to = Region::at(static_cast<std::byte*>(to) + (start - range.offset)),
             .extent = {end - start, 1, 1}});
    if (source.arrival) {
      Task::follow_transfer(transfer, source.arrival);
    }
    Task::follow_transfer(reader, transfer);
    departures.transfers.push_back(transfer);
  };
  if (storage_.size() == 1) {
    read({storage_.front().place, nullptr}, range.offset, range.end());
  } else if (in_several_places_) {
    for (auto segment = std::prev(segments_.upper_bound(range.offset));
         segment->first < range.end(); ++segment) {
      read(segment->second.front(), std::max(segment->first, range.offset),
           std::min(std::next(segment)->first, range.end()));
    }
  }
}

Residency::Segments::iterator Residency::split_at(std::size_t offset) {
  const auto containing = std::prev(segments_.upper_bound(offset));
  return segments_.try_emplace(containing, offset, containing->second);
}

void Residency::merge(Segments::iterator first, Segments::iterator last) {
  const auto stop = last->first == size_ ? last : std::next(last);
  for (auto segment = first->first == 0 ? std::next(first) : first; segment != stop;) {
    const bool same_as_before = segment->second == std::prev(segment)->second;
    segment = same_as_before ? segments_.erase(segment) : std::next(segment);
  }
}

}  // namespace weft::core
