#pragma once

#include <functional>
#include <string>

#include "tools/weftcc/invocation.hpp"

namespace weft::weftcc {

using FileReader = std::function<std::string(const std::string& path)>;

/// Reads a command line as nvcc does. Fails with the name of the option at fault.
/// A file of no known kind becomes an object, which is for the linker to judge.
Invocation parse(const Words& arguments, const FileReader& read_options_file);

}  // namespace weft::weftcc
