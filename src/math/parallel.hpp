#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

/// How the math routines use the CPU's cores: through the pool that runs kernels, and with no
/// threads of their own.
namespace weft::math {

/// A rough guess at how long some work takes one thread. Only its order of magnitude matters.
using Time = std::chrono::duration<double, std::nano>;

/// For arithmetic that runs near a core's peak.
inline Time time_of_flops(double flops) { return Time(flops / 32); }
/// For a loop that is bound by the caches.
inline Time time_of_bytes(double bytes) { return Time(bytes / 16); }

/// `time` as the core takes it.
std::chrono::nanoseconds to_nanoseconds(Time time);

/// How many threads a parallel_for from here could get, if it takes `time`. It is 1 inside another.
unsigned threads_for(Time time);

/// Calls `run` on runs of the units from 0 up to `units`, and returns when all are done. Runs are
/// claimed in order, by the calling thread and by any of the pool's that are free, so a run may
/// wait for an earlier one but never for a later one. Throws what `run` throws.
void parallel_for(std::int64_t units, Time time,
                  const std::function<void(std::int64_t first, std::int64_t count)>& run);

/// The same, a unit at a time.
template <class Visit>
void parallel_for_each(std::int64_t units, Time time, const Visit& visit) {
  if (units == 1) {  // Small calls are spared a std::function.
    visit(0);
    return;
  }
  parallel_for(units, time, [&](std::int64_t first, std::int64_t count) {
    for (std::int64_t unit = first; unit < first + count; ++unit) {
      visit(unit);
    }
  });
}

}  // namespace weft::math
