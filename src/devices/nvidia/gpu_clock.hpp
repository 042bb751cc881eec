#pragma once

#include "core/sync.hpp"
#include "devices/nvidia/gpu.hpp"

namespace weft::nvidia {

/// Tells the times of timed events on the host's clock. The driver gives only the time between two
/// events, so one whose time is known serves as an anchor. The context must be current.
class GpuClock {
 public:
  /// Waits for the GPU to take note of the first anchor.
  explicit GpuClock(Gpu& gpu);

  /// For an event that has happened. If it is far from the anchor, the two change places.
  core::Clock::time_point time_of(Owned<EventHandle>& event);

 private:
  Gpu& gpu_;
  Owned<EventHandle> anchor_;
  core::Clock::time_point anchor_time_;
};

}  // namespace weft::nvidia
