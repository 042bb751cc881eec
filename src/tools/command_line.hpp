#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tools/check/check.hpp"
#include "tools/commands.hpp"
#include "tools/trace/trace_command.hpp"
#include "tools/usage/usage.hpp"

/// The command line of `weft`.
namespace weft::tools {

enum class Subcommand : std::uint8_t {
  answered,  ///< The help or the version has been shown.
  refused,   ///< What is wrong with the line has been said.
  run,
  check,
  trace,
  info,
  build,
  bench_comm,
  cache,
  clear_cache,
  demangle,
};

/// Each subcommand reads its own parts.
struct Order {
  Subcommand subcommand = Subcommand::refused;
  std::span<char* const> program;  ///< Empty, or else it ends with a null pointer, as argv does.
  std::string device;
  bool as_driver = false;
  bool as_json = false;
  CheckOrder check;
  TraceOrder trace;
  BuildOrder build;
  BenchOrder bench;
  std::vector<std::string> mangled_names;
};

Order parse_command_line(int argc, char** argv);

Usage usage();

}  // namespace weft::tools
