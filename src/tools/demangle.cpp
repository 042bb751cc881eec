#include "base/demangle.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <iostream>

#include "base/file.hpp"
#include "tools/commands.hpp"

namespace weft::tools {
namespace {

bool is_in_symbol(unsigned char character) { return std::isalnum(character) || character == '_'; }

void print_demangled(std::string_view line) {
  for (auto at = line.begin(); at != line.end();) {
    const auto start = std::find_if(at, line.end(), is_in_symbol);
    const auto end = std::find_if_not(start, line.end(), is_in_symbol);
    std::cout << std::string_view(at, start) << demangle({start, end});
    at = end;
  }
}

}  // namespace

int demangle_names(std::span<const std::string> names) {
  for (const std::string& name : names) {
    print_demangled(name);
    std::cout << '\n';
  }
  // Reading flushes what was written, so a live log comes through line by line.
  for (std::string line; names.empty() && std::getline(std::cin, line);) {
    print_demangled(line);
    if (!std::cin.eof()) std::cout << '\n';
  }
  if (!std::cout.flush()) fail_with_errno("write", "standard output");
  return EXIT_SUCCESS;
}

}  // namespace weft::tools
