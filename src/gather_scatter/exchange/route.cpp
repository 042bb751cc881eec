#include "gather_scatter/exchange/route.hpp"

#include <algorithm>
#include <limits>

#include "comm/error.hpp"

namespace weft::gs {
namespace {

/// The values from one rank for another.
struct Consignment {
  int source;
  int target;
  std::uint32_t ids;
  Route::Slot slot;  ///< Where the rank that holds them has them.
};

/// Returns the slots of a slab for those ids.
std::uint64_t room_in(const Route& route, std::uint64_t ids) {
  const std::uint64_t slots = route.slots_before + route.slots + Slab::slots_for(ids);
  if (slots > std::numeric_limits<std::uint32_t>::max()) {
    comm::refuse(comm::Fault::invalid_argument,
                 "a staged exchange would take {} values through this rank. Use Method::direct",
                 slots);
  }
  return Slab::slots_for(ids);
}

std::uint64_t ids_of(std::span<const Consignment> consignments) {
  std::uint64_t ids = 0;
  for (const Consignment& each : consignments) {
    ids += each.ids;
  }
  return ids;
}

}  // namespace

Route Route::direct(const Plan& plan) {
  Stage all;
  for (std::size_t index = 0; const comm::Neighbour& neighbour : plan.neighbours) {
    const std::uint32_t slab = plan.slabs[index++];
    all.links.push_back({.peer = neighbour.rank,
                         .outbound = slab,
                         .ids = {neighbour.sent, neighbour.received},
                         .inbound = plan.own_slots + slab,
                         .room = neighbour.shared_ids});
  }
  return {comm::Method::direct, {}, {std::move(all)}, plan.own_slots, plan.slots()};
}

Route Route::staged(const Parley& parley, const Plan& plan) {
  Route route{.method = comm::Method::staged, .own_slots = plan.own_slots, .slots = plan.slots()};
  const auto moves_so_far = [&]() -> std::vector<Move>& {
    return route.stages.empty() ? route.first_moves : route.stages.back().moves;
  };
  std::vector<Consignment> held;
  held.reserve(plan.neighbours.size());
  for (std::size_t index = 0; const comm::Neighbour& neighbour : plan.neighbours) {
    held.push_back({parley.channel().rank(), neighbour.rank, neighbour.shared_ids,
                    plan.slabs[index++] + Slab::heading_slots});
  }
  for (const Split& split : parley.splits()) {
    const auto rest = std::ranges::partition(
        held, [&](const Consignment& each) { return split.keeps(each.target); });
    const std::vector<Consignment> leaving(rest.begin(), rest.end());
    held.erase(rest.begin(), rest.end());
    const auto arrivals = parley.swap<Consignment>(split.peers, {leaving});

    Stage stage;
    for (std::size_t index = 0; index < split.peers.size(); ++index) {
      const auto sent = std::span(leaving).first(index == 0 ? leaving.size() : 0);
      route.slots_before += room_in(route, ids_of(sent));
      const Slot outbound = -static_cast<Slot>(route.slots_before);
      const auto inbound = static_cast<std::uint32_t>(route.slots);
      route.slots += room_in(route, ids_of(arrivals[index]));
      std::uint32_t ids = 0;
      for (const Consignment& each : sent) {
        moves_so_far().push_back({each.slot, outbound + Slab::heading_slots + ids, each.ids});
        ids += each.ids;
      }
      std::uint32_t room = 0;
      for (const Consignment& each : arrivals[index]) {
        held.push_back({each.source, each.target, each.ids, inbound + Slab::heading_slots + room});
        room += each.ids;
      }
      stage.links.push_back({split.peers[index], outbound, {ids, ids}, inbound, room});
    }
    route.stages.push_back(std::move(stage));
  }
  std::ranges::sort(held, {}, &Consignment::source);
  for (std::size_t index = 0; const Consignment& each : held) {
    moves_so_far().push_back(
        {each.slot, plan.own_slots + plan.slabs[index++] + Slab::heading_slots, each.ids});
  }
  return route;
}

}  // namespace weft::gs
