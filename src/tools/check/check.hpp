#pragma once

#include <span>
#include <string>

#include "base/config.hpp"

namespace weft::tools {

struct CheckOrder {
  Checks checks;
  bool as_driver = false;
  std::string json_file;  ///< Empty for none, and "-" for standard output.
  int fault_status = 1;   ///< 0 leaves the exit status to the program.
};

/// `weft check`. `command` ends with a null pointer, as argv does.
int run_checked(std::span<char* const> command, const CheckOrder& order);

}  // namespace weft::tools
