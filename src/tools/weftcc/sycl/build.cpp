#include "tools/weftcc/sycl/build.hpp"

#include <unistd.h>

#include <cstdio>
#include <map>

#include "base/error.hpp"
#include "base/version.hpp"
#include "tools/weftcc/device_link.hpp"
#include "tools/weftcc/flags.hpp"
#include "tools/weftcc/process.hpp"
#include "tools/weftcc/sycl/compile.hpp"
#include "tools/weftcc/sycl/options.hpp"
#include "tools/weftcc/sycl/parse.hpp"

namespace weft::weftcc::sycl {
namespace {

namespace fs = std::filesystem;

bool is_header(const Input& input) { return input.language.ends_with("-header"); }

Words flat(const std::vector<Flag>& flags) {
  Words words;
  for (const Flag& flag : flags) append(words, flag);
  return words;
}

void check_inputs(const Session& session, const Command& command) {
  const Invocation& call = command.call;
  for (const Input& input : call.inputs) {
    if (input.kind > InputKind::object || input.text == "-" || call.is_dry_run) continue;
    session.check_input(input, call.output);
  }
  const auto sources = std::ranges::count_if(call.inputs, &Input::is_source);
  if (call.inputs.empty() || (sources == 0 && call.goal != Goal::program)) {
    fail(Cause::invalid_value,
         "there is nothing to build. Name a .cpp or .c file, or give the language with -x");
  }
  if (sources > 1 && !call.output.empty() && command.stop != "-fsyntax-only" &&
      (call.goal == Goal::object || call.goal == Goal::preprocessed)) {
    fail(Cause::invalid_value, "-o names one file, but there are {} sources", sources);
  }
}

void drop_flags_of_gcc(const Session& session, Command& command) {
  const Words known = host_flags_for_clang(session, flat(command.flags), "SYCL");
  std::erase_if(command.flags,
                [&](const Flag& flag) { return std::ranges::count(known, flag.front()) == 0; });
  command.flags.push_back({"-Wno-unknown-warning-option"});
  command.flags.push_back({"-Wno-ignored-optimization-argument"});
}

/// Empty if there is none, or if Clang is to choose.
std::string output_for(Session& session, const Command& command, const Input& source) {
  const Invocation& call = command.call;
  if (call.goal == Goal::dependencies) return "/dev/null";
  if (call.goal == Goal::preprocessed) return call.output.empty() ? "-" : call.output;
  if (command.stop == "-fsyntax-only") return {};
  if (call.goal == Goal::program) return session.temporary(source.renamed(".o"));
  if (!call.output.empty() || is_header(source)) return call.output;
  return source.renamed(command.stop == "-S" ? ".s" : ".o");
}

/// What the rule for make says is made.
std::string target_for(const Invocation& call, const Input& source) {
  if (call.goal <= Goal::object && !call.output.empty()) return call.output;
  return call.goal == Goal::program ? "a.out" : source.renamed(".o");
}

std::string rule_file_for(const Invocation& call, const Input& source) {
  if (!call.rule.file.empty()) return call.rule.file;
  if (call.goal == Goal::dependencies) return call.output.empty() ? "-" : call.output;
  if (call.output.empty() || call.output == "-") return source.renamed(".d");
  return fs::path(call.output).replace_extension(".d");
}

/// Both passes read a source, so standard input is kept in a file.
Input keep_standard_input(Session& session, Command& command, Input source) {
  source.text = session.temporary("stdin.cpp");
  replace_file(source.text, read_all(STDIN_FILENO, "standard input"));
  command.flags.push_back({"-iquote", "."});
  return source;
}

/// The inputs, with what was made of each source in its place.
std::vector<Input> compile_all(Session& session, Command command) {
  const Invocation& call = command.call;
  std::vector<Input> inputs = call.inputs;
  std::map<std::string, std::string> rules;  // Several sources may share one file.
  for (Input& input : inputs) {
    if (!input.is_source()) continue;
    const bool is_read_twice = input.text == "-" && command.is_sycl && input.language == "c++";
    const Input source = is_read_twice ? keep_standard_input(session, command, input) : input;
    const std::string output = output_for(session, command, input);
    const std::string rule = compile(session, command, source, output, target_for(call, input));
    if (!rule.empty()) rules[rule_file_for(call, input)] += rule;
    input = {InputKind::object, output};
  }
  for (const auto& [file, text] : rules) write_file(file, text);
  return inputs;
}

void write_listing(Session& session, const Command& command) {
  const Invocation& call = command.call;
  std::string text;
  for (const Input& input : call.inputs) text += list_kernels(session, command, input);
  session.write(call.output.empty() ? "-" : call.output, text);
}

/// What programs may use of Weft without naming it, and the means to find that when they run.
Words runtime_flags(const Toolkit& toolkit) {
  return toolkit.link_if_needed({"sycl", "cuda"}) +
         Words{"-Xlinker", "-rpath", "-Xlinker", toolkit.runtimes()};
}

void link(Session& session, const Command& command, std::span<const Input> inputs) {
  const Invocation& call = command.call;
  Words words =
      Words{session.toolkit.clang, "-Qunused-arguments"} + flat(command.flags) + command.host_flags;
  if (call.is_verbose) words.emplace_back("-v");
  if (!call.output.empty()) append(words, {"-o", call.output});
  for (const std::string& folder : call.library_folders) words.push_back("-L" + folder);
  append(words, session.toolkit.library_flags());

  const bool is_partial = command.has("-r");
  const std::string cuda_kernels = session.temporary("device-link.o");
  if (!is_partial &&
      link_device_code(session, inputs, cuda_kernels, IfNothingToLink::write_nothing)) {
    words.push_back(cuda_kernels);
  }
  for (const Input& input : inputs) words.push_back(input.for_linker());
  if (!is_partial && !command.has("-static") && !command.has("-static-pie")) {
    // Clang would ask for a libomp.so, which only the package for developers has.
    if (std::erase(words, "-fopenmp") != 0) words.emplace_back("-l:libomp.so.5");
    append(words, runtime_flags(session.toolkit));
  }
  session.run(words);
}

/// Clang answers these, since build systems must know weftcc for what it runs.
void answer_question(const Session& session, const Command& command) {
  Words words = Words{session.toolkit.clang, "-Qunused-arguments"} + flat(command.flags);
  if (command.call.is_verbose) words.emplace_back("-v");
  session.run(words);
  if (command.has("--version"))
    write_file("-", fmt::format("weftcc {}, for SYCL 2020\n", version()));
}

}  // namespace

void build(Command command) {
  Invocation& call = command.call;
  if (call.goal == Goal::help) return write_file("-", help_text(usage()));
  for (const std::string& text : command.warnings)
    fmt::print(stderr, "weftcc: warning: {}\n", text);
  if (call.goal == Goal::program && std::ranges::any_of(call.inputs, is_header)) {
    call.goal = Goal::object;
  }
  hide_other_toolkits(call);
  std::erase_if(command.flags, [](const Flag& flag) { return names_other_toolkit(flag.front()); });
  Session session(call);
  if (call.goal == Goal::version || (call.is_verbose && call.inputs.empty())) {
    return answer_question(session, command);
  }
  check_inputs(session, command);
  if (command.stands_in) drop_flags_of_gcc(session, command);
  if (call.goal == Goal::listing) return write_listing(session, command);
  const std::vector<Input> inputs = compile_all(session, command);
  if (call.goal == Goal::program) link(session, command, inputs);
}

int launch(const Words& command_line) {
  if (command_line.empty()) {
    fail(Cause::invalid_value, "{} needs a compiler's command line", launcher_flag);
  }
  // Another launcher, such as ccache, may come before the compiler.
  const auto first_flag = std::ranges::find_if(
      command_line, [](const std::string& word) { return starts_with_any(word, {"-", "@"}); });
  const Words arguments = expand_files({first_flag, command_line.end()}, read_file);
  if (std::ranges::count(arguments, "-fsycl") == 0) return Process(command_line).wait();
  Command command = parse(arguments, read_file);
  command.stands_in = true;
  // Later rules give some templates other symbols than GCC does.
  if (std::none_of(command_line.begin(), first_flag, [](const fs::path& word) {
        return starts_with_any(word.filename().string(), {"clang", "weftcc"});
      })) {
    command.flags.push_back({"-fclang-abi-compat=17"});
  }
  build(std::move(command));
  return 0;
}

}  // namespace weft::weftcc::sycl
