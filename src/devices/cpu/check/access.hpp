#pragma once

#include "devices/cpu/check/bits.hpp"
#include "image/check_abi.hpp"

namespace weft::cpu::check {

/// What each lane has of a value.
struct Series {
  std::uint64_t first;
  std::int64_t stride;
  const std::uint64_t* list;

  std::uint64_t operator[](unsigned lane) const {
    return stride == image::listed ? list[lane]
                                   : first + (lane * static_cast<std::uint64_t>(stride));
  }
};

/// Neighbouring work-items that have come to one site together.
struct Party {
  const image::CheckSite& site;
  LaneSet lanes;
  unsigned first_item;  ///< The rank of lane 0, which need not be among them.
};

struct Access : Party {
  Series addresses;
  Series values;
  std::uintptr_t root;
  std::uint64_t bytes;  ///< Of each lane. Never 0.

  [[nodiscard]] bool reads() const { return site.kind != image::CheckKind::write; }
  [[nodiscard]] bool writes() const { return site.kind != image::CheckKind::read; }
  [[nodiscard]] bool is_contiguous() const {
    return addresses.stride == static_cast<std::int64_t>(bytes);
  }

  /// Calls `visit(lane, address, bytes)` for ranges that together cover what `some` lanes touch.
  /// `lane` is the first that touches the range.
  void for_each_range(LaneSet some, const auto& visit) const {
    if (addresses.stride == 0) {
      visit(std::countr_zero(some), addresses.first, bytes);
    } else if (is_contiguous()) {
      for_each_run(some, [&](unsigned lane, unsigned count) {
        visit(lane, addresses.first + (lane * bytes), count * bytes);
      });
    } else {
      for_each_bit(some, [&](unsigned lane) { visit(lane, addresses[lane], bytes); });
    }
  }
};

}  // namespace weft::cpu::check
