#pragma once

#include <string>

namespace weft::weftcc {

/// Turns `kernel << <grid, block >> > (...)`, as some editors format a launch and nvcc accepts it,
/// into what Clang accepts. All other text keeps its line and column.
std::string close_up_launch_brackets(std::string text);

}  // namespace weft::weftcc
