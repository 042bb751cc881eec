#pragma once

#include "tools/weftcc/parse.hpp"
#include "tools/weftcc/sycl/command.hpp"

namespace weft::weftcc::sycl {

/// Puts the words of each @FILE in its place.
Words expand_files(const Words& arguments, const FileReader& read_options_file);

/// Reads a command line as Clang and DPC++ do. Fails with the name of the option at fault.
Command parse(const Words& arguments, const FileReader& read_options_file);

}  // namespace weft::weftcc::sycl
