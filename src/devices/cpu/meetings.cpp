#include "devices/cpu/meetings.hpp"

#include <algorithm>
#include <array>

namespace weft::cpu {
namespace {

using image::Meeting;
using image::warp_lanes;

constexpr Lanes all_lanes = ~Lanes{0};

constexpr std::array<Lanes, warp_lanes> lane_bits = [] {
  std::array<Lanes, warp_lanes> bits{};
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    bits[lane] = Lanes{1} << lane;
  }
  return bits;
}();

/// Written with a table and no branch, so that it becomes vector code.
Lanes lanes_with(const std::uint32_t* words, std::uint32_t wanted) {
  Lanes lanes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    lanes |= lane_bits[lane] & -static_cast<Lanes>(words[lane] == wanted);
  }
  return lanes;
}

template <class Result>
void write_results(std::uint32_t* __restrict results, Lanes party, Result result_of) {
  if (party != all_lanes) {
    for_each_lane(party, [&](unsigned lane) { results[lane] = result_of(lane); });
    return;
  }
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    results[lane] = result_of(lane);
  }
}

}  // namespace

void meet_in_warp(image::CpuExchange& exchange, Meeting meeting, unsigned first, Lanes party) {
  const std::uint32_t* const values = &exchange.value[first];
  const std::uint32_t* const sources = &exchange.lane[first];
  std::uint32_t* const results = &exchange.result[first];
  if (meeting == Meeting::warp_shuffle) {
    write_results(results, party,
                  [&](unsigned lane) { return values[sources[lane] % warp_lanes]; });
  } else if (meeting == Meeting::warp_match) {
    write_results(results, party,
                  [&](unsigned lane) { return party & lanes_with(values, values[lane]); });
  } else {
    const Lanes lanes = meeting == Meeting::warp_ballot ? party & ~lanes_with(values, 0) : party;
    write_results(results, party, [&](unsigned /*lane*/) { return lanes; });
  }
  write_results(&exchange.site[first], party, [](unsigned /*lane*/) { return 0U; });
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
    if (const Lanes party = lanes_with(&exchange.site[first], site)) {
      meet_in_warp(exchange, meeting, first, party);
    }
  }
}

}  // namespace weft::cpu
