#include "devices/cpu/group_shape.hpp"

#include <algorithm>

#include "base/round_up.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

/// Larger groups are hardly faster, and kernels written for GPUs size their local arrays for this.
constexpr std::uint64_t ample_items = 256;

constexpr std::uint64_t groups_per_thread = 4;

/// A group's private memory should stay within a core's cache.
constexpr std::uint64_t ample_frame_bytes = std::uint64_t{512} << 10;

/// What starting a row costs, in work-items.
constexpr double row_overhead = 4;

std::uint64_t item_budget(const image::NativeKernel& kernel, const core::Extent& items,
                          unsigned threads) {
  const std::uint64_t share = std::max<std::uint64_t>(core::volume(items) / threads, 1);
  std::uint64_t budget = std::min(share / groups_per_thread, ample_items);
  if (kernel.frame_bytes_per_item != 0) {
    budget = std::min(budget, ample_frame_bytes / kernel.frame_bytes_per_item);
  }
  // Less than a vector would waste lanes, but more than a share would waste a core.
  return std::max(budget, std::min<std::uint64_t>(kernel.lanes, share));
}

/// The fraction of a row's time that goes to its work-items.
double efficiency(std::uint64_t row, std::uint32_t lanes) {
  const std::uint64_t padded = round_up(row, lanes);
  return static_cast<double>(row) / (static_cast<double>(padded) + row_overhead);
}

std::uint64_t best_row(std::uint64_t width, std::uint64_t budget, std::uint32_t lanes) {
  if (const std::uint64_t whole = budget / lanes * lanes; whole != 0 && width % whole == 0) {
    return whole;
  }
  std::uint64_t best = 1;
  for (std::uint64_t row = 2; row <= std::min(width, budget); ++row) {
    if (width % row == 0 && efficiency(row, lanes) > efficiency(best, lanes)) {
      best = row;
    }
  }
  return best;
}

std::uint64_t largest_divisor(std::uint64_t value, std::uint64_t most) {
  std::uint64_t divisor = std::clamp<std::uint64_t>(most, 1, value);
  while (value % divisor != 0) {
    --divisor;
  }
  return divisor;
}

}  // namespace

image::GroupShape default_group_shape(const image::NativeKernel& kernel, const core::Extent& items,
                                      unsigned threads) {
  const std::uint64_t budget = item_budget(kernel, items, threads);
  std::uint64_t x = best_row(items[0], budget, kernel.lanes);
  if (kernel.fuses_groups) {
    return {static_cast<std::uint32_t>(x), 1, 1};  // The rows that it makes are best left whole.
  }
  // A width such as 1021 has no small divisor. One large group then beats a vector for each item,
  // unless the kernel has memory that is sized by the group.
  if (efficiency(x, kernel.lanes) < 0.25 && budget >= kernel.lanes && kernel.local_bytes == 0) {
    const std::uint64_t most = ample_frame_bytes / (kernel.frame_bytes_per_item + 1);
    x = best_row(items[0], std::clamp<std::uint64_t>(most, budget, image::max_group_items),
                 kernel.lanes);
  }
  const std::uint64_t y = largest_divisor(items[1], budget / x);
  const std::uint64_t z = largest_divisor(items[2], budget / (x * y));
  return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
          static_cast<std::uint32_t>(z)};
}

}  // namespace weft::cpu
