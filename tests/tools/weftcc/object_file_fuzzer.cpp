#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "base/error.hpp"
#include "tools/weftcc/object_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (bytes.starts_with("!<thin>")) return -1;  // It would open the files that the input names.
  try {
    weft::weftcc::find_device_code(bytes, "input");
  } catch (const weft::Error& error) {
    if (error.cause() != weft::Cause::invalid_image) std::abort();
  }
  return 0;
}
