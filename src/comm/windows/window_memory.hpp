#pragma once

#include <memory>
#include <optional>

#include "comm/segments.hpp"
#include "comm/tally.hpp"
#include "comm/windows/notices.hpp"
#include "core/command.hpp"

namespace weft::comm {

/// What a rank gives to a window.
struct Contribution {
  Segment memory;
  const core::SharedPages* pages = nullptr;  ///< If it lies in any that neighbours can map.
  std::shared_ptr<const void> owner;
  std::optional<core::Call::Use> buffer_use;  ///< If it is part of a buffer.

  /// Zeros, which the address table knows as managed memory for as long as they last.
  static Contribution allocate(std::size_t bytes);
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
