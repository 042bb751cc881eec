#pragma once

#include <string>

#include "tools/weftcc/session.hpp"

namespace weft::weftcc {

/// Gives the host functions that launch kernels the kernels' own symbols, as nvcc does. A file that
/// g++ compiles can then declare a kernel and pass its address to the runtime.
void name_stubs_as_kernels(Session& session, const std::string& object);

}  // namespace weft::weftcc
