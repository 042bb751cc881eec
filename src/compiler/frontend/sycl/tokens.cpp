#include "compiler/frontend/sycl/tokens.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace weft::frontend::sycl {
namespace {

bool is_digit(char each) { return each >= '0' && each <= '9'; }
bool is_space(char each) { return each == ' ' || (each >= '\t' && each <= '\r'); }

bool is_in_word(char each) {
  return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') || is_digit(each) ||
         each == '_' || each == '$' || static_cast<unsigned char>(each) >= 0x80;
}

/// The length of `text` up to and with the first `end` after `from`, or all of it.
std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t length_of_quoted(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text.front() && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

/// It may be a number, or the prefix of a raw string and so the whole string.
std::size_t length_of_word(std::string_view text) {
  const bool is_number = is_digit(text.front());
  const std::size_t length =
      std::ranges::find_if_not(
          text, [&](char each) { return is_in_word(each) || (is_number && each == '\''); }) -
      text.begin();
  constexpr std::array<std::string_view, 5> raw_prefixes = {"R", "LR", "uR", "UR", "u8R"};
  if (!text.substr(length).starts_with('"') ||
      std::ranges::count(raw_prefixes, text.substr(0, length)) == 0) {
    return length;
  }
  const std::size_t body = through(text, "(", length);
  const std::string_view delimiter = text.substr(length + 1, body - length - 2);
  return through(text, ')' + std::string(delimiter) + '"', body);
}

/// The length of what starts `text`, if that is no token. Otherwise 0.
std::size_t length_of_gap(std::string_view text) {
  if (is_space(text.front())) return 1;
  if (text.starts_with('#') || text.starts_with("//")) return through(text, "\n", 0);
  return text.starts_with("/*") ? through(text, "*/", 2) : 0;
}

std::size_t length_of_token(std::string_view text) {
  if (text.front() == '"' || text.front() == '\'') return length_of_quoted(text);
  return is_in_word(text.front()) ? length_of_word(text) : 1;
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    std::size_t length = length_of_gap(source);
    if (length == 0) {
      length = length_of_token(source);
      tokens.push_back(source.substr(0, length));
    }
    source.remove_prefix(length);
  }
  return tokens;
}

}  // namespace weft::frontend::sycl
