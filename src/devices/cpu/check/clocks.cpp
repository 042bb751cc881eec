#include "devices/cpu/check/clocks.hpp"

#include <algorithm>

namespace weft::cpu::check {

using image::warp_lanes;

bool Clocks::orders(unsigned earlier, Time then, unsigned later) const {
  const Warp& from = warps_[earlier / warp_lanes];
  const Warp& to = warps_[later / warp_lanes];
  if (earlier == later || (from.released > then && to.acquired > then)) {
    return true;
  }
  return &from == &to &&
         (to.met > then ||
          (!to.heard.empty() && to.heard[later % warp_lanes][earlier % warp_lanes] > then));
}

void Clocks::meet_in_warp(unsigned warp, std::uint32_t lanes, bool are_all) {
  Warp& own = warps_[warp];
  ++now_;
  if (are_all) {
    own.met = now_;
    return;
  }
  own.heard.resize(warp_lanes);
  Heard shared{};
  for_each_bit(lanes, [&](unsigned lane) {
    own.heard[lane][lane] = now_;
    std::ranges::transform(shared, own.heard[lane], shared.begin(), std::ranges::max);
  });
  for_each_bit(lanes, [&](unsigned lane) { own.heard[lane] = shared; });
}

void Clocks::release(const Party& party) {
  ++now_;
  stamp(party, &Warp::released);
}

void Clocks::acquire(const Party& party) { stamp(party, &Warp::acquired); }

void Clocks::stamp(const Party& party, Time Warp::* field) {
  const unsigned first = party.first_item + std::countr_zero(party.lanes);
  const unsigned last = party.first_item + std::bit_width(party.lanes) - 1;
  for (unsigned warp = first / warp_lanes; warp <= last / warp_lanes; ++warp) {
    warps_[warp].*field = now_;
  }
}

}  // namespace weft::cpu::check
