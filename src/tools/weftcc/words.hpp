#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// The ways in which a command line packs several words into one.
namespace weft::weftcc {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

inline Words operator+(Words words, const Words& more) {
  append(words, more);
  return words;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);

/// Some editors start a file with one.
std::string_view without_byte_order_mark(std::string_view text);

/// Splits at every `separator`. One at the very end starts no further word.
Words split_at(char separator, const std::string& text);

/// Splits at white space, with a shell's quotes and backslashes. Nothing is expanded.
Words split_words(std::string_view text);

/// Splits at commas, unless they are in quotes or brackets or follow a backslash.
Words split_list(std::string_view text);

/// Splits the value of -Xcompiler or -Xlinker, at commas and at white space.
Words split_flags(std::string_view text);

/// A line that a shell would split back into `words`.
std::string join_words(std::span<const std::string> words);

}  // namespace weft::weftcc
