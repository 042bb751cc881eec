#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/usage/usage.hpp"
#include "tools/weftcc/invocation.hpp"

namespace weft::weftcc {

/// The compute capabilities that -arch accepts.
inline constexpr auto architectures = std::to_array<std::uint32_t>(
    {10, 11, 12, 13, 20, 21, 30, 32, 35, 37,  50,  52,  53,  60,  61, 62,
     70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121});

/// One of nvcc's options. Parsing and --help both walk the table of them.
struct Option {
  std::string_view name;        ///< Follows two dashes.
  std::string_view short_name;  ///< Follows one.
  /// For --help, and empty for a flag. `a|b` lists the legal values, and `...` ends a list.
  std::string_view value;
  /// Null if the option only matters to a GPU, or to how nvcc goes about its work.
  void (*apply)(Invocation&, const std::string& value) = nullptr;
  std::string_view help;
};

std::span<const Option> options();

/// These two serve DPC++'s options as well. `name` is like sm_80, and `flags` are for ptxas.
void add_architecture(Invocation& call, const std::string& name);
void add_assembler_flags(Invocation& call, const std::string& flags);

tools::Usage usage();

/// The variables that weftcc reads.
std::vector<tools::OptionUsage> environment();

}  // namespace weft::weftcc
