#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "base/config.hpp"

namespace weft {

/// Writes "weft: MESSAGE" to standard error whatever WEFT_LOG says, in one piece.
void tell_user(std::string_view message) noexcept;

/// A refused call is an `error`, a fallback a `warning`, and a build or a cache hit `info`.
template <class... Args>
void log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  if (level <= config().log) {
    tell_user(fmt::format(format, std::forward<Args>(args)...));
  }
}

}  // namespace weft
