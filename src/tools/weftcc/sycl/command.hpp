#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "tools/weftcc/invocation.hpp"

/// weftcc with the command line of Clang and DPC++.
namespace weft::weftcc::sycl {

/// One of Clang's options, with the words that are its value.
using Flag = Words;

/// What one such command line asks for.
struct Command {
  Invocation call;  ///< The part that nvcc's can say too.
  bool is_sycl = false;
  std::string stop;      ///< For Goal::object: -c, -S or -fsyntax-only.
  std::string language;  ///< What -x says of the inputs that follow.
  std::string c_standard;
  std::string cxx_standard;

  std::vector<Flag> flags;  ///< For both passes, and the link.
  Words host_flags;
  Words device_flags;
  Words rule_flags;  ///< Those that shape the rule for make, such as -MT.
  Words assembler_flags;
  Words warnings;

  bool shows_device_text = false;  ///< With -E.
  bool stands_in = false;          ///< The flags were written for another compiler.

  [[nodiscard]] bool has(std::string_view option) const {
    return std::ranges::any_of(flags, [&](const Flag& flag) { return flag.front() == option; });
  }
};

}  // namespace weft::weftcc::sycl
