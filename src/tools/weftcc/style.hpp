#pragma once

#include "tools/weftcc/parse.hpp"

namespace weft::weftcc {

/// Whether a command line is Clang's rather than nvcc's.
///
/// -fsycl says so. Without it, a CUDA file or an option that only nvcc has says the opposite.
/// What is left builds plain C++. That stays with nvcc if nvcc takes it, unless it comes from
/// CMake, which must meet the same compiler in every command.
///
/// `for_nvcc` is `arguments` with the flags that nvcc takes from the environment.
bool is_in_clangs_style(const Words& arguments, const Words& for_nvcc,
                        const FileReader& read_options_file);

}  // namespace weft::weftcc
