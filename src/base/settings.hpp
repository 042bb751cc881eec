#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/config.hpp"
#include "base/setting_values.hpp"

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

struct SettingDescription {
  std::string_view name;
  std::string value;
  std::string default_value;
  std::string_view help;
};

std::vector<SettingDescription> describe_settings(const Config& config);

}  // namespace weft
