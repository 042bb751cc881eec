#pragma once

#include <optional>

#include "tools/comm/json.hpp"

namespace weft::tools {

/// `ranks`, `transports` and `routes`, for `weft info`. Under a launcher it is collective, and
/// only rank 0 gets them.
std::optional<Json> describe_ranks();

}  // namespace weft::tools
