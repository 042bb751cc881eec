#pragma once

#include <string_view>

#include "tools/weftcc/sycl/command.hpp"

namespace weft::weftcc::sycl {

/// Takes the inputs to the goal.
void build(Command command);

/// As the first argument, it makes weftcc the launcher of the compiler whose command follows.
inline constexpr std::string_view launcher_flag = "--launcher";

/// Stands in for that compiler if the command has -fsycl, and otherwise runs it. Returns the
/// status.
int launch(const Words& command_line);

}  // namespace weft::weftcc::sycl
