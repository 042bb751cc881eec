#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "base/error.hpp"
#include "tools/weftcc/launch_brackets.hpp"
#include "tools/weftcc/parse.hpp"

// Each line is one argument, and an options file holds its own name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft::weftcc;
  std::istringstream lines(std::string(reinterpret_cast<const char*>(data), size));
  Words arguments;
  for (std::string line; std::getline(lines, line);) arguments.push_back(line);

  if (close_up_launch_brackets(lines.str()).size() != size) std::abort();
  if (split_words(join_words(arguments)) != arguments) std::abort();
  try {
    parse(arguments, [](const std::string& path) { return path; });
  } catch (const weft::Error& error) {
    using enum weft::Cause;
    if (error.cause() != invalid_value && error.cause() != unsupported) std::abort();
  }
  return 0;
}
