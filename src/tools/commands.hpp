#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/comm/order.hpp"

/// What the subcommands of `weft` do. Each returns an exit status or fails with an Error.
namespace weft::tools {

/// Becomes the program that `command` names, so it returns only if that cannot be started.
/// `command` ends with a null pointer, as argv does.
/// With `as_driver`, the program finds Weft's libcuda.so.1 in place of NVIDIA's.
int run(std::span<char* const> command, bool as_driver);

int print_info(bool as_json);

/// Becomes the benchmark, so it returns only if that cannot be started.
int bench_comm(const BenchOrder& order);

int print_cache();
int clear_cache();

/// Writes the names, or else standard input, with each mangled symbol as the source has it.
int demangle_names(std::span<const std::string> names);

struct BuildOrder {
  std::string input;
  std::string output;  ///< "-" is standard output.
  std::string target;
  std::string emit = "image";
  bool report = false;
  std::vector<std::string> options;  ///< Words for the compiler.
};

int build(const BuildOrder& order);

/// Points weft.icd at this installation's library, if it has moved and the file is ours to write.
void refresh_icd_file();

}  // namespace weft::tools
