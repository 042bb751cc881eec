#include "base/units.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>

#include "base/error.hpp"

namespace weft {
namespace {

struct Unit {
  const char* name;
  double scale;
};

// Where several names have one scale, the first is the one that Weft prints.
constexpr auto size_units = std::to_array<Unit>({
    {"TiB", 0x1p40},
    {"GiB", 0x1p30},
    {"MiB", 0x1p20},
    {"KiB", 0x1p10},
    {"B", 1},
    {"T", 0x1p40},
    {"G", 0x1p30},
    {"M", 0x1p20},
    {"K", 0x1p10},
    {"", 1},
    {"TB", 1e12},
    {"GB", 1e9},
    {"MB", 1e6},
    {"kB", 1e3},
});
constexpr auto time_units = std::to_array<Unit>(
    {{"h", 3600e3}, {"min", 60e3}, {"s", 1e3}, {"ms", 1}, {"m", 60e3}, {"", 1e3}});

std::optional<std::int64_t> parse_quantity(std::string_view text, std::span<const Unit> units) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string suffix(end, text.end());
  suffix.erase(0, suffix.find_first_not_of(' '));
  const auto unit = std::ranges::find_if(units, [&](const Unit& candidate) {
    return strcasecmp(candidate.name, suffix.c_str()) == 0;
  });
  if (error != std::errc{} || unit == units.end()) {
    return std::nullopt;
  }
  const double quantity = number * unit->scale;
  if (quantity >= 0 && quantity < 0x1p63) {
    return static_cast<std::int64_t>(quantity);
  }
  return std::nullopt;
}

std::string in_largest_unit(double quantity, std::span<const Unit> units) {
  const auto unit = std::ranges::find_if(
      units, [&](const Unit& candidate) { return candidate.scale <= std::max(quantity, 1.0); });
  return fmt::format("{:.4g} {}", quantity / unit->scale, unit->name);
}

}  // namespace

Size parse_size(std::string_view text) {
  if (text == "inf") {
    return unlimited_size;
  }
  if (const auto bytes = parse_quantity(text, size_units)) {
    return {static_cast<std::uint64_t>(*bytes)};
  }
  fail(Cause::invalid_value, "expected a size such as 4096, 64KiB, 1.5GB or inf");
}

Duration parse_duration(std::string_view text) {
  if (text == "inf") {
    return unlimited_time;
  }
  if (const auto milliseconds = parse_quantity(text, time_units)) {
    return Duration{*milliseconds};
  }
  fail(Cause::invalid_value, "expected a time such as 250ms, 90s, 5min, 1h or inf");
}

std::string to_string(Size size) {
  return size == unlimited_size ? "inf"
                                : in_largest_unit(static_cast<double>(size.bytes), size_units);
}

std::string to_string(Duration time) {
  return time == unlimited_time ? "inf"
                                : in_largest_unit(static_cast<double>(time.count()), time_units);
}

}  // namespace weft
