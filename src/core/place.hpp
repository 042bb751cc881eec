#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::core {

class Device;

/// A memory in which a buffer can live: that of a device which has its own, or the host's.
using Place = Device*;
inline constexpr Device* host = nullptr;

struct Range {
  std::size_t offset = 0;
  std::size_t size = 0;

  [[nodiscard]] std::size_t end() const { return offset + size; }
};

enum class Access : std::uint8_t {
  read,
  modify,
  overwrite,  ///< Needs none of the old contents.
};

}  // namespace weft::core
