#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "base/version.hpp"
#include "tools/check/plan.hpp"
#include "tools/commands.hpp"
#include "tools/trace/trace_command.hpp"

namespace weft::tools {
namespace {

constexpr int usage_error = 2;

/// How many of the words are for `weft` itself. Those from a program's name on are not.
int count_own_words(int argc, char** argv) {
  constexpr auto take_a_program = std::to_array<std::string_view>({"run", "check", "trace"});
  constexpr auto take_a_value = std::to_array<std::string_view>(
      {"--device", "--exit-status", "--from", "--json", "--only", "--output", "-o", "--skip"});
  if (argc < 2 || std::ranges::count(take_a_program, argv[1]) == 0) {
    return argc;
  }
  int count = 2;
  while (count < argc && argv[count][0] == '-') {
    const std::string_view word = argv[count];
    count += 1 + std::ranges::count(take_a_value, word);
    if (word == "--") {
      break;
    }
  }
  return std::min(count, argc);
}

CLI::App* add_build_command(CLI::App& app, BuildOrder& order) {
  CLI::App* command = app.add_subcommand("build", "Compile an OpenCL C file ahead of time");
  command->add_option("FILE", order.input, "The source")->required()->type_name("");
  command->add_option("-o,--output", order.output, "Where to write, or - for standard output")
      ->type_name("FILE");
  command
      ->add_option("--target", order.target,
                   "sse2, sse4, avx2, avx512, neon, sve256, sve512, or sm_70 to sm_90a "
                   "(default: this CPU's best)")
      ->type_name("ARCH");
  command
      ->add_option("--emit", order.emit, "A program binary (the default), PTX, assembly or LLVM IR")
      ->check(CLI::IsMember({"image", "ptx", "asm", "ir"}))
      ->type_name("KIND");
  command->add_flag("--report", order.report, "Say how each kernel was vectorised");

  const auto pass_on = [&](const char* flag, const char* value_name, const char* help) {
    const auto add = [&order, flag](const std::string& value) {
      order.options.insert(order.options.end(), {flag, value});
    };
    command->add_option_function<std::string>(flag, add, help)
        ->trigger_on_parse()
        ->type_name(value_name);
  };
  pass_on("-D", "NAME[=VALUE]", "Define a macro");
  pass_on("-U", "NAME", "Undefine a macro");
  pass_on("-I", "DIR", "Look for headers in a folder");
  command->allow_extras()->footer(
      "Any other option of clBuildProgram is passed on, such as -cl-std=CL3.0 or -Werror.");
  return command;
}

CLI::App* add_check_command(CLI::App& app, CheckPlan& plan, std::string& device) {
  CLI::App* command = app.add_subcommand("check", "Find faults in a program's kernels and memory");
  const auto add_list = [command](const char* name, const std::string& help) {
    return command->add_option(name, help)
        ->type_name("LIST")
        ->multi_option_policy(CLI::MultiOptionPolicy::Join)
        ->delimiter(',');
  };
  const CLI::Option* only = add_list(
      "--only", "Of memory, uninitialised, barriers, leaks, races and order (default: all)");
  const CLI::Option* skip = add_list("--skip", "Checks to leave out");
  command->add_option("--json", plan.json_file, "Also write JSON, or with - to standard output")
      ->type_name("FILE");
  command
      ->add_option("--exit-status", plan.fault_status,
                   "If a fault is found. 0 keeps the program's own (default: 1)")
      ->check(CLI::Range(0, 255))
      ->type_name("NUMBER");
  command->add_option("--device", device, "Show it only this CPU device")->type_name("NAME");
  command->add_flag("--driver", plan.as_driver, "Give it Weft's libcuda.so.1");
  command->footer("The program and its arguments come last: weft check [OPTION...] PROGRAM...");
  return command->callback([&plan, only, skip] {
    try {
      plan.checks = choose_checks(*only ? only->as<std::string>() : "all",
                                  *skip ? skip->as<std::string>() : "off");
    } catch (const Error& error) {
      throw CLI::ValidationError("--only and --skip", error.what());
    }
  });
}

CLI::App* add_trace_command(CLI::App& app, TraceOrder& order, std::string& device) {
  CLI::App* command = app.add_subcommand("trace", "Record a program's timeline, for Perfetto");
  command
      ->add_option("-o,--output", order.output,
                   "Where to write, or - for standard output (default: weft-trace.json)")
      ->type_name("FILE");
  command->add_option("--device", device, "Show it only this device")->type_name("NAME");
  command->add_option("--from", order.from, "Run nothing, and read what was recorded into a folder")
      ->type_name("DIR");
  command->footer(
      "The program and its arguments come last: weft trace [-o FILE] [--device NAME] PROGRAM...");
  return command;
}

/// Turns the Error of one of Weft's parsers into CLI11's.
template <class T>
T parse_option(const char* option, T (*parse)(std::string_view), const std::string& text, T least,
               T most) try {
  const T value = parse(text);
  if (value < least || value > most) {
    fail(Cause::invalid_value, "expected from {} to {}", to_string(least), to_string(most));
  }
  return value;
} catch (const Error& error) {
  throw CLI::ValidationError(fmt::format("{} {}", option, text), error.what());
}

CLI::App* add_bench_command(CLI::App& app, BenchPlan& plan) {
  using namespace std::chrono_literals;
  CLI::App* command =
      app.add_subcommand("bench", "Measure how fast Weft is on this machine")
          ->require_subcommand(1)
          ->add_subcommand("comm", "Latency, bandwidth and message rate between two ranks");
  command->add_option("--operations", plan.operations, "What to measure (default: all)")
      ->delimiter(',')
      ->check(CLI::IsMember(plan.operations))
      ->type_name("LIST");
  const auto set_sizes = [&plan](const std::vector<std::string>& sizes) {
    plan.sizes.clear();
    for (const std::string& size : sizes) {
      plan.sizes.push_back(parse_option("--sizes", parse_size, size, Size{}, gibibytes(1)).bytes);
    }
  };
  command
      ->add_option_function<std::vector<std::string>>(
          "--sizes", set_sizes, "Such as 8,64KiB (default: six from 8 B to 1 MiB)")
      ->delimiter(',')
      ->type_name("LIST");
  command->add_option("--wait", plan.waits, "How the ranks wait (default: poll,sleep)")
      ->delimiter(',')
      ->check(CLI::IsMember({"poll", "sleep", "auto"}))
      ->envname("WEFT_COMM_WAIT")
      ->type_name("LIST");
  command->add_option("--transports", plan.transports, "In place of WEFT_COMM_TRANSPORTS")
      ->check([](const std::string& list) {
        return parse_transports(list) ? "" : fmt::format("expected {}", transport_choices);
      })
      ->type_name("LIST");
  command->add_option("--threads", plan.threads, "Threads of each rank that send at once")
      ->check(CLI::Range(1, 64))
      ->type_name("COUNT");
  const auto set_time = [&plan](const std::string& text) {
    plan.seconds = parse_option<Duration>("--time", parse_duration, text, 1ms, 1min) / 1.0s;
  };
  command->add_option_function<std::string>("--time", set_time, "For each figure (default: 30ms)")
      ->type_name("TIME");
  command->add_flag("--echo", plan.echoes, "In a ping-pong, send on the bytes that were received");
  command->add_flag("--json", plan.as_json, "Write JSON");
  command->footer("Run it under mpirun, or by itself to have it start two ranks on this machine.");
  return command;
}

/// A library has to carry on after a bad setting. A command can stop before any work is wasted.
bool settings_are_good() {
  const std::vector<std::string> bad_values = parse_settings(environ).bad_values;
  std::ranges::for_each(bad_values, tell_user);
  return bad_values.empty();
}

int dispatch(int argc, char** argv) {
  CLI::App app("Weft runs OpenCL and CUDA programs on a CPU's vector units.", "weft");
  app.set_version_flag("--version", fmt::format("weft {}", version()));
  app.require_subcommand(0, 1);

  std::string device;
  CLI::App* run_command =
      app.add_subcommand("run", "Run a program with Weft as its only OpenCL platform");
  run_command->add_option("--device", device, "Show it only this device")->type_name("NAME");
  bool as_driver = false;
  run_command->add_flag("--driver", as_driver,
                        "Give it Weft's libcuda.so.1, which runs on the CPU");
  run_command->footer(
      "The program and its arguments come last: weft run [--device NAME] [--driver] PROGRAM...");

  CheckPlan check_plan;
  const CLI::App* check_command = add_check_command(app, check_plan, device);

  TraceOrder trace_order;
  const CLI::App* trace_command = add_trace_command(app, trace_order, device);

  bool as_json = false;
  CLI::App* info_command =
      app.add_subcommand("info", "Show the devices, the transports and the settings");
  info_command->add_flag("--json", as_json, "Write JSON");

  BuildOrder order;
  const CLI::App* build_command = add_build_command(app, order);

  BenchPlan plan;
  const CLI::App* bench_command = add_bench_command(app, plan);

  CLI::App* cache_command = app.add_subcommand("cache", "Show or clear the kernel cache");
  const CLI::App* clear_command = cache_command->add_subcommand("clear", "Remove every entry");

  std::vector<std::string> names;
  CLI::App* demangle_command =
      app.add_subcommand("demangle", "Make kernels' names readable, in the arguments or the input");
  demangle_command->add_option("NAME", names, "Without any, filter standard input")->type_name("");

  const int own_words = count_own_words(argc, argv);
  try {
    app.parse(own_words, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : usage_error;
  }
  if (*demangle_command) {
    return demangle_names(names);
  }
  if (!device.empty()) {
    setenv("WEFT_DEVICE", device.c_str(), /*replace=*/1);
  }
  if (!settings_are_good()) {
    return usage_error;
  }
  refresh_icd_file();

  if (*run_command && own_words == argc) {
    tell_user("name a program to run, as in: weft run clinfo");
    return usage_error;
  }
  if (*run_command) {
    return run({argv + own_words, argv + argc + 1}, as_driver);
  }
  if (*check_command && own_words == argc) {
    tell_user("name a program to check, as in: weft check ./app");
    return usage_error;
  }
  if (*check_command) {
    return run_checked({argv + own_words, argv + argc + 1}, check_plan);
  }
  if (*trace_command && trace_order.from.empty() == (own_words == argc)) {
    tell_user("name either a program to trace, as in `weft trace ./app`, or a folder with --from");
    return usage_error;
  }
  if (*trace_command) {
    return own_words == argc ? gather_trace(trace_order)
                             : record_trace(trace_order, {argv + own_words, argv + argc + 1});
  }
  if (*info_command) {
    return print_info(as_json);
  }
  if (*build_command) {
    std::ranges::remove_copy(build_command->remaining(), std::back_inserter(order.options), "--");
    return build(order);
  }
  if (*bench_command) {
    return bench_comm(plan);
  }
  if (*cache_command) {
    return *clear_command ? clear_cache() : print_cache();
  }
  std::fputs(app.help().c_str(), stderr);
  return usage_error;
}

}  // namespace
}  // namespace weft::tools

int main(int argc, char** argv) try {
  const int status = weft::tools::dispatch(argc, argv);
  if (std::fflush(stdout) != 0) {
    weft::fail_with_errno("write", "standard output");
  }
  return status;
} catch (const std::exception& error) {
  weft::tell_user(error.what());
  return EXIT_FAILURE;
}
