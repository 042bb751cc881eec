#include "devices/cpu/check/attendance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace weft::cpu::check {

using image::warp_lanes;

Attendance::Attendance(unsigned items, Reporter* reporter, Races* races)
    : items_(items), reporter_(reporter), races_(races), places_(items) {
  for (unsigned first = 0; first < items; first += warp_lanes) {
    warps_.push_back(
        {.all = static_cast<Lanes>(run_of_bits(0, std::min(warp_lanes, items - first)))});
  }
}

void Attendance::for_each_warp(const Party& party, const auto& visit) {
  for (LaneSet left = party.lanes; left != 0;) {
    const unsigned lane = std::countr_zero(left);
    const unsigned item = party.first_item + lane;
    const unsigned within = item % warp_lanes;
    const auto lanes = static_cast<Lanes>(left >> lane << within);
    visit(item / warp_lanes, lanes);
    left &= ~(LaneSet{lanes} >> within << lane);
  }
}

void Attendance::arrive_at_barrier(const Party& party) {
  see(party);
  for_each_warp(party, [&](unsigned warp, Lanes lanes) {
    warps_[warp].at_barriers |= lanes;
    warps_[warp].retired &= ~lanes;
  });
  for_each_bit(party.lanes,
               [&](unsigned lane) { places_[party.first_item + lane].site = &party.site; });
  waiting_ += std::popcount(party.lanes);
  at_barriers_ += std::popcount(party.lanes);
  if (at_barriers_ == items_ && std::ranges::count(places_, &party.site, &Place::site) == items_) {
    end_barrier(party.site);
  }
}

void Attendance::arrive_at_warp_function(const Party& party, const Series& masks) {
  see(party);
  for_each_warp(party, [&](unsigned warp, Lanes lanes) {
    Warp& own = warps_[warp];
    own.at_warp_functions |= lanes;
    own.retired &= ~lanes;
    waiting_ += std::popcount(lanes);
    for_each_bit(lanes, [&](unsigned lane) {
      const unsigned item = (warp * warp_lanes) + lane;
      const auto mask = static_cast<Lanes>(masks[item - party.first_item]);
      const bool is_named = (mask >> lane & 1) != 0;
      places_[item] = {&party.site, is_named ? mask & own.all : Lanes{1} << lane};
      if (!is_named && reporter_ != nullptr) {
        reporter_->report(Fault::warp_mask, party.site, 1, [&] {
          return Finding{
              .deed = reporter_->deed(party.site, item),
              .detail = fmt::format("its mask {:#010x} leaves out its own lane, {}", mask, lane)};
        });
      }
    });
    for (Lanes left = lanes; left != 0;) {
      const unsigned lane = std::countr_zero(left);
      const Lanes mask = places_[(warp * warp_lanes) + lane].mask;
      const bool may_be_whole = (mask & ~own.at_warp_functions) == 0;
      if (may_be_whole && waiting_with(warp, mask) == mask) {
        end_warp_function(warp, mask);
      }
      left &= ~mask;
    }
  });
}

void Attendance::retire(const Party& party) {
  see(party);
  has_retirements_ = true;
  for_each_warp(party, [&](unsigned warp, Lanes lanes) { warps_[warp].retired |= lanes; });
}

void Attendance::pass_barrier() {
  for (unsigned warp = 0; waiting_ != 0 && warp < warps_.size(); ++warp) {
    end_meetings(warp, warps_[warp].all);
  }
  if (races_ != nullptr) {
    races_->start_afresh();
  }
}

void Attendance::finish_group() {
  pass_barrier();
  if (std::exchange(has_retirements_, false)) {
    for (Warp& warp : warps_) {
      warp.retired = 0;
    }
  }
}

void Attendance::end_meetings_of(const Party& party) {
  for_each_warp(party, [&](unsigned warp, Lanes lanes) { end_meetings(warp, lanes); });
}

void Attendance::end_meetings(unsigned warp, Lanes lanes) {
  const auto first_of = [&](Lanes some) -> const Place& {
    return places_[(warp * warp_lanes) + std::countr_zero(some)];
  };
  while (const Lanes waiting = warps_[warp].at_warp_functions & lanes) {
    end_warp_function(warp, first_of(waiting).mask);
  }
  while (const Lanes waiting = warps_[warp].at_barriers & lanes) {
    end_barrier(*first_of(waiting).site);
  }
}

void Attendance::end_barrier(const image::CheckSite& site) {
  unsigned present = 0;
  unsigned missing = 0;
  unsigned first_present = 0;
  unsigned first_missing = 0;
  for (unsigned item = 0; item < items_; ++item) {
    Warp& warp = warps_[item / warp_lanes];
    const Lanes own = Lanes{1} << (item % warp_lanes);
    if ((warp.at_barriers & own) != 0 && places_[item].site == &site) {
      warp.at_barriers &= ~own;
      first_present = present++ == 0 ? item : first_present;
    } else if ((warp.retired & own) == 0) {
      first_missing = missing++ == 0 ? item : first_missing;
    }
  }
  waiting_ -= present;
  at_barriers_ -= present;
  if (missing > 0 && reporter_ != nullptr) {
    reporter_->report(Fault::divergent_barrier, site, 1, [&] {
      const auto [x, y, z] = reporter_->deed(site, first_missing).item.value().local;
      return Finding{.deed = reporter_->deed(site, first_present),
                     .detail = fmt::format("only {} of the group's {} work-items came to it, and "
                                           "local id ({}, {}, {}) did not",
                                           present, items_, x, y, z)};
    });
  }
  if (races_ != nullptr) {
    races_->start_afresh();
  }
}

Attendance::Lanes Attendance::waiting_with(unsigned warp, Lanes mask) const {
  Lanes party = 0;
  for_each_bit(warps_[warp].at_warp_functions & mask, [&](unsigned lane) {
    party |= places_[(warp * warp_lanes) + lane].mask == mask ? Lanes{1} << lane : 0;
  });
  return party;
}

void Attendance::end_warp_function(unsigned warp, Lanes mask) {
  Warp& own = warps_[warp];
  const Lanes party = waiting_with(warp, mask);
  own.at_warp_functions &= ~party;
  waiting_ -= std::popcount(party);
  if (const Lanes missing = mask & ~party & ~own.retired; missing != 0 && reporter_ != nullptr) {
    const unsigned item = (warp * warp_lanes) + std::countr_zero(party);
    const image::CheckSite& site = *places_[item].site;
    reporter_->report(Fault::warp_mask, site, 1, [&] {
      return Finding{.deed = reporter_->deed(site, item),
                     .detail = fmt::format("it waits for the lanes {:#010x}, of which {:#010x} "
                                           "never came with that mask",
                                           mask, missing)};
    });
  }
  if (races_ != nullptr) {
    races_->clocks().meet_in_warp(warp, party, party == own.all);
  }
}

}  // namespace weft::cpu::check
