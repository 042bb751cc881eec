#pragma once

#include <string>

#include "core/command.hpp"

namespace weft::core {

/// For people: "kernel 'step'", or "a copy of 4 KiB".
std::string describe(const Command& command);

}  // namespace weft::core
