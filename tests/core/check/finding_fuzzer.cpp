#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "core/check/finding_file.hpp"

// What can be decoded can be shown, and comes through another round unchanged.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace weft::check;
  if (const auto finding = decode_finding({reinterpret_cast<const char*>(data), size})) {
    const auto again = decode_finding(encode(*finding));
    if (!again || to_text(*again) != to_text(*finding) || again->count != finding->count) {
      std::abort();
    }
  }
  return 0;
}
