#include "devices/cpu/fibres.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/memory_tools.hpp"
#include "devices/cpu/stack_switch.hpp"

namespace weft::cpu {
namespace {

using image::Meeting;
using image::meeting_at;
using image::warp_lanes;

constexpr Lanes only(unsigned lane) { return Lanes{1} << lane; }

template <class Predicate>
Lanes those_of(Lanes lanes, Predicate holds) {
  Lanes chosen = 0;
  for_each_lane(lanes, [&](unsigned lane) { chosen |= holds(lane) ? only(lane) : 0; });
  return chosen;
}

}  // namespace

Fibres::Fibres(image::CpuExchange& exchange, const image::GroupShape& shape,
               std::span<std::byte> stack)
    : exchange_(exchange),
      shape_(shape),
      top_(stack.data() + stack.size()),
      stacks_(std::size_t{shape[0]} * shape[1] * shape[2]) {}

void Fibres::start_group(image::CpuFibre fibre) {
  fibre_ = fibre;
  warps_.clear();
  for (unsigned first = 0; first < stacks_.size(); first += warp_lanes) {
    const std::size_t count = std::min<std::size_t>(warp_lanes, stacks_.size() - first);
    const Lanes lanes = ~Lanes{0} >> (warp_lanes - count);
    warps_.push_back({.first = first, .living = lanes, .ready = lanes});
  }
}

Fibres::Stop Fibres::run() {
  const auto any = [&](Lanes Warp::* lanes) {
    return std::ranges::any_of(warps_, [&](const Warp& warp) { return warp.*lanes != 0; });
  };
  while (any(&Warp::living)) {
    if (any(&Warp::ready)) {
      bool has_advanced = false;
      for (Warp& warp : warps_) {
        has_advanced |= advance(warp);
      }
      if (!has_advanced) {
        return Stop::spinning;
      }
    } else if (any(&Warp::meeting)) {
      // A mask names lanes that have gone on to a barrier. That is undefined, and GPUs let it pass.
      for (Warp& warp : warps_) {
        release_earliest_party(warp, warp.meeting);
      }
    } else if (release_barrier()) {
      return Stop::grid_barrier;
    }
  }
  return Stop::finished;
}

bool Fibres::advance(Warp& warp) {
  Lanes yielded = 0;
  const Lanes running = std::exchange(warp.ready, 0);
  for_each_lane(running, [&](unsigned lane) {
    const Meeting meeting = resume(warp.first + lane);
    if (meeting == Meeting::finished) {
      warp.living &= ~only(lane);
    } else if (meeting == Meeting::yield) {
      yielded |= only(lane);
    } else if (meeting < Meeting::barrier) {
      warp.meeting |= only(lane);
    }
  });
  const bool has_released = release_complete_parties(warp);
  const Lanes gathering = those_of(warp.meeting, [&](unsigned lane) {
    return meeting_at(exchange_.site[warp.first + lane]) == Meeting::warp_active;
  });
  if (yielded != 0) {
    // Lanes that poll come round to an early site again and again, and would starve the later ones.
    while ((gathering & warp.meeting) != 0) {
      release_earliest_party(warp, gathering & warp.meeting);
    }
  } else if (!has_released) {
    release_earliest_party(warp, gathering);
  }
  warp.ready |= yielded;
  return yielded == 0 && running != 0;
}

Meeting Fibres::resume(unsigned item) {
  std::vector<std::byte>& stack = stacks_[item];
  if (stack.empty()) {
    const unsigned row = item / shape_[0];
    exchange_.local_id = {item % shape_[0], row % shape_[1], row / shape_[1]};
    exchange_.other_stack = suspend_at_start(top_, fibre_);
  } else {
    core::reopen_stack({top_ - stack.size(), top_});
    exchange_.other_stack = std::copy_backward(stack.begin(), stack.end(), top_);
  }
  weft_swap_stacks(&exchange_);
  const Meeting meeting = meeting_at(exchange_.site[item]);
  stack.assign(meeting == Meeting::finished ? top_ : static_cast<std::byte*>(exchange_.other_stack),
               top_);
  return meeting;
}

// Lanes meet if they ask for the same thing with the same mask, even at different sites.
bool Fibres::release_complete_parties(Warp& warp) {
  const auto request_of = [&](unsigned lane) {
    return std::pair(meeting_at(exchange_.site[warp.first + lane]),
                     exchange_.mask[warp.first + lane]);
  };
  const Lanes before = warp.meeting;
  for (Lanes left = before; left != 0;) {
    const auto request = request_of(std::countr_zero(left));
    const Lanes party = those_of(left, [&](unsigned lane) { return request_of(lane) == request; });
    const auto [meeting, mask] = request;
    if (meeting != Meeting::warp_active && (mask & warp.living & ~party) == 0) {
      release(warp, party);
    }
    left &= ~party;
  }
  return warp.meeting != before;
}

// The earliest goes first, so that lanes which have parted come together again.
void Fibres::release_earliest_party(Warp& warp, Lanes candidates) {
  if (candidates == 0) {
    return;
  }
  const std::uint32_t* const sites = &exchange_.site[warp.first];
  std::uint32_t earliest = std::numeric_limits<std::uint32_t>::max();
  for_each_lane(candidates, [&](unsigned lane) { earliest = std::min(earliest, sites[lane]); });
  release(warp, those_of(candidates, [&](unsigned lane) { return sites[lane] == earliest; }));
}

void Fibres::release(Warp& warp, Lanes party) {
  const Meeting meeting = meeting_at(exchange_.site[warp.first + std::countr_zero(party)]);
  meet_in_warp(exchange_, meeting, warp.first, party);
  warp.meeting &= ~party;
  warp.ready |= party;
}

bool Fibres::release_barrier() {
  Meeting meeting = Meeting::barrier;
  for (Warp& warp : warps_) {
    warp.ready = warp.living;
    if (warp.living != 0) {
      meeting = meeting_at(exchange_.site[warp.first + std::countr_zero(warp.living)]);
    }
  }
  if (meeting == Meeting::barrier_count) {
    count_votes(exchange_, stacks_.size());
  }
  return meeting == Meeting::grid_barrier;
}

}  // namespace weft::cpu
