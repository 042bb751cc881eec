#pragma once

#include <fcntl.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"

/// Reading the small files in which Linux describes the machine. Any of them may be absent.
namespace weft {

inline std::string read_if_present(const std::string& path) {
  // Absence is common, and a process's first exception takes longer than the rest of start-up.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  try {
    return file ? read_all(file.get(), path) : "";
  } catch (const Error&) {
    return "";
  }
}

inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

inline std::optional<std::uint64_t> leading_number(std::string_view text) {
  std::uint64_t value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  return result.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

}  // namespace weft
