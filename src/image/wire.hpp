#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// The bytes beneath encoding.hpp.
///
/// A number is unsigned LEB128, and a blob is its length and then its bytes. A sealed file is
/// four letters of magic, the format version, a blob, and the XXH3 of all that as 8 little-endian
/// bytes. Every version keeps this seal, so that a later file can be told from a damaged one.
namespace weft::image::wire {

struct Kind {
  std::string_view magic;
  std::string_view name;  ///< For messages.
};

void put_number(std::string& out, std::uint64_t number);
void put_blob(std::string& out, std::string_view bytes);

/// These consume the front of `in`.
std::uint64_t take_number(std::string_view& in, std::uint64_t largest);
std::string_view take_blob(std::string_view& in);

std::string seal(const Kind& kind, std::uint32_t version, std::string_view contents);
std::string_view unseal(const Kind& kind, std::uint32_t newest_version, std::string_view bytes);

/// The magic, the version and the length together. No sealed image is shorter than this.
inline constexpr std::size_t longest_header = 16;
/// The size of the sealed file that begins with `header`.
std::size_t sealed_size(const Kind& kind, std::string_view header);

[[noreturn]] void fail_as_damaged(std::string_view why);

}  // namespace weft::image::wire
