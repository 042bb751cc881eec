#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "compiler/frontend/options.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    weft::frontend::parse_options({reinterpret_cast<const char*>(data), size});
  } catch (const weft::Error& error) {
    if (error.cause() != weft::Cause::invalid_value) std::abort();
  }
  return 0;
}
