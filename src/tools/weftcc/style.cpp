#include "tools/weftcc/style.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "tools/weftcc/sycl/parse.hpp"

namespace weft::weftcc {
namespace {

// clang-format off
/// The short names of nvcc's options that Clang has too. weftcc's own have none.
constexpr std::string_view shared_options[] = {
    "", "o", "c", "E", "shared", "x", "std", "v", "save-temps", "O", "g", "pg", "m", "m64",
    "M", "MM", "MD", "MMD", "MF", "MT", "MP", "D", "U", "I", "isystem", "include", "l", "L", "Xlinker",
    "w", "Werror", "Wreorder", "Wno-deprecated-declarations",
    "ftemplate-depth", "ftemplate-backtrace-limit", "frandom-seed"};
// clang-format on

bool is_only_for_nvcc(const std::string& word) {
  if (word == "--version" || word == "--help") return false;
  if (const Option* option = option_in(word)) {
    return std::ranges::count(shared_options, option->short_name) == 0;
  }
  return !word.starts_with('-') && word.ends_with(".cu");
}

bool is_from_cmake(const std::string& word) {
  return word.find("CMakeFiles/") != std::string::npos || word.ends_with("CMakeCXXCompilerId.cpp");
}

/// A word that only looks like a file's name may be a value. If not, the parser will complain.
Words all_words(const Words& arguments, const FileReader& read_options_file) try {
  return sycl::expand_files(arguments, read_options_file);
} catch (const Error&) {
  return arguments;
}

bool suits_nvcc(const Words& words, const FileReader& read_options_file) try {
  parse(words, read_options_file);
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace

bool is_in_clangs_style(const Words& arguments, const Words& for_nvcc,
                        const FileReader& read_options_file) {
  const Words words = all_words(arguments, read_options_file);
  bool is_for_nvcc = false;
  std::string_view previous;
  for (const std::string& word : words) {
    const bool is_for_other_tool =
        previous.starts_with("-X") && previous.find('=') == std::string_view::npos;
    if (!is_for_other_tool) {
      if (word == "-fsycl" || word == "-fno-sycl") return true;
      is_for_nvcc |=
          is_only_for_nvcc(word) || word == "-x=cu" || (previous == "-x" && word == "cu");
    }
    previous = is_for_other_tool ? std::string_view() : word;
  }
  return !is_for_nvcc &&
         (std::ranges::any_of(words, is_from_cmake) || !suits_nvcc(for_nvcc, read_options_file));
}

}  // namespace weft::weftcc
