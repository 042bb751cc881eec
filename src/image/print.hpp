#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

/// A kernel's printf. The kernel packs its arguments, and the device formats them.
namespace weft::image {

/// Comes before each packed argument, so that a format which does not match reads nothing stray.
/// Its elements follow without padding. A string is one 8-byte element, its address.
struct PrintArgument {
  enum class Kind : std::uint8_t { integer, floating, string, pointer };

  Kind kind;
  std::uint8_t element_bytes;
  std::uint8_t elements;
};

/// Formats as the printf of OpenCL C and of CUDA does. A conversion that is malformed, or has no
/// argument of a suitable kind, is copied out as it was written.
std::string format_print(const char* format, std::span<const std::byte> arguments);

}  // namespace weft::image
