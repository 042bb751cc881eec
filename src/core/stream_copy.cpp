#include "core/stream_copy.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace weft::core {

#ifdef __x86_64__
// The C library streams only when one call is larger than the caches.
void stream_copy(std::byte* target, const std::byte* source, std::size_t size) {
  constexpr std::size_t line = 64;
  const std::size_t head = std::min(size, -reinterpret_cast<std::uintptr_t>(target) % line);
  const std::size_t end = size - ((size - head) % line);
  std::memcpy(target, source, head);
  for (std::size_t at = head; at < end; at += line) {
    for (std::size_t part = 0; part < line; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(target + at + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + at + part)));
    }
  }
  std::memcpy(target + end, source + end, size - end);
  _mm_sfence();
}
#else
// Arm's cores find such runs of whole lines by themselves.
void stream_copy(std::byte* target, const std::byte* source, std::size_t size) {
  std::memcpy(target, source, size);
}
#endif

}  // namespace weft::core
