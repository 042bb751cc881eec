#include "tools/weftcc/parse.hpp"

#include <algorithm>
#include <cctype>

#include "base/error.hpp"

namespace weft::weftcc {
namespace {

constexpr int most_options_files = 256;

struct Match {
  const Option* option = nullptr;
  std::optional<std::string> value;
};

bool allows(const Option& option, const std::string& value) {
  const bool is_choice = option.value.find('|') != std::string_view::npos || option.value == "64";
  return !is_choice ||
         fmt::format("|{}|", option.value).find(fmt::format("|{}|", value)) != std::string::npos;
}

/// Whether `rest` is a value that touches the option's name, as in -Ifolder or -O3.
bool is_joined_value(const Option& option, std::string_view rest) {
  const std::string_view name = option.short_name;
  if (name == "m" || name == "t") return std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
  return name == "D" || name == "U" || name == "I" || name == "L" || name == "l" || name == "O" ||
         name == "isystem" || name == "MF" || name == "MT";
}

Match find_option(std::string_view word) {
  const bool is_long = word.starts_with("--");
  word.remove_prefix(is_long ? 2 : 1);
  Match joined;
  for (const Option& option : options()) {
    const std::string_view name = is_long ? option.name : option.short_name;
    if (name.empty() || !word.starts_with(name)) continue;
    const std::string_view rest = word.substr(name.size());
    if (rest.empty()) return {&option};
    if (option.value.empty()) continue;
    if (rest[0] == '=') return {&option, std::string(rest.substr(1))};
    if (!is_long && is_joined_value(option, rest)) joined = {&option, std::string(rest)};
  }
  return joined;
}

InputKind kind_of_file(std::string_view path) {
  const auto ends_with_any = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](auto ending) { return path.ends_with(ending); });
  };
  if (ends_with_any({".cu"})) return InputKind::cuda;
  if (ends_with_any({".cpp", ".cc", ".cxx", ".c++", ".C", ".ii"})) return InputKind::cxx;
  return ends_with_any({".c", ".i"}) ? InputKind::c : InputKind::object;
}

bool is_linker_input(std::string_view path) {
  return path.ends_with(".o") || path.ends_with(".obj") || path.ends_with(".a") ||
         path.ends_with(".so") || path.find(".so.") != std::string_view::npos;
}

class Parser {
 public:
  explicit Parser(const FileReader& read_options_file) : read_options_file_(read_options_file) {}

  Invocation parse(const Words& arguments) {
    push(arguments);
    while (!pending_.empty()) take(pop());
    if (!first_unknown_.empty() && !forwards_unknown_) {
      fail(Cause::invalid_value,
           "unknown option '{0}'. If it is for the host compiler, write -Xcompiler {0}. "
           "weftcc --help lists the options",
           first_unknown_);
    }
    for (Input& input : call_.inputs) {
      if (input.kind > InputKind::object || is_linker_input(input.text)) continue;
      input.kind = call_.language.value_or(input.kind);
    }
    // A request for speed or for a profile says that -g is not meant to slow the kernels.
    call_.is_for_debugger |=
        call_.describes_variables && !call_.keeps_lines && !optimises(call_.host_flags);
    call_.keeps_lines |= call_.describes_variables;
    return std::move(call_);
  }

 private:
  void push(const Words& words) { pending_.insert(pending_.end(), words.rbegin(), words.rend()); }

  std::string pop() {
    std::string word = std::move(pending_.back());
    pending_.pop_back();
    return word;
  }

  void take(const std::string& word) {
    if (word.empty()) return;  // As from a variable of make's that is unset, but in quotes.
    if (word[0] == '@') return include({word.substr(1)});
    if (word[0] != '-') return call_.inputs.push_back({kind_of_file(word), word});
    auto [option, value] = find_option(word);
    if (option == nullptr) return forward(word);
    if (option->value.empty()) return apply(*option, "");
    if (!value && option->name == "Werror" && !is_kind_of_warning_next()) value = "all-warnings";
    if (!value && !pending_.empty()) value = pop();
    if (!value || (value->empty() && option->value != "FLAGS")) {
      fail(Cause::invalid_value, "option '{}' needs a value: {}", word, option->value);
    }
    if (!allows(*option, *value)) {
      fail(Cause::invalid_value, "'{}' is not a value of --{}, which takes {}", *value,
           option->name, option->value);
    }
    if (option->name == "options-file") return include(split_list(*value));
    for (const std::string& item :
         option->value.ends_with("...") ? split_list(*value) : Words{*value}) {
      apply(*option, item);
    }
  }

  /// Build files often pass a bare -Werror, which is meant for the host compiler.
  [[nodiscard]] bool is_kind_of_warning_next() const {
    return !pending_.empty() && !pending_.back().starts_with('-') &&
           pending_.back().find_first_of("./") == std::string::npos;
  }

  void apply(const Option& option, const std::string& value) {
    if (option.name.starts_with("forward-unknown")) forwards_unknown_ = true;
    if (option.apply != nullptr) option.apply(call_, value);
  }

  void forward(const std::string& flag) {
    if (first_unknown_.empty()) first_unknown_ = flag;
    if (flag.starts_with("-Wl,")) {
      call_.inputs.push_back({InputKind::linker_flag, flag});
    } else {
      call_.host_flags.push_back(flag);
    }
  }

  void include(const Words& paths) {
    Words words;
    for (const std::string& path : paths) {
      append(words, words_in_file(path, read_options_file_, options_files_));
    }
    push(words);
  }

  const FileReader& read_options_file_;
  Invocation call_;
  Words pending_;  ///< The next word is the last.
  std::string first_unknown_;
  bool forwards_unknown_ = false;
  int options_files_ = 0;
};

}  // namespace

Words words_in_file(const std::string& path, const FileReader& read, int& files_read) {
  if (++files_read > most_options_files) {
    fail(Cause::invalid_value, "'{}' is options file number {}. Does it name itself?", path,
         files_read);
  }
  return split_words(without_byte_order_mark(read(path)));
}

const Option* option_in(std::string_view word) {
  return word.starts_with('-') ? find_option(word).option : nullptr;
}

bool optimises(const Words& flags) {
  const auto last = std::find_if(flags.rbegin(), flags.rend(),
                                 [](const std::string& flag) { return flag.starts_with("-O"); });
  return last != flags.rend() && *last != "-O0" && *last != "-Og";
}

Invocation parse(const Words& arguments, const FileReader& read_options_file) {
  return Parser(read_options_file).parse(arguments);
}

}  // namespace weft::weftcc
