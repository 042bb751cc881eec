#pragma once

#include <array>
#include <vector>

#include "devices/cpu/check/access.hpp"
#include "devices/cpu/check/races.hpp"
#include "devices/cpu/check/reporter.hpp"

namespace weft::cpu::check {

/// Finds barriers and warp functions that some of their work-items never come to.
///
/// It only hears who arrives. A meeting ends once all are there. If a work-item is heard of again
/// before that, the device has given up on the rest, and they are reported unless they had retired.
class Attendance {
 public:
  /// Either may be null. `races` is told of each meeting.
  Attendance(unsigned items, Reporter* reporter, Races* races);

  void arrive_at_barrier(const Party& party);
  void arrive_at_warp_function(const Party& party, const Series& masks);
  void retire(const Party& party);

  /// For anything else that the party does.
  void see(const Party& party) {
    if (waiting_ != 0) [[unlikely]] {
      end_meetings_of(party);
    }
  }

  /// The whole group is past a barrier.
  void pass_barrier();
  void finish_group();

 private:
  using Lanes = std::uint32_t;

  struct Warp {
    Lanes all = 0;
    Lanes at_barriers = 0;
    Lanes at_warp_functions = 0;
    Lanes retired = 0;
  };

  struct Place {
    const image::CheckSite* site = nullptr;
    Lanes mask = 0;
  };

  /// Calls `visit(warp, lanes)` for each warp that has some of the party.
  static void for_each_warp(const Party& party, const auto& visit);

  void end_meetings_of(const Party& party);
  void end_meetings(unsigned warp, Lanes lanes);
  void end_barrier(const image::CheckSite& site);
  void end_warp_function(unsigned warp, Lanes mask);
  [[nodiscard]] Lanes waiting_with(unsigned warp, Lanes mask) const;

  unsigned items_;
  Reporter* reporter_;
  Races* races_;
  std::vector<Warp> warps_;
  std::vector<Place> places_;  ///< Of each work-item that waits.
  unsigned waiting_ = 0;
  unsigned at_barriers_ = 0;
  bool has_retirements_ = false;
};

}  // namespace weft::cpu::check
