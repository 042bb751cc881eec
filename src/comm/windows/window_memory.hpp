#pragma once

#include <unistd.h>

#include <memory>

#include "base/units.hpp"
#include "comm/error.hpp"
#include "comm/segments.hpp"
#include "comm/tally.hpp"
#include "comm/windows/notices.hpp"
#include "core/allocation.hpp"

namespace weft::comm {

/// What a rank gives to a window.
struct Contribution {
  Segment memory;
  const core::SharedPages* pages = nullptr;  ///< If it lies in any that neighbours can map.
  std::shared_ptr<const void> owner;

  static Contribution allocate(std::size_t bytes) {
    if (const Size most{sysconf(_SC_PHYS_PAGES) * core::page_bytes()}; bytes > most.bytes) {
      refuse(Fault::system, "cannot allocate a window of {}: the machine has {}",
             to_string(Size{bytes}), to_string(most));
    }
    const auto pages = std::make_shared<core::SharedPages>(std::max<std::size_t>(bytes, 1));
    return {{pages->data(), bytes}, pages.get(), pages};
  }
};

/// A window, as the target of other ranks' messages.
struct WindowMemory : Contribution {
  WindowMemory(Contribution contribution, int ranks, std::uint32_t slots)
      : Contribution(std::move(contribution)), notices(ranks, slots) {}

  [[nodiscard]] bool holds(std::size_t offset, std::size_t bytes) const {
    return offset <= memory.size && bytes <= memory.size - offset;
  }
  [[nodiscard]] SegmentList part(std::size_t offset, std::size_t bytes) const {
    return slice({&memory, 1}, offset, bytes);
  }

  Notices notices;
  Tally visits;  ///< The messages that are reading or writing it.
};

}  // namespace weft::comm
