#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/config.hpp"

namespace weft {

struct ParsedSettings {
  Config config;
  std::vector<std::string> bad_values;      ///< One message each. These keep their defaults.
  std::vector<std::string> misspelt_names;  ///< One message each.
};

/// Reads a null-terminated list of NAME=VALUE, such as `environ`.
ParsedSettings parse_settings(const char* const* environment);

/// What config() would give if it were first called now. It leaves a program that has no runtime
/// yet free to change its environment, and reports nothing.
Config peek_at_settings();

/// The transports that a list such as WEFT_COMM_TRANSPORTS allows.
struct Transports {
  bool shm = false;
  bool ucx = false;
  bool mpi = false;

  bool operator==(const Transports&) const = default;
};

inline constexpr std::string_view transport_choices = "a list of shm, ucx and mpi, such as shm,ucx";

std::optional<Transports> parse_transports(std::string_view list);

/// Reads a list such as WEFT_CHECK, or fails with the choices.
Checks parse_checks(std::string_view list);
std::string to_string(const Checks& checks);

struct SettingDescription {
  std::string_view name;
  std::string value;
  std::string default_value;
  std::string_view help;
};

std::vector<SettingDescription> describe_settings(const Config& config);

}  // namespace weft
