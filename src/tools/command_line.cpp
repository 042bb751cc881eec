#include "tools/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <map>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "base/version.hpp"

namespace weft::tools {
namespace {

/// Turns the Error of one of Weft's parsers into CLI11's.
template <class Parse>
auto parse_option(const std::string& option, Parse parse) try {
  return parse();
} catch (const Error& error) {
  throw CLI::ValidationError(option, error.what());
}

template <class T>
T parse_within(const char* option, T (*parse)(std::string_view), const std::string& text, T least,
               T most) {
  return parse_option(fmt::format("{} {}", option, text), [&] {
    const T value = parse(text);
    if (value < least || value > most) {
      fail(Cause::invalid_value, "expected from {} to {}", to_string(least), to_string(most));
    }
    return value;
  });
}

Checks choose_checks(const std::string& only, const std::string& skip) {
  Checks checks = parse_checks(only);
  const Checks skipped = parse_checks(skip);
  for (const auto field : {&Checks::memory, &Checks::uninitialised, &Checks::barriers,
                           &Checks::leaks, &Checks::races, &Checks::order}) {
    checks.*field &= !(skipped.*field);
  }
  if (!checks.any()) fail(Cause::invalid_value, "that leaves nothing to check");
  return checks;
}

/// CLI11's parser, bound to an Order, with the prose for which CLI11 has no place.
class CommandLine {
 public:
  CommandLine();

  Order parse(int argc, char** argv);
  [[nodiscard]] Usage usage() const { return usage_of(app_); }

 private:
  CLI::App& add(CLI::App& parent, const std::string& name, Subcommand subcommand, Usage prose);
  CLI::App& add_runner(const std::string& name, Subcommand subcommand, Usage prose);
  void add_run();
  void add_check();
  void add_trace();
  void add_build();
  void add_bench();
  void add_small_commands();

  [[nodiscard]] Usage usage_of(const CLI::App& command) const;
  [[nodiscard]] int count_own_words(int argc, char** argv) const;
  [[nodiscard]] std::string complaint() const;

  Order order_;
  CLI::App app_{"", "weft"};
  std::map<const CLI::App*, Usage> prose_;
  std::map<const CLI::App*, Subcommand> subcommands_;
  std::map<std::string, const CLI::App*> runners_;  ///< Those that end with a program.
};

CommandLine::CommandLine() {
  prose_[&app_] = {
      .command = "weft",
      .arguments = "SUBCOMMAND [ARGUMENT...]",
      .summary = "Run, check and trace OpenCL, CUDA and SYCL programs, on a CPU or an NVIDIA GPU",
      .notes = {"Each subcommand has its own --help. CUDA and SYCL programs are built by weftcc.",
                "The exit status is 0 for success, 1 for a failure, and 2 for a command line or a "
                "setting that cannot be parsed."},
      .examples = {"weft run clinfo", "weft check ./app", "weft build kernel.cl --report"}};
  // Subcommands inherit these.
  app_.set_help_flag("-h,--help", "Show the help");
  app_.formatter_fn([this](const CLI::App* command, const std::string&, CLI::AppFormatMode) {
    return help_text(usage_of(*command));
  });
  app_.set_version_flag("--version", fmt::format("weft {}", version()))
      ->description("Show the version");
  app_.require_subcommand(0, 1);
  add_run();
  add_check();
  add_trace();
  add_build();
  add_bench();
  add_small_commands();
}

CLI::App& CommandLine::add(CLI::App& parent, const std::string& name, Subcommand subcommand,
                           Usage prose) {
  CLI::App* command = parent.add_subcommand(name);
  prose.command = prose_.at(&parent).command + ' ' + name;
  if (prose.arguments.empty()) prose.arguments = "[OPTION...]";
  prose_[command] = std::move(prose);
  subcommands_[command] = subcommand;
  return *command;
}

CLI::App& CommandLine::add_runner(const std::string& name, Subcommand subcommand, Usage prose) {
  prose.arguments = "[OPTION...] PROGRAM [ARGUMENT...]";
  CLI::App& command = add(app_, name, subcommand, std::move(prose));
  command
      .add_option("--device", order_.device, "Show it only this device, such as cpu or nvidia:0")
      ->type_name("NAME");
  runners_[name] = &command;
  return command;
}

void CommandLine::add_run() {
  add_runner("run", Subcommand::run,
             {.summary = "Run a program with Weft as its only OpenCL platform",
              .notes = {"The exit status is the program's."},
              .examples = {"weft run clinfo", "weft run --device cpu ./app"}})
      .add_flag("--driver", order_.as_driver, "Give it Weft's libcuda.so.1, which runs on the CPU");
}

void CommandLine::add_check() {
  CLI::App& command = add_runner(
      "check", Subcommand::check,
      {.summary = "Find faults in a program's kernels and memory",
       .notes = {"Each fault is shown with its source line. The program needs no rebuild, and runs "
                 "on the CPU."},
       .examples = {"weft check ./app", "weft check --skip races,order --json faults.json ./app"}});
  const auto add_list = [&command](const char* name, const std::string& help) {
    return command.add_option(name, help)
        ->type_name("memory|uninitialised|barriers|leaks|races|order,...")
        ->multi_option_policy(CLI::MultiOptionPolicy::Join)
        ->delimiter(',');
  };
  CheckOrder& order = order_.check;
  const CLI::Option* only = add_list("--only", "The checks to make (default: all)");
  const CLI::Option* skip = add_list("--skip", "Checks to leave out");
  command.add_option("--json", order.json_file, "Also write JSON, or with - to standard output")
      ->type_name("FILE");
  command
      .add_option("--exit-status", order.fault_status,
                  "The status if a fault is found, or 0 to keep the program's own (default: 1)")
      ->check(CLI::Range(0, 255))
      ->type_name("NUMBER");
  command.add_flag("--driver", order.as_driver, "Give it Weft's libcuda.so.1");
  command.callback([&order, only, skip] {
    order.checks = parse_option("--only and --skip", [&] {
      return choose_checks(*only ? only->as<std::string>() : "all",
                           *skip ? skip->as<std::string>() : "off");
    });
  });
}

void CommandLine::add_trace() {
  CLI::App& command =
      add_runner("trace", Subcommand::trace,
                 {.summary = "Record a program's timeline, for Perfetto",
                  .notes = {"A table of where the time went goes to standard error."},
                  .examples = {"weft trace ./app", "weft trace -o run.json mpirun -n 2 ./app"}});
  command
      .add_option("-o,--output", order_.trace.output,
                  "Where to write, or - for standard output (default: weft-trace.json)")
      ->type_name("FILE");
  command
      .add_option("--from", order_.trace.from,
                  "Run nothing, and read what was recorded into a folder")
      ->type_name("DIR");
}

void CommandLine::add_build() {
  CLI::App& command =
      add(app_, "build", Subcommand::build,
          {.arguments = "FILE [OPTION...]",
           .summary = "Compile an OpenCL C file ahead of time",
           .notes = {"Any other option of clBuildProgram is passed on, such as -cl-std=CL3.0 or "
                     "-Werror."},
           .examples = {"weft build kernel.cl --report", "weft build kernel.cl -o kernel.bin",
                        "weft build kernel.cl --target sm_90 --emit ptx"}});
  BuildOrder& order = order_.build;
  command.add_option("FILE", order.input)->required();
  command.add_option("-o,--output", order.output, "Where to write, or - for standard output")
      ->type_name("FILE");
  command
      .add_option("--target", order.target,
                  "sse2, sse4, avx2, avx512, neon, sve256, sve512, or sm_70 to sm_90a "
                  "(default: this CPU's best)")
      ->type_name("ARCH");
  command
      .add_option("--emit", order.emit, "A program binary (the default), PTX, assembly or LLVM IR")
      ->check(CLI::IsMember({"image", "ptx", "asm", "ir"}))
      ->type_name("image|ptx|asm|ir");
  command.add_flag("--report", order.report, "Say how each kernel was vectorised");

  const auto pass_on = [&](const char* flag, const char* value_name, const char* help) {
    const auto keep = [&order, flag](const std::string& value) {
      order.options.insert(order.options.end(), {flag, value});
    };
    command.add_option_function<std::string>(flag, keep, help)
        ->trigger_on_parse()
        ->type_name(value_name);
  };
  pass_on("-D", "NAME[=VALUE]", "Define a macro");
  pass_on("-U", "NAME", "Undefine a macro");
  pass_on("-I", "DIR", "Look for headers in a folder");
  command.allow_extras()->callback([&command, &order] {
    std::ranges::remove_copy(command.remaining(), std::back_inserter(order.options), "--");
  });
}

void CommandLine::add_bench() {
  using namespace std::chrono_literals;
  CLI::App& bench =
      add(app_, "bench", Subcommand::refused,
          {.arguments = "comm [OPTION...]", .summary = "Measure how fast Weft is on this machine"});
  bench.require_subcommand(1);
  CLI::App& command = add(
      bench, "comm", Subcommand::bench_comm,
      {.summary = "Measure latency, bandwidth and message rate between two ranks",
       .notes = {"Run it under mpirun, or by itself to have it start two ranks on this machine."},
       .examples = {"weft bench comm --operations tagged,put --sizes 8,64KiB"}});
  BenchOrder& order = order_.bench;
  command
      .add_option("--operations", order.operations,
                  fmt::format("Of {} (default: all)", fmt::join(order.operations, ", ")))
      ->delimiter(',')
      ->check(CLI::IsMember(order.operations))
      ->type_name("NAME,...");
  const auto set_sizes = [&order](const std::vector<std::string>& sizes) {
    order.sizes.clear();
    for (const std::string& size : sizes) {
      order.sizes.push_back(parse_within("--sizes", parse_size, size, Size{}, gibibytes(1)).bytes);
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--sizes", set_sizes, "Such as 8,64KiB (default: six from 8 B to 1 MiB)")
      ->delimiter(',')
      ->type_name("SIZE,...");
  command.add_option("--wait", order.waits, "How the ranks wait (default: poll,sleep)")
      ->delimiter(',')
      ->check(CLI::IsMember({"poll", "sleep", "auto"}))
      ->envname("WEFT_COMM_WAIT")
      ->type_name("poll|sleep|auto,...");
  command.add_option("--transports", order.transports, "In place of WEFT_COMM_TRANSPORTS")
      ->check([](const std::string& list) {
        return parse_transports(list) ? "" : fmt::format("expected {}", transport_choices);
      })
      ->type_name("shm|ucx|mpi,...");
  command.add_option("--threads", order.threads, "Threads of each rank that send at once")
      ->check(CLI::Range(1, 64))
      ->type_name("COUNT");
  const auto set_time = [&order](const std::string& text) {
    order.seconds = parse_within<Duration>("--time", parse_duration, text, 1ms, 1min) / 1.0s;
  };
  command.add_option_function<std::string>("--time", set_time, "For each figure (default: 30ms)")
      ->type_name("TIME");
  command.add_flag("--echo", order.echoes, "In a ping-pong, send on the bytes that were received");
  command.add_flag("--json", order.as_json, "Write JSON");
}

void CommandLine::add_small_commands() {
  add(app_, "info", Subcommand::info,
      {.summary = "Show the devices, the transports and the settings"})
      .add_flag("--json", order_.as_json, "Write JSON");
  CLI::App& cache = add(app_, "cache", Subcommand::cache,
                        {.arguments = "[clear]", .summary = "Show or clear the kernel cache"});
  add(cache, "clear", Subcommand::clear_cache, {.summary = "Remove every entry"});
  add(app_, "demangle", Subcommand::demangle,
      {.arguments = "[NAME...]",
       .summary = "Make kernels' names readable, in the arguments or the input",
       .examples = {"weft demangle _Z3addPfi"}})
      .add_option("NAME", order_.mangled_names);
}

Usage CommandLine::usage_of(const CLI::App& command) const {
  Usage usage = prose_.at(&command);
  for (const CLI::Option* option : command.get_options()) {
    if (!option->nonpositional()) continue;
    OptionUsage row{.help = option->get_description()};
    for (const std::string& name : option->get_snames()) row.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) row.names.push_back("--" + name);
    const std::string value = option->get_type_name();  // After a colon come CLI11's checks.
    if (option->get_items_expected_max() > 0) row.value = ' ' + value.substr(0, value.find(':'));
    usage.options.push_back(std::move(row));
  }
  std::ranges::rotate(usage.options, usage.options.begin() + 1);  // Puts --help last.
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    usage.subcommands.push_back(usage_of(*subcommand));
  }
  return usage;
}

/// How many of the words are for `weft` itself. Those from a program's name on are not.
int CommandLine::count_own_words(int argc, char** argv) const {
  if (argc < 2 || !runners_.contains(argv[1])) return argc;
  const CLI::App& command = *runners_.at(argv[1]);
  int count = 2;
  while (count < argc && argv[count][0] == '-') {
    const std::string word = argv[count];
    const CLI::Option* option = command.get_option_no_throw(word);
    count += option != nullptr && option->get_items_expected_max() > 0 ? 2 : 1;
    if (word == "--") break;
  }
  return std::min(count, argc);
}

std::string CommandLine::complaint() const {
  const bool has_program = !order_.program.empty();
  if (order_.subcommand == Subcommand::run && !has_program) {
    return "name a program to run, as in: weft run clinfo";
  }
  if (order_.subcommand == Subcommand::check && !has_program) {
    return "name a program to check, as in: weft check ./app";
  }
  if (order_.subcommand == Subcommand::trace && order_.trace.from.empty() != has_program) {
    return "name either a program to trace, as in `weft trace ./app`, or a folder with --from";
  }
  return "";
}

Order CommandLine::parse(int argc, char** argv) {
  const int own_words = count_own_words(argc, argv);
  try {
    app_.parse(own_words, argv);
  } catch (const CLI::ParseError& error) {
    return {.subcommand = app_.exit(error) == 0 ? Subcommand::answered : Subcommand::refused};
  }
  const CLI::App* chosen = &app_;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  if (chosen == &app_) {
    std::fputs(app_.help().c_str(), stderr);
    return {};
  }
  order_.subcommand = subcommands_.at(chosen);
  if (own_words < argc) order_.program = {argv + own_words, argv + argc + 1};
  if (const std::string text = complaint(); !text.empty()) {
    tell_user(text);
    return {};
  }
  return order_;
}

}  // namespace

Order parse_command_line(int argc, char** argv) { return CommandLine().parse(argc, argv); }

Usage usage() { return CommandLine().usage(); }

}  // namespace weft::tools
