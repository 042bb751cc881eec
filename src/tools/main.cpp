#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/file.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "tools/command_line.hpp"

namespace weft::tools {
namespace {

constexpr int usage_error = 2;

/// A library has to carry on after a bad setting. A command can stop before any work is wasted.
bool apply_settings(const Order& order) {
  if (!order.device.empty()) setenv("WEFT_DEVICE", order.device.c_str(), /*replace=*/1);
  const std::vector<std::string> bad_values = parse_settings(environ).bad_values;
  std::ranges::for_each(bad_values, tell_user);
  return bad_values.empty();
}

int dispatch(const Order& order) {
  using enum Subcommand;
  if (order.subcommand != answered && order.subcommand != refused && order.subcommand != demangle) {
    if (!apply_settings(order)) return usage_error;
    refresh_icd_file();
  }
  switch (order.subcommand) {
    case answered:
      return EXIT_SUCCESS;
    case refused:
      break;
    case run:
      return tools::run(order.program, order.as_driver);
    case check:
      return run_checked(order.program, order.check);
    case trace:
      return order.program.empty() ? gather_trace(order.trace)
                                   : record_trace(order.trace, order.program);
    case info:
      return print_info(order.as_json);
    case build:
      return tools::build(order.build);
    case bench_comm:
      return tools::bench_comm(order.bench);
    case cache:
      return print_cache();
    case clear_cache:
      return tools::clear_cache();
    case demangle:
      return demangle_names(order.mangled_names);
  }
  return usage_error;
}

}  // namespace
}  // namespace weft::tools

int main(int argc, char** argv) try {
  const int status = weft::tools::dispatch(weft::tools::parse_command_line(argc, argv));
  if (std::fflush(stdout) != 0) {
    weft::fail_with_errno("write", "standard output");
  }
  return status;
} catch (const std::exception& error) {
  weft::tell_user(error.what());
  return EXIT_FAILURE;
}
