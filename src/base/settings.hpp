#pragma once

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

struct SettingDescription {
  std::string_view name;
  std::string value;
  std::string default_value;
  std::string_view help;
};

std::vector<SettingDescription> describe_settings(const Config& config);

}  // namespace weft
