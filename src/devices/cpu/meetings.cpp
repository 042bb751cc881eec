#include "devices/cpu/meetings.hpp"

#include <algorithm>
#include <array>

namespace weft::cpu {
namespace {

using image::Meeting;
using image::warp_lanes;

using Warp = std::array<std::uint32_t, warp_lanes>;

constexpr Lanes all_lanes = ~Lanes{0};

const WarpWords& words() {
  static const WarpWords& of_host = WarpWords::for_target(image::host_cpu_target());
  return of_host;
}

/// Writes all of `results`, though only those of `party` mean anything.
void find_results(const image::CpuExchange& exchange, Meeting meeting, unsigned first, Lanes party,
                  std::uint32_t* results) {
  const std::uint32_t* const values = &exchange.value[first];
  if (meeting == Meeting::warp_shuffle) {
    words().permute(values, &exchange.lane[first], results);
  } else if (meeting == Meeting::warp_match) {
    std::transform(values, values + warp_lanes, results,
                   [&](std::uint32_t value) { return party & words().lanes_with(values, value); });
  } else {
    const bool counts_votes = meeting == Meeting::warp_ballot;
    std::fill_n(results, warp_lanes, counts_votes ? party & ~words().lanes_with(values, 0) : party);
  }
}

}  // namespace

void meet_in_warp(image::CpuExchange& exchange, Meeting meeting, unsigned first, Lanes party) {
  if (party == all_lanes) {
    find_results(exchange, meeting, first, party, &exchange.result[first]);
    std::fill_n(&exchange.site[first], warp_lanes, 0);
    return;
  }
  Warp results;
  find_results(exchange, meeting, first, party, results.data());
  for_each_lane(party, [&](unsigned lane) {
    // CUDA leaves it undefined what an absent lane gives. Sums over part of a warp count on 0.
    const bool reads_nobody = meeting == Meeting::warp_shuffle &&
                              (party >> (exchange.lane[first + lane] % warp_lanes) & 1) == 0;
    exchange.result[first + lane] = reads_nobody ? 0 : results[lane];
    exchange.site[first + lane] = 0;
  });
}

void count_votes(image::CpuExchange& exchange, unsigned items) {
  std::uint32_t count = 0;
  for (unsigned item = 0; item < items; ++item) {
    const bool is_here = image::meeting_at(exchange.site[item]) == Meeting::barrier_count;
    count += static_cast<std::uint32_t>(is_here && exchange.value[item] != 0);
    exchange.site[item] = is_here ? 0 : exchange.site[item];
  }
  std::fill_n(exchange.result.begin(), items, count);
}

void meet_at(image::CpuExchange& exchange, std::uint32_t site, unsigned items) {
  const Meeting meeting = image::meeting_at(site);
  if (meeting == Meeting::barrier_count) {
    count_votes(exchange, items);
    return;
  }
  for (unsigned first = 0; first < items; first += warp_lanes) {
    if (const Lanes party = words().lanes_with(&exchange.site[first], site)) {
      meet_in_warp(exchange, meeting, first, party);
    }
  }
}

}  // namespace weft::cpu
