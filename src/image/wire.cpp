#include "image/wire.hpp"

#include <array>
#include <bit>
#include <limits>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace weft::image::wire {
namespace {

constexpr unsigned more_follows = 0x80;

std::string checksum_bytes(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  const auto sum = std::bit_cast<std::array<char, sizeof(std::uint64_t)>>(checksum(bytes));
  return {sum.begin(), sum.end()};
}

}  // namespace

void put_number(std::string& out, std::uint64_t number) {
  for (; number >= more_follows; number >>= 7) {
    out.push_back(static_cast<char>(number | more_follows));
  }
  out.push_back(static_cast<char>(number));
}

void put_blob(std::string& out, std::string_view bytes) {
  put_number(out, bytes.size());
  out.append(bytes);
}

std::uint64_t take_number(std::string_view& in, std::uint64_t largest) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && !in.empty(); shift += 7) {
    const std::uint64_t byte = static_cast<unsigned char>(in.front());
    const std::uint64_t digit = byte & (more_follows - 1);
    in.remove_prefix(1);
    if (digit > (largest - number) >> shift) {
      fail_as_damaged("a number is out of range");
    }
    number += digit << shift;
    if (byte < more_follows) {
      return number;
    }
  }
  fail_as_damaged("a number has no end");
}

std::string_view take_blob(std::string_view& in) {
  const std::uint64_t size = take_number(in, std::numeric_limits<std::uint64_t>::max());
  if (size > in.size()) {
    fail_as_damaged("it is cut short");
  }
  const std::string_view blob = in.substr(0, size);
  in.remove_prefix(size);
  return blob;
}

std::string seal(const Kind& kind, std::uint32_t version, std::string_view contents) {
  std::string out(kind.magic);
  out.reserve(contents.size() + 32);
  put_number(out, version);
  put_blob(out, contents);
  out += checksum_bytes(out);
  return out;
}

std::string_view unseal(const Kind& kind, std::uint32_t newest_version, std::string_view bytes) {
  if (!bytes.starts_with(kind.magic)) {
    fail(Cause::invalid_image, "the data is not a Weft {}", kind.name);
  }
  std::string_view rest = bytes.substr(kind.magic.size());
  const std::uint64_t version = take_number(rest, std::numeric_limits<std::uint32_t>::max());
  const std::string_view contents = take_blob(rest);
  if (rest != checksum_bytes(bytes.substr(0, bytes.size() - rest.size()))) {
    fail_as_damaged("its checksum is wrong");
  }
  if (version > newest_version) {
    fail(Cause::invalid_image,
         "the {} has format {}, and this release of Weft reads up to format {}. Upgrade Weft, or "
         "build the program again from its source",
         kind.name, version, newest_version);
  }
  return contents;
}

std::size_t sealed_size(const Kind& kind, std::string_view header) {
  constexpr std::uint32_t largest = std::numeric_limits<std::uint32_t>::max();
  std::string_view rest = header.substr(kind.magic.size());
  take_number(rest, largest);
  const std::uint64_t contents = take_number(rest, largest);
  return header.size() - rest.size() + contents + sizeof(std::uint64_t);
}

void fail_as_damaged(std::string_view why) {
  fail(Cause::invalid_image, "the binary is damaged: {}. Build the program again from its source",
       why);
}

}  // namespace weft::image::wire
