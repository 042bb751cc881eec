#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tools/weftcc/session.hpp"

namespace weft::weftcc {

enum class IfNothingToLink : std::uint8_t { write_object, write_nothing };

/// Links the relocatable device code in the objects and static libraries among `inputs`, but for
/// any that an earlier device link among them has taken. Returns whether it wrote `object`, which
/// holds the linked image and registers it.
bool link_device_code(Session& session, std::span<const Input> inputs, const std::string& object,
                      IfNothingToLink if_nothing);

}  // namespace weft::weftcc
