#pragma once

#include <string>
#include <string_view>

namespace weft {

/// The name of a kernel or a variable as its source has it. A plain name comes back unchanged.
std::string demangle(std::string_view symbol);

}  // namespace weft
