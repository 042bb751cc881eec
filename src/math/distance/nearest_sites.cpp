#include "math/distance/nearest_sites.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace weft::math {
namespace {

constexpr std::int16_t no_site = -1;

/// Threads take columns in multiples of this, so that they seldom share a cache line.
constexpr int strip_width = 128;

std::int16_t* row_of(const SiteSearch& search, int y) {
  return search.scratch + std::ptrdiff_t{y} * search.width;
}

/// Leaves in the scratch the y of the nearest site in each pixel's own column. It sweeps whole rows
/// down and then up, so its loops are vectorised.
void search_columns(const SiteSearch& search, std::int16_t left, int width) {
  const std::vector<std::int16_t> border(width, no_site);
  const std::int16_t* above = border.data();
  const auto height = static_cast<std::int16_t>(search.height);
  for (std::int16_t y = 0; y < height; ++y) {
    std::int16_t* const row = row_of(search, y) + left;
    search.mark_sites({left, y}, {row, border.size()});
    for (int x = 0; x < width; ++x) {
      const std::int16_t inherited = above[x];
      row[x] = row[x] != 0 ? y : inherited;
    }
    above = row;
  }
  for (int y = height - 2; y >= 0; --y) {
    std::int16_t* const row = row_of(search, y) + left;
    const std::int16_t* const below = row + search.width;
    for (int x = 0; x < width; ++x) {
      // If the site of the pixel below is not below, it is this pixel's already.
      const auto down = static_cast<std::int16_t>(below[x] - y);
      const auto up = static_cast<std::int16_t>(y - row[x]);
      row[x] = row[x] == no_site || down <= up ? below[x] : row[x];
    }
  }
}

/// A column's site as one row sees it. Its squared distance from x, less x squared, is a line.
struct Candidate {
  Pixel site;
  std::int32_t at_zero;

  [[nodiscard]] std::int64_t at(std::int64_t x) const { return at_zero - 2 * x * site.x; }
};

/// Whether `right` overtakes `middle` no later than `middle` overtakes `left`.
bool is_never_nearest(const Candidate& left, const Candidate& middle, const Candidate& right) {
  return std::int64_t{middle.at_zero - left.at_zero} * (right.site.x - middle.site.x) >=
         std::int64_t{right.at_zero - middle.at_zero} * (middle.site.x - left.site.x);
}

/// Builds the lower envelope of the candidates' lines, and walks along it. All is in integers.
void search_row(const std::int16_t* column_sites, int y, Candidate* envelope,
                std::span<Pixel> nearest) {
  const auto width = static_cast<std::int16_t>(nearest.size());
  Candidate* end = envelope;
  for (std::int16_t x = 0; x < width; ++x) {
    if (column_sites[x] == no_site) {
      continue;
    }
    const int rise = column_sites[x] - y;
    const Candidate next{{x, column_sites[x]}, x * x + rise * rise};
    while (end - envelope >= 2 && is_never_nearest(end[-2], end[-1], next)) {
      --end;
    }
    *end++ = next;
  }
  if (end == envelope) {
    std::ranges::fill(nearest, Pixel{no_site, no_site});
    return;
  }
  const Candidate* best = envelope;
  for (int x = 0; x < width; ++x) {
    while (best + 1 != end && best[1].at(x) < best->at(x)) {
      ++best;
    }
    nearest[x] = best->site;
  }
}

}  // namespace

Time time_of_site_search(int width, int height) { return Time(5.0 * width * height); }

void find_nearest_sites(const SiteSearch& search) {
  const Time column_time = time_of_bytes(8.0 * search.width * search.height);
  const int strips = (search.width + strip_width - 1) / strip_width;
  // The wider a thread's share, the better the hardware foresees its rows.
  const int shares = std::min<int>(strips, threads_for(column_time));
  const auto left_of = [&](std::int64_t share) {
    return static_cast<std::int16_t>(
        std::min<std::int64_t>(share * strips / shares * strip_width, search.width));
  };
  parallel_for(shares, column_time, [&](std::int64_t first, std::int64_t count) {
    search_columns(search, left_of(first), left_of(first + count) - left_of(first));
  });

  const Time row_time = time_of_site_search(search.width, search.height);
  parallel_for(search.height, row_time, [&](std::int64_t first, std::int64_t count) {
    std::vector<Candidate> envelope(search.width);
    std::vector<Pixel> nearest(search.width);
    for (auto y = static_cast<int>(first); y < first + count; ++y) {
      search_row(row_of(search, y), y, envelope.data(), nearest);
      search.take_row(y, nearest);
    }
  });
}

template <class Offset>
void write_offsets(int y, std::span<const Pixel> nearest, Offset* row) {
  const auto offset = [](int difference) {
    return static_cast<Offset>(std::is_signed_v<Offset> ? difference : std::abs(difference));
  };
  for (int x = 0; x < std::ssize(nearest); ++x) {
    row[2 * x] = offset(x - nearest[x].x);
    row[2 * x + 1] = offset(y - nearest[x].y);
  }
}

/// A float cannot hold every squared distance, so the root is taken in double precision.
template <class Distance>
void write_distances(int y, std::span<const Pixel> nearest, Distance* row) {
  for (int x = 0; x < std::ssize(nearest); ++x) {
    const auto across = static_cast<std::int16_t>(x - nearest[x].x);
    const auto down = static_cast<std::int16_t>(y - nearest[x].y);
    row[x] = static_cast<Distance>(std::sqrt(across * across + down * down));
  }
}

template void write_offsets(int, std::span<const Pixel>, std::int16_t*);
template void write_offsets(int, std::span<const Pixel>, std::uint16_t*);
template void write_distances(int, std::span<const Pixel>, std::uint16_t*);
template void write_distances(int, std::span<const Pixel>, float*);
template void write_distances(int, std::span<const Pixel>, double*);

}  // namespace weft::math
