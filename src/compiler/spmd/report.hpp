#pragma once

#include <string>

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// The kernel's width, then its remarks in the order of their source lines.
std::string report_on(const Kernel& kernel);

}  // namespace weft::spmd
