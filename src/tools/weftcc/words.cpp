#include "tools/weftcc/words.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include "base/error.hpp"

namespace weft::weftcc {
namespace {

bool is_one_of(std::string_view set, char character) {
  return set.find(character) != std::string_view::npos;
}

/// Some of the host compiler's flags have commas of their own: -Wl,-z,now or -fsanitize=a,b.
bool continues_with(std::string_view flag, std::string_view next) {
  return flag.starts_with("-Wl,") || flag == "-Wl" ||
         (flag.starts_with("-f") && is_one_of(flag, '=') && !next.starts_with('-'));
}

}  // namespace

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

Words split_at(char separator, const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

Words split_words(std::string_view text) {
  Words words;
  bool in_word = false;
  char open_quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (open_quote == 0 &&
        (is_one_of(" \t\r\n", character) || (character == '\\' && is_one_of("\r\n", next)))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    // A backslash before a comma stays, for split_list.
    if (character == '\\' && open_quote != '\'' &&
        is_one_of(open_quote == 0 ? "\"'\\$ ()" : "\"\\$", next)) {
      words.back() += text[++at];
    } else if (open_quote == 0 ? is_one_of("\"'", character) : character == open_quote) {
      open_quote = open_quote == 0 ? character : '\0';
    } else {
      words.back() += character;
    }
  }
  if (open_quote != 0) fail(Cause::invalid_value, "a quote is not closed in '{}'", words.back());
  return words;
}

Words split_list(std::string_view text) {
  Words items(1);
  bool is_quoted = false;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (text.substr(at).starts_with("\\,")) {
      items.back() += text[++at];
    } else if (character == ',' && !is_quoted && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += character;
      if (character == '"') is_quoted = !is_quoted;
      if (!is_quoted) depth += int{is_one_of("([", character)} - int{is_one_of(")]", character)};
    }
  }
  std::erase(items, "");
  return items;
}

Words split_flags(std::string_view text) {
  Words flags;
  for (const std::string& item : split_list(text)) {
    Words words = split_words(item);
    if (!flags.empty() && !words.empty() && continues_with(flags.back(), words.front())) {
      flags.back() += ',' + words.front();
      words.erase(words.begin());
    }
    append(flags, words);
  }
  return flags;
}

std::string join_words(std::span<const std::string> words) {
  const auto is_plain = [](unsigned char character) {
    return std::isalnum(character) != 0 || is_one_of("-_=+,./:@%", static_cast<char>(character));
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
      line += word;
      continue;
    }
    line += '"';
    for (const char character : word) {
      if (is_one_of("\"\\$", character)) line += '\\';
      line += character;
    }
    line += '"';
  }
  return line;
}

}  // namespace weft::weftcc
