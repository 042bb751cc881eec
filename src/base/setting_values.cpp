#include "base/setting_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace weft {
namespace {

constexpr auto log_levels =
    std::to_array<std::string_view>({"off", "error", "warning", "info", "debug"});
constexpr auto wait_modes = std::to_array<std::string_view>({"auto", "poll", "sleep"});

constexpr auto switch_positions = std::to_array<std::string_view>({"off", "on"});
constexpr auto check_kinds = std::to_array<std::pair<std::string_view, bool Checks::*>>(
    {{"memory", &Checks::memory},
     {"uninitialised", &Checks::uninitialised},
     {"barriers", &Checks::barriers},
     {"leaks", &Checks::leaks},
     {"races", &Checks::races},
     {"order", &Checks::order}});

/// The parts between commas, without the spaces around them.
std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> names;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    std::string_view name = list.substr(start, end - start);
    name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
    names.push_back(name.substr(0, name.find_last_not_of(' ') + 1));
    start = end + 1;
  }
  return names;
}

template <class Enum>
Enum parse_choice(std::string_view text, std::span<const std::string_view> names) {
  const auto name = std::ranges::find(names, text);
  if (name == names.end()) {
    fail(Cause::invalid_value, "expected one of {}", fmt::join(names, ", "));
  }
  return static_cast<Enum>(name - names.begin());
}

}  // namespace

std::optional<Transports> parse_transports(std::string_view list) {
  if (list.empty() || list == "auto") {
    return Transports{.shm = true, .ucx = true, .mpi = true};
  }
  Transports named;
  for (const std::string_view name : split_list(list)) {
    if (name != "shm" && name != "ucx" && name != "mpi") {
      return std::nullopt;
    }
    (name == "shm" ? named.shm : name == "ucx" ? named.ucx : named.mpi) = true;
  }
  // Shared memory carries no messages, so it cannot serve alone.
  return named.ucx || named.mpi ? named : parse_transports("auto");
}

Checks parse_checks(std::string_view list) {
  Checks checks;
  for (const std::string_view wanted : split_list(list)) {
    bool is_known = wanted == "off";
    for (const auto& [name, field] : check_kinds) {
      if (wanted == name || wanted == "all") {
        is_known = checks.*field = true;
      }
    }
    if (!is_known) {
      fail(Cause::invalid_value, "expected off, all, or a list of {}",
           fmt::join(std::views::keys(check_kinds), ", "));
    }
  }
  return checks;
}

std::string to_string(const Checks& checks) {
  std::vector<std::string_view> names;
  for (const auto& [name, field] : check_kinds) {
    if (checks.*field) {
      names.push_back(name);
    }
  }
  return names.empty() ? "off" : fmt::to_string(fmt::join(names, ","));
}

namespace setting_value {

void parse(std::string_view text, std::string& value) { value = text; }
void parse(std::string_view text, Size& value) { value = parse_size(text); }
void parse(std::string_view text, Duration& value) { value = parse_duration(text); }

void parse(std::string_view text, std::uint32_t& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) {
    fail(Cause::invalid_value, "expected a whole number or auto");
  }
}

void parse(std::string_view text, LogLevel& value) {
  if (text == "0" || text == "1") {
    value = text == "1" ? LogLevel::info : LogLevel::off;
    return;
  }
  value = parse_choice<LogLevel>(text, log_levels);
}

void parse(std::string_view text, WaitMode& value) {
  value = parse_choice<WaitMode>(text, wait_modes);
}

void parse(std::string_view text, bool& value) {
  value = text == "1" || (text != "0" && parse_choice<bool>(text, switch_positions));
}

void parse(std::string_view text, std::optional<bool>& value) { parse(text, value.emplace()); }
void parse(std::string_view text, Checks& value) { value = parse_checks(text); }

std::string show(bool is_on) { return std::string(switch_positions.at(is_on ? 1 : 0)); }
std::string show(std::optional<bool> is_on) { return is_on ? show(*is_on) : "auto"; }
std::string show(const Checks& checks) { return to_string(checks); }
std::string show(const std::string& text) { return text.empty() ? "auto" : text; }
std::string show(Size size) { return to_string(size); }
std::string show(Duration time) { return to_string(time); }
std::string show(std::uint32_t count) { return count == 0 ? "auto" : std::to_string(count); }
std::string show(LogLevel level) {
  return std::string(log_levels.at(static_cast<std::size_t>(level)));
}
std::string show(WaitMode mode) {
  return std::string(wait_modes.at(static_cast<std::size_t>(mode)));
}

}  // namespace setting_value
}  // namespace weft
