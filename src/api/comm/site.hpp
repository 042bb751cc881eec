#pragma once

#include <weft/comm/abi.hpp>

#include "comm/segments.hpp"
#include "core/address_table.hpp"
#include "runtime/language.hpp"

namespace weft::comm {

/// Host code, or a queue of one of the languages.
struct Site {
  runtime::Language* language = nullptr;
  void* queue = nullptr;
  bool has_buffers = false;

  /// Not for a group.
  static Site at(const abi::Where& where);
  /// Of the queue's device.
  [[nodiscard]] core::Place place() const;
};

/// A piece of the user's memory, with what Weft knows of it.
struct Located {
  Segment segment;
  std::shared_ptr<core::Block> block;
  std::shared_ptr<core::Buffer> buffer;
};

/// Refuses a piece that runs past the end of its allocation or its buffer.
Located locate(const abi::Piece& piece, const Site& site);

/// The same for several. The buffers among them go into `uses`.
SegmentList locate(abi::Pieces pieces, const Site& site, core::Access access,
                   std::vector<core::Call::Use>& uses);

}  // namespace weft::comm
