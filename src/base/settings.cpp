#include "base/settings.hpp"

#include <fmt/format.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"

namespace weft {
namespace {

/// The values that a setting allows, of all that its type can hold.
template <class T>
struct Rule {
  bool (*holds)(const T&) = [](const T&) { return true; };
  std::string_view in_words;
};

template <class T>
struct Setting {
  std::string_view name;
  T Config::* field;
  std::string_view help;
  Rule<T> rule{};
};

template <class T, class... Rest>
Setting(const char*, T Config::*, Rest...) -> Setting<T>;

constexpr Rule<std::uint32_t> device_count{[](const std::uint32_t& n) { return n >= 1 && n <= 64; },
                                           "from 1 to 64"};
constexpr Rule<std::uint32_t> thread_count{[](const std::uint32_t& n) { return n <= 4096; },
                                           "at most 4096"};
constexpr Rule<std::uint32_t> lane_count{
    [](const std::uint32_t& n) { return n == 0 || (std::has_single_bit(n) && n <= 64); },
    "1, 2, 4, 8, 16, 32 or 64"};
constexpr Rule<std::uint32_t> capability{[](const std::uint32_t& n) { return n >= 75 && n <= 129; },
                                         "from 75 to 129"};
constexpr Rule<Size> local_memory_size{
    [](const Size& size) { return size >= kibibytes(32) && size <= gibibytes(1); },
    "a size from 32KiB to 1GiB"};
constexpr Rule<Size> journal_size{
    [](const Size& size) { return size >= kibibytes(4) && size <= gibibytes(64); },
    "a size from 4KiB to 64GiB"};
constexpr Rule<Duration> some_time{[](const Duration& time) { return time.count() > 0; },
                                   "at least 1ms, or inf for no limit"};
constexpr Rule<std::string> transport_list{
    [](const std::string& list) { return parse_transports(list).has_value(); }, transport_choices};
constexpr Rule<std::uint32_t> comm_lane_count{[](const std::uint32_t& n) { return n <= 64; },
                                              "at most 64"};

constexpr std::tuple settings{
    Setting{"WEFT_LOG", &Config::log,
            "What to write to standard error: off, error (refused calls and failed builds), "
            "warning, info (builds and cache hits) or debug."},
    Setting{"WEFT_DEVICE", &Config::device,
            "The device that programs see, by the name that `weft info` gives it. `cpu` and "
            "`nvidia` select all of that kind. With auto they see all, a GPU first."},
    Setting{"WEFT_CPU_DEVICES", &Config::cpu_devices,
            "CPU devices to offer, up to 64, for testing code that uses several. They share the "
            "threads, and each has its own part of the memory.",
            device_count},
    Setting{"WEFT_CPU_THREADS", &Config::cpu_threads,
            "Threads that run kernels on the CPU. With auto there is one for each core that the "
            "process may use, shared among the ranks on those cores.",
            thread_count},
    Setting{"WEFT_CPU_LOCAL_MEMORY", &Config::cpu_local_memory,
            "Local memory that a work-group may use on the CPU. Kernels slow down once it outgrows "
            "the processor's cache.",
            local_memory_size},
    Setting{"WEFT_CPU_LANES", &Config::cpu_lanes,
            "Work-items that a thread runs at once: a power of two up to 64. With auto the "
            "compiler chooses for each kernel, and 1 turns the vectoriser off.",
            lane_count},
    Setting{"WEFT_CPU_CAPABILITY", &Config::cpu_capability,
            "The least compute capability that CUDA programs see on the CPU, such as 90 for 9.0.",
            capability},
    Setting{"WEFT_CACHE_DIR", &Config::cache_dir,
            "Folder of the kernel cache. With auto it is $XDG_CACHE_HOME/weft, or else "
            "~/.cache/weft."},
    Setting{"WEFT_CACHE_SIZE", &Config::cache_size,
            "Disk space that the kernel cache may take. 0 turns the cache off."},
    Setting{"WEFT_BUILD_TIME_LIMIT", &Config::build_time_limit,
            "Time after which a build of a program is stopped and fails.", some_time},
    Setting{"WEFT_COMPILER", &Config::compiler,
            "Path of weft-compiler. With auto it is the one installed beside the library."},
    Setting{"WEFT_SPIRV_TRANSLATOR", &Config::spirv_translator,
            "Path of Khronos's llvm-spirv, without which there are no SPIR-V programs. With auto "
            "it is the newest on the PATH."},
    Setting{
        "WEFT_NVIDIA_LIBRARIES", &Config::nvidia_libraries,
        "Folder of NVIDIA's math libraries, such as cuBLAS, which take the calls on a GPU. With "
        "auto they are wherever the system's loader finds them."},
    Setting{"WEFT_COMM_TRANSPORTS", &Config::comm_transports,
            "How ranks reach each other: a list of shm, ucx and mpi. With auto it is shm inside a "
            "node, with UCX if every rank can use it and plain MPI if not.",
            transport_list},
    Setting{"WEFT_COMM_DEADLINE", &Config::comm_deadline,
            "Time after which a peer that does not answer counts as lost.", some_time},
    Setting{"WEFT_COMM_WAIT", &Config::comm_wait,
            "How a thread waits for communication: poll or sleep. With auto it polls briefly and "
            "then sleeps."},
    Setting{"WEFT_COMM_LANES", &Config::comm_lanes,
            "Threads that can send through UCX at once, each on its own lane, up to 64. With auto "
            "Weft chooses.",
            comm_lane_count},
    Setting{"WEFT_CHECK", &Config::check,
            "The faults to look for: off, all, or a list of memory, uninitialised, barriers, "
            "leaks, races and order. `weft check` sets it."},
    Setting{"WEFT_CHECK_DIR", &Config::check_dir,
            "Folder where each process leaves the faults that it finds, for `weft check` to "
            "gather. With auto they go to standard error."},
    Setting{"WEFT_TRACE_DIR", &Config::trace_dir,
            "Folder where each process leaves its timeline, for `weft trace` to gather. With auto "
            "none is recorded."},
    Setting{"WEFT_TRACE_LIMIT", &Config::trace_limit,
            "Disk space that the timeline of one process may take. Later events are dropped.",
            journal_size},
    Setting{"WEFT_LTTNG", &Config::lttng,
            "Whether events are LTTng tracepoints: on or off. With auto they are if a session "
            "wants any when the program first calls Weft."},
    Setting{"WEFT_DEBUG", &Config::debug,
            "With on, the CPU's kernels are built for a debugger, as if every program had been "
            "given -g."},
    Setting{"WEFT_DUMP_ON_SIGNAL", &Config::dump_on_signal,
            "With on, SIGUSR2 makes a process print its live objects, and what its queues and its "
            "rank are waiting for."},
};

void for_each_setting(const auto& visit) {
  std::apply([&](const auto&... setting) { (visit(setting), ...); }, settings);
}

constexpr std::string_view prefix = "WEFT_";

template <class T>
void assign(const Setting<T>& setting, std::string_view text, ParsedSettings& result) {
  if (text.empty() || text == "auto") {
    return;
  }
  try {
    T value{};
    setting_value::parse(text, value);
    if (!setting.rule.holds(value)) {
      fail(Cause::invalid_value, "expected {}", setting.rule.in_words);
    }
    result.config.*setting.field = value;
  } catch (const Error& error) {
    result.bad_values.push_back(
        fmt::format("cannot use {}={}: {}", setting.name, text, error.what()));
  }
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

/// A name that resembles no setting draws no comment: scripts have their own, such as WEFT_ROOT.
void hint_if_misspelt(std::string_view name, ParsedSettings& result) {
  const std::string_view typed = name.substr(prefix.size());
  std::string_view nearest;
  std::size_t least = std::string_view::npos;
  for_each_setting([&](const auto& setting) {
    const std::string_view known = setting.name.substr(prefix.size());
    const std::size_t distance = edit_distance(typed, known);
    const bool similar = distance <= (known.size() + 3) / 4 || typed.starts_with(known) ||
                         (typed.size() >= 5 && known.find(typed) != std::string_view::npos);
    if (similar && distance < least) {
      least = distance;
      nearest = setting.name;
    }
  });
  if (!nearest.empty()) {
    result.misspelt_names.push_back(
        fmt::format("there is no setting {}. Did you mean {}?", name, nearest));
  }
}

ParsedSettings parse_process_settings() {
  // Whoever starts a set-user-ID program must not choose its compiler or its cache.
  if (getauxval(AT_SECURE) != 0 || environ == nullptr) {
    return {};
  }
  return parse_settings(environ);
}

Config read_process_settings() {
  const ParsedSettings parsed = parse_process_settings();
  for (const std::string& message : parsed.bad_values) {
    tell_user(message + ". Using the default.");
  }
  std::ranges::for_each(parsed.misspelt_names, tell_user);
  return parsed.config;
}

}  // namespace

ParsedSettings parse_settings(const char* const* environment) {
  ParsedSettings result;
  for (; *environment != nullptr; ++environment) {
    const std::string_view variable = *environment;
    const std::size_t equals = variable.find('=');
    if (!variable.starts_with(prefix) || equals == std::string_view::npos) {
      continue;
    }
    const std::string_view name = variable.substr(0, equals);
    bool known = false;
    for_each_setting([&](const auto& setting) {
      if (setting.name == name) {
        known = true;
        assign(setting, variable.substr(equals + 1), result);
      }
    });
    if (!known) {
      hint_if_misspelt(name, result);
    }
  }
  return result;
}

std::vector<SettingDescription> describe_settings(const Config& config) {
  const Config defaults;
  std::vector<SettingDescription> descriptions;
  for_each_setting([&](const auto& setting) {
    descriptions.push_back({setting.name, setting_value::show(config.*setting.field),
                            setting_value::show(defaults.*setting.field), setting.help});
  });
  return descriptions;
}

Config peek_at_settings() { return parse_process_settings().config; }

const Config& config() {
  // Never destroyed, since applications call Weft from their own static destructors.
  static const Config* const instance = new Config(read_process_settings());
  return *instance;
}

}  // namespace weft
