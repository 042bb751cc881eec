#pragma once

#include <array>

#include "gather_scatter/planning/plan.hpp"

namespace weft::gs {

/// The way from a plan's own slabs to its neighbours', as puts and copies between slots.
struct Route {
  /// The plan's slots start at 0. A router's outbound slabs lie before them, and its inbound after.
  using Slot = std::int64_t;

  /// A slab to a peer, and one from it. Either may be empty, but both always go, since it is the
  /// peer's slab that says that it has finished the round before.
  struct Link {
    int peer;
    Slot outbound;                     ///< The first slot of that slab.
    std::array<std::uint32_t, 2> ids;  ///< That it carries, by direction.
    std::uint32_t inbound;
    std::uint32_t room;  ///< For ids, in the inbound slab.
  };

  struct Move {
    Slot from;
    Slot to;
    std::uint32_t slots;
  };

  /// Its puts go out together, and its moves follow once all its peers' have landed.
  struct Stage {
    std::vector<Link> links;
    std::vector<Move> moves;
  };

  static Route direct(const Plan& plan);
  /// A crystal router. It forwards values as they are, so they are combined as after a direct one.
  /// Collective.
  static Route staged(const Parley& parley, const Plan& plan);

  comm::Method method;
  std::vector<Move> first_moves;
  std::vector<Stage> stages;  ///< No peer is in two.
  std::uint32_t own_slots;    ///< As the plan's. No peer writes to them.
  std::uint64_t slots;
  std::uint64_t slots_before = 0;
};

}  // namespace weft::gs
