#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Hashes that tell contents apart and reveal damage. They are no defence against forgery.
namespace weft {

/// 128 bits, as 32 hexadecimal digits.
std::string content_hash(std::string_view bytes);

/// Stored files hold this value, so its algorithm (XXH3) can never change.
std::uint64_t checksum(std::string_view bytes);

}  // namespace weft
