#pragma once

#include "gather_scatter/planning/parley.hpp"
#include "gather_scatter/planning/sorted_ids.hpp"

namespace weft::gs {

/// For each id of `points` that another rank has too, the holdings of all ranks that have it, by id
/// and then by rank.
///
/// Each id has a meeting place, a rank chosen by its hash, which a crystal router takes it to. The
/// list of those that met there comes back the same way, and is copied only where their ways part.
List<Holding> find_sharers(const Parley& parley, Holdings points);

/// Flags all but one of the unflagged points with each id.
void flag_copies(const Parley& parley, std::span<std::int64_t> ids);

/// Calls `visit(points, ranks)` for each id. `ranks` is empty unless it is shared.
template <class Visit>
void for_each_id(Holdings points, Holdings sharers, Visit visit) {
  for_each_id(points, [&](Holdings same) {
    std::size_t count = 0;
    while (count < sharers.size() && sharers[count].id == same[0].id) {
      ++count;
    }
    visit(same, sharers.first(count));
    sharers = sharers.subspan(count);
  });
}

}  // namespace weft::gs
