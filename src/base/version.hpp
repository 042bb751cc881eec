#pragma once

#include <string_view>

namespace weft {

/// The release, as "MAJOR.MINOR.PATCH".
std::string_view version();

}  // namespace weft
