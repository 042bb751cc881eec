#include "devices/cpu/cpu_kernel.hpp"

#include <algorithm>

#include "devices/cpu/group_shape.hpp"

namespace weft::cpu {

CpuKernel::CpuKernel(image::Kernel signature, image::NativeKernel native, image::CpuEntry entry,
                     std::shared_ptr<const void> code, unsigned threads,
                     std::shared_ptr<KernelHeap> heap)
    : Kernel(std::move(signature),
             {.local_bytes = native.local_bytes - native.library_local_bytes,
              .private_bytes = native.private_bytes,
              .group_multiple = std::max(native.lanes, tuning::least_group_multiple)}),
      native_(std::move(native)),
      entry_(entry),
      code_(std::move(code)),
      threads_(threads),
      heap_(std::move(heap)) {}

image::GroupShape CpuKernel::choose_group_shape(const core::Extent& items) const {
  return default_group_shape(native_, items, threads_);
}

std::optional<tuning::Nanoseconds> CpuKernel::expected_time(double items) const {
  const double rate = nanoseconds_per_item_.load(std::memory_order_relaxed);
  if (rate == 0) {
    return std::nullopt;
  }
  return tuning::Nanoseconds(rate * items);
}

bool CpuKernel::is_due_for_timing() const {
  // A lost count does no harm, and an atomic increment would cost half of what this saves.
  const unsigned count = brief_launches_.load(std::memory_order_relaxed) + 1;
  brief_launches_.store(count, std::memory_order_relaxed);
  return count % tuning::brief_launches_per_timing == 0;
}

void CpuKernel::record_time(double items, tuning::Nanoseconds time) const {
  // Too high a guess costs a wake-up, but too low a one costs the other cores. So a slow launch
  // counts at once and is forgotten gradually.
  const double before = nanoseconds_per_item_.load(std::memory_order_relaxed);
  const double measured = std::max(time.count(), 1.0) / items;
  nanoseconds_per_item_.store(std::max(measured, before / 2), std::memory_order_relaxed);
}

}  // namespace weft::cpu
