#include "tools/weftcc/sycl/parse.hpp"

#include <utility>

#include "base/error.hpp"
#include "tools/weftcc/sycl/options.hpp"
#include "tools/weftcc/sycl/targets.hpp"

namespace weft::weftcc::sycl {
namespace {

bool matches(const Option& option, std::string_view word) {
  if (!word.starts_with(option.name)) return false;
  const std::string_view rest = word.substr(option.name.size());
  if (option.form == Form::equals || option.form == Form::targeted) {
    return rest.empty() || rest.front() == '=';
  }
  return rest.empty() || option.form == Form::joined || option.form == Form::either;
}

/// As in Clang, the longest name wins.
const Option* find_option(std::string_view word) {
  const Option* best = nullptr;
  for (const Option& option : options()) {
    if (matches(option, word) && (best == nullptr || option.name.size() > best->name.size())) {
      best = &option;
    }
  }
  return best;
}

/// Takes the option and its value off the front of `words`.
Use take_use(const Option& option, std::span<const std::string>& words) {
  const std::string& word = words.front();
  const std::string rest = word.substr(option.name.size());
  const bool is_targeted = option.form == Form::targeted;
  if (is_targeted && !rest.empty()) check_target(rest.substr(1));
  Use use = {.words = {word}, .value = rest};
  if (option.form == Form::equals && !rest.empty()) use.value.erase(0, 1);
  if (is_targeted || (rest.empty() && option.form != Form::none && option.form != Form::joined)) {
    if (words.size() < 2) fail(Cause::invalid_value, "option '{}' needs a value", word);
    use = {.words = {word, words[1]}, .value = words[1]};
  }
  // CMake names a precompiled header so, and the two pairs must stay together.
  if (word == "-Xclang" && use.value.starts_with("-include") && words.size() >= 4 &&
      words[2] == word) {
    append(use.words, {words[2], words[3]});
  }
  words = words.subspan(use.words.size());
  return use;
}

/// Empty for a file that is for the linker to judge.
std::string language_of(std::string_view path) {
  constexpr std::pair<std::string_view, std::string_view> languages[] = {
      {" .cpp .cc .cxx .c++ .cp .C .CC .CPP .CXX ", "c++"},
      {" .hpp .hh .hxx .h .H ", "c++-header"},
      {" .ii ", "c++-cpp-output"},
      {" .c ", "c"},
      {" .i ", "cpp-output"},
      {" .s ", "assembler"},
      {" .S ", "assembler-with-cpp"},
      {" .cu ", "cuda"}};
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return {};
  const std::string ending = fmt::format(" {} ", path.substr(dot));
  for (const auto& [endings, language] : languages) {
    if (endings.find(ending) != std::string_view::npos) return std::string(language);
  }
  return {};
}

void add_input(Command& command, const std::string& path) {
  std::string language = command.language.empty() ? language_of(path) : command.language;
  if (language.empty() && path == "-") language = "c++";
  if (language == "cuda" || language == "cu") {
    fail(Cause::invalid_value,
         "'{}' is CUDA, which takes nvcc's options. Compile it with weftcc -c and without -fsycl, "
         "and name its object here",
         path);
  }
  const InputKind kind = language.empty()              ? InputKind::object
                         : language.starts_with("c++") ? InputKind::cxx
                                                       : InputKind::c;
  command.call.inputs.push_back({kind, path, std::move(language)});
}

/// Draws what kernels need from the flags that Clang also gets.
void note_effect(Invocation& call, const std::string& flag) {
  if (flag == "-ffast-math" || flag == "-Ofast" || flag == "-fno-fast-math") {
    call.has_fast_math = flag != "-fno-fast-math";
  } else if (flag.starts_with("-ffp-model=")) {
    call.has_fast_math = flag.ends_with("=fast") || flag.ends_with("=aggressive");
    call.contracts = !flag.ends_with("=strict");
  } else if (flag.starts_with("-ffp-contract=")) {
    call.contracts = !flag.ends_with("=off");
  } else if (flag == "-g" ||
             starts_with_any(flag, {"-g0", "-g1", "-g2", "-g3", "-ggdb", "-gdwarf", "-gline-"})) {
    call.keeps_lines = !flag.ends_with('0');
    call.describes_variables = call.keeps_lines && !flag.ends_with('1') && !flag.starts_with("-gl");
  }
}

void check(const Command& command) {
  const Invocation& call = command.call;
  if (!command.is_sycl || call.goal >= Goal::version) return;
  const std::string& standard = command.cxx_standard;
  const bool has_cxx = std::ranges::count(call.inputs, InputKind::cxx, &Input::kind) != 0;
  for (const char* old : {"++98", "++03", "++0x", "++11", "++1y", "++14"}) {
    if (has_cxx && standard.ends_with(old)) {
      fail(Cause::invalid_value,
           "SYCL needs C++17 or later, and not -std={}. Write -std=c++17, or leave it out",
           standard);
    }
  }
  if (command.shows_device_text && call.goal < Goal::listing) {
    fail(Cause::unsupported,
         "-fsycl-device-only works only with -E. Use --emit asm, ir or ptx for the kernels' code");
  }
  if (call.goal == Goal::program && (command.has("-static") || command.has("-static-pie"))) {
    fail(Cause::unsupported, "a SYCL program needs the shared libweft-sycl. Leave out -static");
  }
}

}  // namespace

Words expand_files(const Words& arguments, const FileReader& read_options_file) {
  Words words;
  Words pending(arguments.rbegin(), arguments.rend());
  int files_read = 0;
  while (!pending.empty()) {
    std::string word = std::move(pending.back());
    pending.pop_back();
    // The linker reads its own files.
    if (!word.starts_with('@') || (!words.empty() && words.back() == "-Xlinker")) {
      words.push_back(std::move(word));
      continue;
    }
    const Words more = words_in_file(word.substr(1), read_options_file, files_read);
    pending.insert(pending.end(), more.rbegin(), more.rend());
  }
  return words;
}

Command parse(const Words& arguments, const FileReader& read_options_file) {
  const Words all = expand_files(arguments, read_options_file);
  Command command;
  for (std::span<const std::string> words = all; !words.empty();) {
    const std::string& word = words.front();
    if (const Option* option = find_option(word)) {
      if (!option->refusal.empty()) {
        fail(Cause::unsupported, "'{}' is not supported. {}", word, option->refusal);
      }
      const Use use = take_use(*option, words);
      if (option->apply != nullptr) option->apply(command, use);
      continue;
    }
    if (word.size() > 1 && word.front() == '-') {
      command.flags.push_back({word});
    } else if (!word.empty()) {
      add_input(command, word);
    }
    words = words.subspan(1);
  }
  Words for_device;
  for (const Flag& flag : command.flags) for_device.push_back(flag.front());
  append(for_device, command.device_flags);
  for (const std::string& flag : for_device) note_effect(command.call, flag);
  command.call.is_for_debugger = command.call.describes_variables && !optimises(for_device);
  add_assembler_flags(command.call, join_words(command.assembler_flags));
  check(command);
  return command;
}

}  // namespace weft::weftcc::sycl
