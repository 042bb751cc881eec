#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

/// Sizes and times as people write them. Parsers fail with Cause::invalid_value.
namespace weft {

struct Size {
  std::uint64_t bytes = 0;

  auto operator<=>(const Size&) const = default;
};

constexpr Size kibibytes(std::uint64_t count) { return {count << 10}; }
constexpr Size mebibytes(std::uint64_t count) { return {count << 20}; }
constexpr Size gibibytes(std::uint64_t count) { return {count << 30}; }

using Duration = std::chrono::milliseconds;

inline constexpr Size unlimited_size{std::numeric_limits<std::uint64_t>::max()};
inline constexpr Duration unlimited_time = Duration::max();

/// Reads "4096", "64KiB", "1.5 GB" or "inf". K, M, G and T alone are powers of 1024.
Size parse_size(std::string_view text);
/// Reads "250ms", "90s", "5min", "1h" or "inf". A bare number is in seconds.
Duration parse_duration(std::string_view text);

/// In the largest unit that it fills, to four digits: "256 KiB", "1.5 GiB".
std::string to_string(Size size);
std::string to_string(Duration time);

}  // namespace weft
