#pragma once

#include <weft/gather_scatter/abi.hpp>

#include "gather_scatter/local/table.hpp"
#include "gather_scatter/planning/parley.hpp"

namespace weft::gs {

using comm::Direction;

/// Indices then fit in 32 bits, with some to spare.
inline constexpr std::size_t most_points = (std::size_t{1} << 30) - 1;

/// The values that go to one rank in one put. A slot holds those of one id, so its size is the
/// call's. A slab has some in front for its heading, and shares no cache line with another.
struct Slab {
  static constexpr std::uint32_t heading_slots = 4;

  static std::uint64_t slots_for(std::uint64_t ids) { return (heading_slots + ids + 15) / 16 * 16; }
};

struct Tables {
  Table pack;      ///< From the points to the slots, combined within this rank.
  Table interior;  ///< Among the points whose ids no other rank has.
  Table unpack;    ///< From the slots to the points, combined in the order of the ranks.
};

/// What one rank does in each call.
///
/// Its own slots are a slab for each neighbour, and then those of values that go to none. After
/// them come the slabs from the neighbours, laid out as the first ones.
struct Plan {
  /// Collective.
  Plan(const Parley& parley, std::span<const std::int64_t> ids);

  [[nodiscard]] const Tables& tables_for(Direction direction) const {
    return direction == Direction::forward ? tables.front() : tables.back();
  }
  [[nodiscard]] std::size_t slots() const { return own_slots + slab_slots; }
  /// Sets to 1 the marks of the points whose ids another rank has.
  void mark_shared(unsigned char* marks) const;

  std::size_t points = 0;
  std::vector<comm::Neighbour> neighbours;
  std::vector<std::uint32_t> slabs;  ///< The first slot of each one's.
  std::uint32_t slab_slots = 0;
  std::uint32_t own_slots = 0;
  std::vector<Tables> tables;  ///< One for both directions, unless a flag makes them differ.
};

}  // namespace weft::gs
