#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "image/print.hpp"

/// The input is a format, a NUL, and packed arguments.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using weft::image::PrintArgument;
  const std::string input(reinterpret_cast<const char*>(data), size);
  std::vector<std::byte> arguments;
  for (std::size_t at = std::min(input.find('\0'), size) + 1; at < size; ++at) {
    // A string is an address that the kernel vouches for, which random bytes are not.
    const bool is_string = data[at] == static_cast<std::uint8_t>(PrintArgument::Kind::string);
    arguments.push_back(std::byte{is_string ? std::uint8_t{0} : data[at]});
  }
  weft::image::format_print(input.c_str(), arguments);
  return 0;
}
