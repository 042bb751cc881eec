#pragma once

#include <bit>
#include <cstdint>

#include "devices/cpu/warp_words.hpp"
#include "image/cpu_abi.hpp"

/// What work-items get when they meet, whether they run in vectors or on fibres.
namespace weft::cpu {

template <class Visit>
[[gnu::always_inline]] inline void for_each_lane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) {
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
  }
}

/// Writes the results of `party`, in the warp that starts at work-item `first`.
void meet_in_warp(image::CpuExchange& exchange, image::Meeting meeting, unsigned first,
                  Lanes party);

/// Counts the votes of the first `items` work-items that are at a counting barrier.
void count_votes(image::CpuExchange& exchange, unsigned items);

/// CpuServices::meet for a group of `items`, short of waiting for other groups.
void meet_at(image::CpuExchange& exchange, std::uint32_t site, unsigned items);

}  // namespace weft::cpu
