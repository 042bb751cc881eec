#include <algorithm>
#include <cstring>
#include <memory>

#include "devices/nvidia/mailbox.hpp"

/// The input is what a stray kernel has left at the start of the ring.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto ring = std::make_unique<weft::image::GpuRing>();
  static std::FILE* const nowhere = std::fopen("/dev/null", "w");
  size = std::min(size, ring->bytes.size());
  std::copy_n(reinterpret_cast<const std::byte*>(data), size, ring->bytes.begin());
  ring->consumed = 0;
  weft::nvidia::deliver_letters(*ring, nowhere, nowhere);
  std::memset(ring->bytes.data(), 0, size);
  return 0;
}
