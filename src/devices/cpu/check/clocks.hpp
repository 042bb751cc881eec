#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "devices/cpu/check/access.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu::check {

/// What orders the work-items of a group between two of its barriers.
///
/// One thread runs them all, so one clock serves, and ticks whenever some synchronise. Within a
/// warp, each lane keeps a vector of the times up to which it has heard from the others. Fences and
/// atomics are taken generously: after a warp's release, any other's acquire comes after it.
class Clocks {
 public:
  using Time = std::uint64_t;

  explicit Clocks(unsigned items) : warps_((items + image::warp_lanes - 1) / image::warp_lanes) {}

  [[nodiscard]] Time now() const { return now_; }

  /// Whether what `earlier` did at `then` comes before what `later` does now.
  [[nodiscard]] bool orders(unsigned earlier, Time then, unsigned later) const;

  /// `lanes` are all that the warp has, or only some.
  void meet_in_warp(unsigned warp, std::uint32_t lanes, bool are_all);
  void release(const Party& party);
  void acquire(const Party& party);

 private:
  using Heard = std::array<Time, image::warp_lanes>;

  /// Each time is the first that is not covered.
  struct Warp {
    Time met = 0;
    Time released = 0;
    Time acquired = 0;
    std::vector<Heard> heard;  ///< For each lane. Empty until only some have met.
  };

  void stamp(const Party& party, Time Warp::* field);

  Time now_ = 0;
  std::vector<Warp> warps_;
};

}  // namespace weft::cpu::check
