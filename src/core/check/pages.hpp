#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/allocation.hpp"

namespace weft::check {

inline std::byte* page_of(const void* address) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) &
                                      ~(core::page_bytes() - 1));
}

/// Those that `range` has a part in.
inline std::span<std::byte> pages_around(std::span<std::byte> range) {
  return {page_of(range.data()), page_of(range.data() + range.size() + core::page_bytes() - 1)};
}

/// Gives the system back the pages that lie wholly in `range`. They then hold zeros.
inline void discard_pages_in(std::span<std::byte> range) {
  std::byte* const first = page_of(range.data() + core::page_bytes() - 1);
  if (std::byte* const last = page_of(range.data() + range.size()); first < last) {
    madvise(first, last - first, MADV_DONTNEED);
  }
}

}  // namespace weft::check
