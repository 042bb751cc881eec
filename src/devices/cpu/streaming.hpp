#pragma once

#include <cstddef>

namespace weft::cpu {

/// Whether so many bytes would have left the caches again by the time that they are read.
bool outgrows_caches(std::size_t bytes);

/// Copies without first reading the target into the caches. The two ranges must lie apart.
void stream(std::byte* target, const std::byte* source, std::size_t size);

}  // namespace weft::cpu
