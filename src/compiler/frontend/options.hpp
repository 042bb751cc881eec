#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::frontend {

/// The options of clBuildProgram, clCompileProgram and clLinkProgram.
struct Options {
  std::string standard = "CL1.2";
  std::vector<std::string> clang_arguments;
  std::vector<std::string> gpu_options;  ///< See image/gpu_options.hpp.
  bool keeps_lines = false;
  bool describes_variables = false;
  bool is_for_debugger = false;
  bool flush_denormals = false;
  bool strict_aliasing = false;
  bool has_uniform_groups = false;
  bool create_library = false;
  std::string warnings;  ///< For the build log.
};

/// Splits `text` at white space. Quotes keep words together, and a backslash protects a quote, a
/// space or a backslash.
std::vector<std::string> split_words(std::string_view text);

/// Fails with Cause::invalid_value and the name of the option at fault.
Options parse_options(std::string_view text);

}  // namespace weft::frontend
