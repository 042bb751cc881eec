#include "devices/nvidia/gpu_clock.hpp"

#include "devices/nvidia/tuning.hpp"

namespace weft::nvidia {

GpuClock::GpuClock(Gpu& gpu) : gpu_(gpu), anchor_(make_event(gpu, true)) {
  const Owned<StreamHandle> stream = make_stream(gpu);
  gpu.check(gpu.driver().cuEventRecord(anchor_.get(), stream.get()), "read the clock");
  gpu.check(gpu.driver().cuStreamSynchronize(stream.get()), "read the clock");
  anchor_time_ = core::Clock::now();
}

core::Clock::time_point GpuClock::time_of(Owned<EventHandle>& event) {
  float milliseconds = 0;
  gpu_.driver().cuEventElapsedTime(&milliseconds, anchor_.get(), event.get());
  const auto gap = std::chrono::round<core::Clock::duration>(
      std::chrono::duration<double, std::milli>(milliseconds));
  const core::Clock::time_point time = anchor_time_ + gap;
  if (gap > tuning::longest_measured_gap) {
    anchor_.swap(event);
    anchor_time_ = time;
  }
  return time;
}

}  // namespace weft::nvidia
