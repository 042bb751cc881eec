#pragma once

#include <cstddef>

#include "core/address_table.hpp"
#include "core/allocation.hpp"
#include "core/device.hpp"

namespace weft::core {

/// Storage for a block of device, pinned or managed memory, which starts at `alignment`. `call` is
/// a literal that names the program's call.
Allocation allocate_for_pointers(Block::Kind kind, Device& device, std::size_t bytes,
                                 std::size_t alignment, const char* call);

}  // namespace weft::core
