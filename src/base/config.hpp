#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/units.hpp"

namespace weft {

enum class LogLevel : std::uint8_t { off, error, warning, info, debug };

enum class WaitMode : std::uint8_t { poll_then_sleep, poll, sleep };

/// The kinds of fault that `weft check` looks for.
struct Checks {
  bool memory = false;  ///< Bounds, lifetimes, alignment, and who may touch what.
  bool uninitialised = false;
  bool barriers = false;  ///< Warp functions too.
  bool leaks = false;
  bool races = false;  ///< Inside a work-group.
  bool order = false;  ///< Between queues.

  [[nodiscard]] bool any() const { return *this != Checks{}; }
  bool operator==(const Checks&) const = default;
};

/// What users can set, with the defaults. settings.cpp names and explains each field.
/// A count of 0 and an empty text stand for `auto`.
struct Config {
  LogLevel log = LogLevel::off;
  std::string device;
  std::uint32_t cpu_devices = 1;
  std::uint32_t cpu_threads = 0;
  Size cpu_local_memory = kibibytes(256);
  std::uint32_t cpu_lanes = 0;
  std::uint32_t cpu_capability = 75;
  std::string cache_dir;
  Size cache_size = gibibytes(1);
  Duration build_time_limit = std::chrono::minutes(5);
  std::string compiler;
  std::string spirv_translator;
  std::string nvidia_libraries;
  std::string comm_transports;
  Duration comm_deadline = unlimited_time;
  WaitMode comm_wait = WaitMode::poll_then_sleep;
  std::uint32_t comm_lanes = 0;
  Checks check;
  std::string check_dir;
  std::string trace_dir;
  Size trace_limit = mebibytes(256);
  std::optional<bool> lttng;
  bool debug = false;
  bool dump_on_signal = false;
};

/// The process's settings, read from its environment at the first call. A bad one is reported on
/// standard error and keeps its default.
const Config& config();

}  // namespace weft
