#pragma once

#include <algorithm>
#include <cmath>

#include "math/dense/views.hpp"
#include "math/parallel.hpp"

/// How work is cut up for threads. The cuts depend on the sizes and on the number of threads, never
/// on which are free, so that a result is the same in every run.
namespace weft::math::dense {

template <class T>
Time time_of_product(double m, double n, double k) {
  return time_of_flops(m * n * k * sizeof(T) * (Complex<T> ? 1 : 0.5)) +
         time_of_bytes((m * k + k * n + m * n) * sizeof(T) / 4);
}

template <class T>
Time time_of_pass(double elements) {
  return time_of_bytes(elements * sizeof(T) / 2);
}

struct Range {
  Index first;
  Index count;

  [[nodiscard]] Index end() const { return first + count; }
};

/// Cuts fall on multiples of this, which suits vectors, cache lines and bytes of a bit mask.
inline constexpr Index grain = 16;

/// One of `parts` even shares of `size`.
inline Range share_of(Index size, Index part, Index parts) {
  const Index grains = (size + grain - 1) / grain;
  const auto cut = [&](Index index) { return std::min(size, grains * index / parts * grain); };
  return {cut(part), cut(part + 1) - cut(part)};
}

/// The columns of one of `parts` even shares of a triangle.
inline Range share_of_triangle(Fill fill, Index size, Index part, Index parts) {
  const auto cut = [&](Index index) {
    const double area = static_cast<double>(index) / parts;
    return std::lround(size * (fill == Fill::upper ? std::sqrt(area) : 1 - std::sqrt(1 - area)));
  };
  return {cut(part), cut(part + 1) - cut(part)};
}

/// Gives each thread one Range of `size`.
template <class Run>
void share_range(Index size, Time time, const Run& run) {
  const Index parts = std::min<Index>(threads_for(time), (size + grain - 1) / grain);
  parallel_for_each(parts, time, [&](Index part) { run(share_of(size, part, parts)); });
}

/// Gives each thread the rows and columns of one block. The blocks are as square as can be, since
/// a product packs its inputs anew for each.
template <class Run>
void share_blocks(Index rows, Index columns, Time time, const Run& run) {
  const Index threads = threads_for(time);
  const auto outline = [&](Index down) { return rows / down + columns / (threads / down); };
  Index down = 1;
  for (Index other = 2; other <= threads; ++other) {
    if (threads % other == 0 && outline(other) < outline(down)) {
      down = other;
    }
  }
  parallel_for_each(threads, time, [&](Index part) {
    const Range height = share_of(rows, part % down, down);
    const Range width = share_of(columns, part / down, threads / down);
    if (height.count > 0 && width.count > 0) {
      run(height, width);
    }
  });
}

/// Runs the items of a batch side by side, unless a few large ones would leave threads idle. Those
/// take turns, and each is shared.
template <class Run>
void share_batch(Index count, Time each, const Run& run) {
  const Index threads = threads_for(each * count);
  if (count % threads == 0 || count >= 8 * threads || threads_for(each) < threads) {
    parallel_for_each(count, each * count, run);
    return;
  }
  for (Index item = 0; item < count; ++item) {
    run(item);
  }
}

}  // namespace weft::math::dense
