#include "base/demangle.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace weft {

std::string demangle(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::string(symbol);
  // In relocatable code, Clang adds these and a hash to the names that are private to a file.
  const std::string mangled(
      symbol.substr(0, std::min(symbol.rfind("__intern__"), symbol.rfind("__static__"))));
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
  return std::string(name ? name.get() : symbol);
}

}  // namespace weft
