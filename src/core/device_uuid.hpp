#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "core/device.hpp"

namespace weft::core {

using Uuid = std::array<std::byte, 16>;

/// The same for the same text.
Uuid uuid_from(std::string_view text);
/// A GPU's own. A CPU has none, so its comes from its model and its name.
Uuid uuid_of(Device& device);

}  // namespace weft::core
