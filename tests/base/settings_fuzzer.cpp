#include <array>
#include <cstdlib>
#include <string>

#include "base/settings.hpp"

/// Any text, as a name or as any setting's value, draws at most one complaint.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::vector<std::string> variables{"WEFT_"};
  for (const weft::SettingDescription& setting : weft::describe_settings({})) {
    variables.push_back(std::string(setting.name) + '=');
  }
  for (std::string& variable : variables) {
    const std::array<const char*, 2> environment{variable.append(data, size).c_str(), nullptr};
    const weft::ParsedSettings parsed = weft::parse_settings(environment.data());
    if (parsed.bad_values.size() + parsed.misspelt_names.size() > 1) {
      std::abort();
    }
    weft::describe_settings(parsed.config);
  }
  return 0;
}
