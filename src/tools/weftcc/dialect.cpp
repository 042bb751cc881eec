#include "tools/weftcc/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <regex>
#include <sstream>

#include "tools/weftcc/quotations.hpp"

namespace weft::weftcc {
namespace {

constexpr auto none = std::string_view::npos;

bool is_in_name(char each) {
  return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
}

/// The comment, literal, word or other character at `at`.
std::string_view token_at(std::string_view text, std::size_t at) {
  if (const std::size_t length = length_of_quotation(text, at)) return text.substr(at, length);
  const std::string_view rest = text.substr(at);
  return rest.substr(0, std::max(std::ranges::find_if_not(rest, is_in_name) - rest.begin(), 1L));
}

bool is_blank(std::string_view token) {
  return token.find_first_not_of(" \t\r\n\\") == none || token.starts_with("//") ||
         token.starts_with("/*");
}

/// An operand is `%0` or `%[name]`, perhaps with a modifier. Any other name is a register's.
std::string escape_registers(std::string_view literal) {
  static const std::regex percent(R"(%%|%(?!(?:[A-Za-z]|cc)[0-9\[])(?=[A-Za-z_]))");
  return std::regex_replace(std::string(literal), percent, "%%");
}

/// Mends from the bracket after `asm`, at `at`, and moves `at` past its partner.
std::string mend_statement(std::string_view text, std::size_t& at) {
  const std::size_t start = at;
  std::string mended;
  std::string_view previous;
  bool has_operands = false;
  for (int depth = 0; at < text.size() && (at == start || depth > 0);) {
    const std::string_view token = token_at(text, at);
    at += token.size();
    depth += int{token == "("} - int{token == ")"};
    has_operands |= depth == 1 && token == ":";
    const bool is_string = depth == 1 && token.starts_with('"');
    if (is_string && has_operands && previous == ")") mended += ',';
    mended += is_string && !has_operands ? escape_registers(token) : std::string(token);
    if (!is_blank(token)) previous = token;
  }
  // With no colon, a % is only itself.
  return has_operands ? mended : std::string(text.substr(start, at - start));
}

struct Place {
  std::size_t line;
  std::size_t column;

  auto operator<=>(const Place&) const = default;
};

std::size_t offset_of(std::string_view text, Place place) {
  std::size_t start = 0;
  for (std::size_t line = 1; line < place.line; ++line) {
    start = text.find('\n', start);
    if (start++ == none) return none;
  }
  return start + place.column - 1;
}

/// Returns the variable's name, unless it has an initialiser or comes from a macro.
/// See detail/unconstructed.h.
std::optional<std::string> leave_unconstructed(std::string& text, Place place) {
  const std::size_t start = offset_of(text, place);
  if (start >= text.size() || !is_in_name(text[start])) return std::nullopt;
  std::string name(token_at(text, start));
  int depth = 0;
  bool is_own = true;  // Until a comma leads to another variable.
  for (std::size_t at = start + name.size(); at < text.size();) {
    const std::string_view token = token_at(text, at);
    at += token.size();
    if (is_blank(token)) continue;
    if (token == ";") {
      text.insert(at, fmt::format(" __WEFT_UNCONSTRUCTED({})", name));
      text.replace(start, name.size(), fmt::format("(*__weft_like_{})", name));
      return name;
    }
    is_own &= depth > 0 || token != ",";
    if (is_own && depth == 0 && token != "[") break;
    depth += int{token == "["} - int{token == "]"};
  }
  return std::nullopt;
}

/// Blanks the execution space before the deduction guide at `place`. A macro may stand for it.
void drop_execution_space(std::string& text, Place place) {
  const std::size_t guide = offset_of(text, place);
  if (guide == 0 || guide >= text.size()) return;
  const std::size_t end = text.find_last_not_of(" \t\r\n", guide - 1) + 1;
  std::size_t start = end;
  while (start > 0 && is_in_name(text[start - 1])) --start;
  text.replace(start, end - start, end - start, ' ');
}

/// Each file that `errors` name, with its messages from last to first.
auto messages_in(std::string_view errors) {
  static const std::regex colour("\x1b\\[[0-9;]{0,9}m");
  static const std::regex message(R"(:([0-9]{1,9}):([1-9][0-9]{0,8}): (?:error|note): )");
  std::map<std::string, std::map<Place, std::string, std::greater<>>> files;
  std::istringstream lines(std::regex_replace(std::string(errors), colour, ""));
  for (std::string line; std::getline(lines, line);) {
    std::smatch found;
    if (!std::regex_search(line, found, message)) continue;
    files[found.prefix()].try_emplace({std::stoul(found[1]), std::stoul(found[2])}, found.suffix());
  }
  return files;
}

/// nvcc's warning has this name and number, by which a pragma silences it.
bool expects_no_constructor(std::string_view text) {
  return text.find("static_var_with_dynamic_init") != none || text.find("20054") != none;
}

}  // namespace

std::string mend_assembly(std::string_view text) {
  std::string mended;
  bool follows_asm = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view token = token_at(text, at);
    if (follows_asm && token == "(") {
      mended += mend_statement(text, at);
    } else {
      mended += token;
      at += token.size();
    }
    if (is_blank(token) || token == "volatile" || token == "__volatile__") continue;
    follows_asm = token == "asm" || token == "__asm" || token == "__asm__";
  }
  return mended;
}

Mends mend_dialect(std::string_view errors,
                   const std::function<std::string*(const std::string&)>& find) {
  Mends mends;
  for (const auto& [file, messages] : messages_in(errors)) {
    std::string* const text = find(file);
    if (text == nullptr) continue;
    const std::string before = *text;
    std::string warnings;
    for (const auto& [place, message] : messages) {
      if (message.starts_with("in CUDA/HIP, deduction guides")) drop_execution_space(*text, place);
      if (!message.starts_with("initialization is not supported for __shared__")) continue;
      const auto name = leave_unconstructed(*text, place);
      if (!name || expects_no_constructor(*text)) continue;
      warnings.insert(0, fmt::format("{}:{}:{}: warning: '{}' is __shared__, so its constructor "
                                     "does not run. Give it a value before it is read\n",
                                     file, place.line, place.column, *name));
    }
    mends.warnings += warnings;
    *text = mend_assembly(*text);
    mends.are_any |= *text != before;
  }
  return mends;
}

}  // namespace weft::weftcc
