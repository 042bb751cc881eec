#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "image/spirv.hpp"

/// The input is what follows a module's header. Values must never change how the rest is read.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using weft::image::SpirvModule;
  std::string bytes("\x03\x02\x23\x07");
  bytes.resize(20);
  bytes.append(reinterpret_cast<const char*>(data), size);
  std::optional<SpirvModule> module;
  try {
    module.emplace(bytes);
  } catch (const weft::Error&) {
    return 0;
  }
  for (std::uint32_t id = 0; id < 4; ++id) {
    if (const std::size_t length = module->size_of_constant(id); length != 0) {
      module->specialise(id, std::vector(length, std::byte{0xf0}));
    }
  }
  if (SpirvModule(module->bytes()).bytes().size() != bytes.size()) std::abort();
  return 0;
}
