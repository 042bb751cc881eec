#include "math/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/task.hpp"
#include "runtime/runtime.hpp"

namespace weft::math {
namespace {

/// With less than this each, threads lose more in waking and in moving data than they gain.
constexpr Time work_per_thread = std::chrono::microseconds(8);

thread_local bool is_inside_loop = false;

/// Null if the process has no CPU device. They all share one pool.
core::Device* cpu() {
  static core::Device* const device = [] {
    const auto devices = runtime::Runtime::instance().devices();
    const auto found = std::ranges::find(devices, core::DeviceKind::cpu, &core::Device::kind);
    return found != devices.end() ? found->get() : nullptr;
  }();
  return device;
}

}  // namespace

std::chrono::nanoseconds to_nanoseconds(Time time) {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(
      std::min<Time>(time, std::chrono::hours(1)));
}

unsigned threads_for(Time time) {
  if (time < 2 * work_per_thread || is_inside_loop || cpu() == nullptr) {
    return 1;
  }
  return static_cast<unsigned>(
      std::min<double>(time / work_per_thread, cpu()->limits().compute_units));
}

void parallel_for(std::int64_t units, Time time,
                  const std::function<void(std::int64_t, std::int64_t)>& run) {
  if (units <= 1 || threads_for(time) == 1) {
    if (units > 0) {
      run(0, units);
    }
    return;
  }
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const auto run_chunk = [&](std::uint64_t first, std::uint64_t count) {
    is_inside_loop = true;
    try {
      run(static_cast<std::int64_t>(first), static_cast<std::int64_t>(count));
    } catch (...) {
      if (!has_failed.exchange(true)) {
        failure = std::current_exception();
      }
    }
    is_inside_loop = false;
  };
  const auto task = std::make_shared<core::Task>(
      *cpu(),
      core::Sweep{static_cast<std::uint64_t>(units), to_nanoseconds(time), std::ref(run_chunk)});
  core::Task::release(task, core::Urgency::awaited);
  task->wait();
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace weft::math
