#pragma once

#include <cstddef>

namespace weft::core {

/// Copies without first reading the target into the caches. The two ranges must lie apart.
void stream_copy(std::byte* target, const std::byte* source, std::size_t size);

}  // namespace weft::core
