#pragma once

#include <string>

#include "core/command.hpp"

namespace weft::core {

/// Without the prefix that makes a SYCL kernel's name a symbol. It may still be mangled.
std::string_view source_name_of(const image::Kernel& kernel);
std::string title_of(const Kernel& kernel);

/// For people: "kernel 'step'", or "a copy of 4 KiB".
std::string describe(const Command& command);

}  // namespace weft::core
