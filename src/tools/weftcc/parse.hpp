#pragma once

#include <functional>
#include <string>

#include "tools/weftcc/invocation.hpp"
#include "tools/weftcc/options.hpp"

namespace weft::weftcc {

using FileReader = std::function<std::string(const std::string& path)>;

/// The words of an options file. `files_read` counts them all, to stop those that name each other.
Words words_in_file(const std::string& path, const FileReader& read, int& files_read);

/// The option of nvcc's that `word` starts, or null.
const Option* option_in(std::string_view word);

/// Whether the last -O among `flags` asks for fast code.
bool optimises(const Words& flags);

/// Reads a command line as nvcc does. Fails with the name of the option at fault.
/// A file of no known kind becomes an object, which is for the linker to judge.
Invocation parse(const Words& arguments, const FileReader& read_options_file);

}  // namespace weft::weftcc
