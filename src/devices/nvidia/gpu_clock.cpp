#include "devices/nvidia/gpu_clock.hpp"

#include "devices/nvidia/tuning.hpp"

namespace weft::nvidia {

// The quickest of a few tries is the most exact. It errs early, so that no end lies in the future.
GpuClock::GpuClock(Gpu& gpu) : gpu_(gpu) {
  constexpr int tries = 4;
  const Owned<StreamHandle> stream = make_stream(gpu);
  core::Clock::duration quickest = core::Clock::duration::max();
  for (int attempt = 0; attempt < tries; ++attempt) {
    Owned<EventHandle> event = make_event(gpu, true);
    const core::Clock::time_point before = core::Clock::now();
    gpu.check(gpu.driver().cuEventRecord(event.get(), stream.get()), "read the clock");
    gpu.check(gpu.driver().cuStreamSynchronize(stream.get()), "read the clock");
    if (const core::Clock::duration taken = core::Clock::now() - before; taken < quickest) {
      quickest = taken;
      anchor_ = std::move(event);
      anchor_time_ = before;
    }
  }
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
