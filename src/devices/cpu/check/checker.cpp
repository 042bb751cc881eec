#include "devices/cpu/check/checker.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

#include "core/host_heap.hpp"

namespace weft::cpu::check {
namespace {

using image::CheckKind;
using image::CheckSite;
using weft::check::Footprint;

bool is_aligned(const Access& access, std::uintptr_t address, const Object& object) {
  return ((object.is_buffer ? address - object.start : address) & (access.site.alignment - 1)) == 0;
}

/// Those of `lanes` that `object` holds as it should.
LaneSet lanes_within(const Access& access, LaneSet lanes, const Object& object) {
  const auto fits = [&](unsigned lane) {
    const std::uintptr_t address = access.addresses[lane];
    return object.holds(address, access.bytes) && is_aligned(access, address, object);
  };
  if (object.is_freed()) {
    return 0;
  }
  const std::int64_t stride = access.addresses.stride;
  if (stride != image::listed && (stride & (access.site.alignment - 1)) == 0 &&
      fits(std::countr_zero(lanes)) && fits(std::bit_width(lanes) - 1)) {
    return lanes;
  }
  LaneSet within = 0;
  for_each_bit(lanes, [&](unsigned lane) { within |= static_cast<LaneSet>(fits(lane)) << lane; });
  return within;
}

bool is_mapped_for_host(std::uintptr_t page) {
  void* const start = reinterpret_cast<void*>(page);
  return !core::HostHeap::reserves(start) && msync(start, 1, MS_ASYNC) == 0;
}

/// A site is known by its distance from the kernel's description, in the same shared object.
Footprint::Teller teller_for(const core::Launch& launch, const image::CheckedKernel& checks) {
  return [kernel = launch.kernel, grid = launch.grid,
          origin = reinterpret_cast<std::intptr_t>(&checks)](const Footprint::Witness& witness) {
    return deed_of(
        *kernel, grid, grid.group_at(witness.group), witness.item,
        *reinterpret_cast<const CheckSite*>(origin + static_cast<std::int32_t>(witness.site)), 0);
  };
}

}  // namespace

Checker::Checker(const core::Task& task, const core::Launch& launch,
                 const image::CheckedKernel& kernel, const Scratch& scratch)
    : task_(task),
      launch_(launch),
      kernel_(kernel),
      memory_(core::allocate_on_host(sizeof(image::CheckState) +
                                     (kernel.slots * sizeof(image::CheckSlot)))),
      state_(*new (memory_.get()) image::CheckState),
      slots_(reinterpret_cast<image::CheckSlot*>(&state_ + 1), kernel.slots),
      recent_(kernel.slots),
      objects_(launch, kernel, scratch),
      local_marks_(scratch.local),
      reporter_(launch),
      races_(wanted_.races
                 ? std::optional<Races>(std::in_place, launch.grid.group_items(), reporter_)
                 : std::nullopt),
      attendance_(launch.grid.group_items(), wanted_.barriers ? &reporter_ : nullptr,
                  races_ ? &*races_ : nullptr) {
  std::ranges::uninitialized_value_construct(slots_);
  if (wanted_.order) {
    footprint_.emplace(teller_for(launch, kernel));
    needs_whole_footprint_ = weft::check::may_have_rivals(task);
  }
}

void Checker::start_group(const core::Extent& group) {
  attendance_.finish_group();
  reporter_.start_group(group);
  const auto [across, down, deep] = launch_.grid.group_count;
  group_number_ = group[0] + (across * (group[1] + (down * group[2])));
  if (!wanted_.uninitialised || objects_.locals().empty()) {
    return;
  }
  local_marks_.clear();
  for (Object& local : objects_.locals()) {
    local.unwritten_local_bytes = local.kind == Object::Kind::local ? local.bytes : 0;
  }
  for (; !local_slots_.empty(); local_slots_.pop_back()) {
    slots_[local_slots_.back()] = {};
  }
}

LaneSet Checker::judge(const Access& access) {
  attendance_.see(access);
  if (races_ && access.site.is(CheckSite::atomic)) {
    races_->clocks().acquire(access);
  }
  Recent& recent = recent_[access.site.slot];
  LaneSet allowed = 0;
  for (LaneSet left = access.lanes; left != 0;) {
    const unsigned lane = std::countr_zero(left);
    const std::uintptr_t address = access.addresses[lane];
    if (recent.object == nullptr || recent.root != access.root ||
        !recent.object->holds(address, access.bytes)) {
      recent = {find(access, address), access.root};
    }
    const LaneSet within = recent.object ? lanes_within(access, left, *recent.object) : 0;
    if (within != 0) {
      watch(access, within, *recent.object);
      allowed |= within;
      left &= ~within;
    }
    if ((within >> lane & 1) == 0) {
      allowed |= static_cast<LaneSet>(may_stray(access, lane, recent.object)) << lane;
      left &= left - 1;
    }
  }
  if (allowed != access.lanes) {
    std::fill_n(state_.spare.begin(), std::min(access.bytes, state_.spare.size()), std::byte{});
  }
  if (races_ && access.site.is(CheckSite::releases)) {
    races_->clocks().release(access);
  }
  return allowed;
}

/// A plain pointer may have been moved out of its allocation on purpose, to be indexed back into it
/// or into another. So it is only used to say what a stray access was meant for.
Object* Checker::find(const Access& access, std::uintptr_t address) {
  if (Object* const anchor = objects_.anchor_of(access, address)) {
    return anchor;
  }
  Object* const neighbour = objects_.near(address);
  if (neighbour != nullptr && neighbour->holds(address, 1)) {
    return neighbour;
  }
  Object* const meant = access.root != 0 ? objects_.near(access.root) : nullptr;
  if (meant != nullptr && meant->kind != Object::Kind::unchecked && meant->holds(access.root, 1)) {
    return meant;
  }
  Object* const own = objects_.unchecked_around(address);
  return own != nullptr ? own : neighbour;
}

bool Checker::may_stray(const Access& access, unsigned lane, const Object* object) {
  if (!wanted_.memory) {
    return true;
  }
  const std::uintptr_t address = access.addresses[lane];
  const auto report = [&](Fault fault, const auto& detail) {
    reporter_.report(fault, access.site, 1, [&] {
      const bool is_named = object != nullptr && object->kind != Object::Kind::unchecked;
      return Finding{.deed = reporter_.deed(access.site, access.first_item + lane, access.bytes),
                     .allocation = is_named ? object->describe() : "",
                     .detail = detail()};
    });
  };
  if (object == nullptr) {
    const std::uintptr_t page = address & ~(core::page_bytes() - 1);
    const bool is_hosts = page != 0 && (page == host_page_ || is_mapped_for_host(page));
    host_page_ = is_hosts ? page : host_page_;
    report(is_hosts ? Fault::device_access_to_host : Fault::out_of_bounds, [&] {
      return fmt::format("at address {:#x}, which {}", address,
                         is_hosts    ? "only the host may use"
                         : page == 0 ? "comes from a null pointer"
                                     : "is in no allocation");
    });
    return is_hosts;
  }
  const auto place = [&] {
    return describe_place(static_cast<std::int64_t>(address - object->start), access.bytes,
                          object->bytes);
  };
  if (object->is_freed()) {
    report(Fault::use_after_free, place);
  } else if (!object->holds(address, access.bytes)) {
    report(Fault::out_of_bounds, place);
  } else {
    report(Fault::misaligned, [&] {
      return fmt::format("{}, where it must be aligned to {} bytes", place(),
                         access.site.alignment);
    });
  }
  return false;
}

void Checker::watch(const Access& access, LaneSet lanes, Object& object) {
  if (!object.has_all_values()) {
    track_values(access, lanes, object);
  }
  const bool is_contested = races_ && object.may_be_written && !access.site.is(CheckSite::quiet);
  const bool may_race = is_contested && object.kind != Object::Kind::unchecked;
  if (may_race) {
    races_->check(access, lanes, object);
  }
  const bool leaves_footprint = footprint_ && object.kind == Object::Kind::global;
  if (leaves_footprint && !access.site.is(CheckSite::atomic)) {
    const auto site = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(&access.site) -
                                                 reinterpret_cast<std::uintptr_t>(&kernel_));
    access.for_each_range(lanes, [&](unsigned lane, std::uintptr_t start, std::uint64_t bytes) {
      footprint_->add(reinterpret_cast<const std::byte*>(start), bytes, access.writes(),
                      {site, access.first_item + lane, group_number_});
    });
  }
  // Barriers for part of a group are made of atomics on Weft's own memory.
  const bool may_order = is_contested && access.site.is(CheckSite::atomic);
  if (!may_race && !may_order && !(leaves_footprint && needs_whole_footprint_) &&
      object.has_all_values()) {
    open_slot(access.site.slot, object);
  }
}

bool Checker::has_values(const Object& object, std::uintptr_t address, std::uint64_t bytes) const {
  return object.written != nullptr
             ? !object.written->first_unwritten(object.in_entry(address), bytes)
             : local_marks_.has_all(address, bytes);
}

void Checker::track_values(const Access& access, LaneSet lanes, Object& object) {
  const CheckSite& site = access.site;
  if (access.reads() && (!site.is(CheckSite::bulk) || site.is(CheckSite::whole_copy))) {
    bool is_sound = true;
    access.for_each_range(lanes, [&](unsigned, std::uintptr_t start, std::uint64_t bytes) {
      is_sound = is_sound && has_values(object, start, bytes);
    });
    for_each_bit(is_sound ? 0 : lanes, [&](unsigned lane) {
      const std::uintptr_t address = access.addresses[lane];
      // The rest may be padding: libraries such as CUB move structs as whole words.
      if (has_values(object, address, 1)) {
        return;
      }
      reporter_.report(Fault::uninitialised, site, 1, [&] {
        return Finding{.deed = reporter_.deed(site, access.first_item + lane, access.bytes),
                       .allocation = object.describe(),
                       .detail = fmt::format("at offset {}, which nothing has written",
                                             address - object.start)};
      });
    });
  }
  if (access.writes()) {
    access.for_each_range(lanes, [&](unsigned, std::uintptr_t start, std::uint64_t bytes) {
      if (object.written != nullptr) {
        object.written->mark(object.in_entry(start), bytes);
      } else {
        object.unwritten_local_bytes -= local_marks_.mark(start, bytes);
      }
    });
  }
}

void Checker::open_slot(unsigned slot, const Object& object) {
  // The code takes an offset for an address when it tests alignment.
  constexpr std::uintptr_t widest_load = 16;
  if (object.kind == Object::Kind::global && !object.is_buffer && object.start % widest_load != 0) {
    return;
  }
  if (object.kind == Object::Kind::local && wanted_.uninitialised &&
      std::ranges::find(local_slots_, slot) == local_slots_.end()) {
    local_slots_.push_back(slot);
  }
  slots_[slot] = {.start = object.start, .bytes = object.bytes};
}

void Checker::note(const Party& party, const Series& words) {
  switch (party.site.kind) {
    case CheckKind::barrier:
      return attendance_.arrive_at_barrier(party);
    case CheckKind::warp_function:
      return attendance_.arrive_at_warp_function(party, words);
    case CheckKind::retirement:
      return attendance_.retire(party);
    case CheckKind::fence:
      attendance_.see(party);
      return races_ ? races_->clocks().release(party) : void();
    case CheckKind::release:
      return check_release(party, words);
    default:
      return report_stray(party, words);
  }
}

void Checker::report_stray(const Party& party, const Series& offsets) {
  const CheckSite& site = party.site;
  for_each_bit(wanted_.memory ? party.lanes : 0, [&](unsigned lane) {
    const Object variable{.bytes = site.variable_bytes};
    const std::uint64_t offset = offsets[lane];
    const bool is_misaligned = offset % site.alignment != 0 && variable.holds(offset, site.bytes);
    reporter_.report(is_misaligned ? Fault::misaligned : Fault::out_of_bounds, site, 1, [&] {
      return Finding{
          .deed = reporter_.deed(site, party.first_item + lane, site.bytes),
          .allocation = fmt::format("{} of {} bytes", site.variable, variable.bytes),
          .detail = describe_place(static_cast<std::int64_t>(offset), site.bytes, variable.bytes)};
    });
  });
}

void Checker::check_release(const Party& party, const Series& pointers) {
  for_each_bit(wanted_.memory ? party.lanes : 0, [&](unsigned lane) {
    const auto* const pointer = reinterpret_cast<const std::byte*>(pointers[lane]);
    const auto entry = weft::check::Ledger::instance().find(pointer);
    const bool is_start = entry && entry->memory.data() == pointer;
    bool is_shared = false;
    for_each_bit(party.lanes & ~(~LaneSet{0} << lane),
                 [&](unsigned other) { is_shared |= pointers[other] == pointers[lane]; });
    if (pointer == nullptr || (is_start && !entry->is_freed && !is_shared)) {
      return;
    }
    reporter_.report(is_start ? Fault::double_free : Fault::invalid_free, party.site, 1, [&] {
      return Finding{.deed = reporter_.deed(party.site, party.first_item + lane),
                     .allocation = entry ? entry->describe() : "",
                     .detail = fmt::format("of address {}", fmt::ptr(pointer))};
    });
  });
}

void Checker::forget_allocations() {
  std::ranges::fill(slots_, image::CheckSlot{});
  std::ranges::fill(recent_, Recent{});
  local_slots_.clear();
  objects_.forget_found();
}

void Checker::finish(bool is_complete) {
  if (is_complete) {
    attendance_.finish_group();
  }
  if (footprint_) {
    hand_in(task_, std::move(*footprint_));
  }
}

}  // namespace weft::cpu::check
