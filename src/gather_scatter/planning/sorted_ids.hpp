#pragma once

#include <cstdint>
#include <span>

#include "gather_scatter/planning/list.hpp"

namespace weft::gs {

/// Says that a point, or a rank, has an id.
struct [[gnu::packed, gnu::aligned(4)]] Holding {
  std::uint64_t id;
  std::uint32_t is_flagged : 1;  ///< For a rank: all its points with that id are.
  std::uint32_t holder : 31;
};

inline bool is_flagged(const Holding& holding) { return holding.is_flagged; }

using Holdings = std::span<const Holding>;

/// Of the points whose id is not 0, by id and then by point.
List<Holding> sort_ids(std::span<const std::int64_t> ids);

/// Calls `visit` with each run of holdings of the same id. It may overwrite those visited so far.
template <class Visit>
void for_each_id(Holdings sorted, Visit visit) {
  for (const Holding *first = sorted.data(), *const end = first + sorted.size(); first != end;) {
    const Holding* last = first + 1;
    while (last != end && last->id == first->id) {
      ++last;
    }
    visit(Holdings(first, last));
    first = last;
  }
}

}  // namespace weft::gs
