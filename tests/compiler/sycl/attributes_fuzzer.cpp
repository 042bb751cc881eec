#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "compiler/frontend/sycl/attributes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view source(reinterpret_cast<const char*>(data), size);
  const std::string rewritten = weft::frontend::sycl::annotate_attributes(source);
  if (std::ranges::count(rewritten, '\n') != std::ranges::count(source, '\n')) std::abort();
  if (std::ranges::count(source, '[') < 2 && rewritten != source) std::abort();
  return 0;
}
