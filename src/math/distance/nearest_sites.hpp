#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "math/parallel.hpp"

/// The exact Euclidean feature transform of an image, in linear time.
namespace weft::math {

/// Coordinates have 16 bits, so that squared distances have 31.
inline constexpr int longest_image_side = INT16_MAX;

struct Pixel {
  std::int16_t x;
  std::int16_t y;
};

struct SiteSearch {
  int width;
  int height;
  /// Of a number for each pixel.
  std::int16_t* scratch;
  /// Sets each mark to whether there is a site there, from `start` along its row.
  std::function<void(Pixel start, std::span<std::int16_t> marks)> mark_sites;
  /// Takes the nearest site of each pixel of a row. Every pixel has been marked by then.
  std::function<void(int y, std::span<const Pixel> nearest)> take_row;
};

Time time_of_site_search(int width, int height);

/// Of sites that are equally near, it finds that with the least x, and then the greatest y. If
/// there are none, it finds (-1, -1). The callbacks run on several threads at once.
void find_nearest_sites(const SiteSearch& search);

/// Each pixel's x and y less its site's, in 16 bits. Unsigned offsets are their magnitudes.
template <class Offset>
void write_offsets(int y, std::span<const Pixel> nearest, Offset* row);

/// Rounded to a float or a double, or truncated to 16 unsigned bits.
template <class Distance>
void write_distances(int y, std::span<const Pixel> nearest, Distance* row);

}  // namespace weft::math
