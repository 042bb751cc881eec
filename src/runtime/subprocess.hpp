#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"

namespace weft::runtime {

struct ProcessResult {
  std::string output;
  std::string errors;
  bool timed_out = false;
  /// As waitpid gives it. Unknown if the application ignores SIGCHLD or reaped the process first.
  std::optional<int> status;
};

/// Only what a compiler needs to run. So no variable can change the code behind the cache's back,
/// and a sanitizer or profiler in LD_PRELOAD stays with the application.
std::vector<std::string> helper_environment();

/// Runs `command`, a program and its arguments, on `input` until it ends or its time is up. Fails
/// if it cannot start.
///
/// This happens inside someone else's application, so it installs no handler, raises no SIGPIPE,
/// and passes on none of the application's descriptors or signal settings.
ProcessResult run_process(std::span<const std::string> command,
                          std::span<const std::string> environment, std::string_view input,
                          Duration time_limit);

}  // namespace weft::runtime
