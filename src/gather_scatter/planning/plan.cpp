#include "gather_scatter/planning/plan.hpp"

#include <algorithm>
#include <map>

#include "comm/error.hpp"
#include "gather_scatter/planning/sharers.hpp"
#include "gather_scatter/planning/tour.hpp"
#include "gather_scatter/tuning.hpp"

namespace weft::gs {
namespace {

bool gives(bool is_flagged, Direction direction) {
  return !is_flagged || direction == Direction::transposed;
}
bool gets(bool is_flagged, Direction direction) {
  return !is_flagged || direction == Direction::forward;
}

/// The indices of one row.
struct Row {
  void clear() {
    ins.clear();
    outs.clear();
  }
  void add(std::uint32_t point, bool is_flagged, Direction direction) {
    if (gives(is_flagged, direction)) {
      ins.push_back(point);
    }
    if (gets(is_flagged, direction)) {
      outs.push_back(point);
    }
  }

  std::vector<std::uint32_t> ins;
  std::vector<std::uint32_t> outs;
};

/// The points whose ids no other rank has. Those of one id form a chain, which lets the table
/// follow the order of the points, and so of memory, with no second sort.
class Interior {
 public:
  explicit Interior(std::size_t points) : links_(List<Link>::of_size(points)) {
    std::ranges::fill(links_, Link{});
  }

  void add(Holdings same) {
    if (same.size() == 1 && !same[0].is_flagged) {
      return;
    }
    for (std::size_t index = 0; index < same.size(); ++index) {
      links_[same[index].holder] = {index + 1 < same.size() ? same[index + 1].holder : none,
                                    same[index].is_flagged, index == 0};
    }
  }

  [[nodiscard]] Table table(Direction direction) const {
    TableBuilder table;
    Row row;
    for (std::uint32_t points = 0; const std::uint32_t stretch : tour()) {
      add_rows(stretch, direction, row, table);
      points += tuning::stretch_points;
      if (points % tuning::tile_points == 0) {
        table.end_tile();
      }
    }
    return std::move(table).finish();
  }

 private:
  static constexpr std::uint32_t none = most_points;

  struct Link {
    std::uint32_t next : 30;
    std::uint32_t is_flagged : 1;
    std::uint32_t is_first : 1;
  };

  [[nodiscard]] std::vector<std::uint32_t> tour() const {
    const std::uint32_t stretches =
        (links_.size() + tuning::stretch_points - 1) / tuning::stretch_points;
    std::vector<Contact> contacts;
    std::vector<std::uint32_t> last_contact(stretches + 1, none);
    for (std::uint32_t point = 0; point < links_.size(); ++point) {
      const std::uint32_t own = point / tuning::stretch_points;
      const std::uint32_t next = links_[point].next;
      const std::uint32_t other =
          next > point && next != none ? next / tuning::stretch_points : own;
      if (std::exchange(last_contact[other], own) != own && other != own) {
        contacts.emplace_back(own, other);
      }
    }
    return plan_tour(stretches, contacts);
  }

  /// Those of the ids whose first points are in the stretch.
  void add_rows(std::uint32_t stretch, Direction direction, Row& row, TableBuilder& table) const {
    const std::uint32_t start = stretch * tuning::stretch_points;
    const std::uint32_t end = std::min<std::size_t>(start + tuning::stretch_points, links_.size());
    for (std::uint32_t point = start; point < end; ++point) {
      if (!links_[point].is_first) {
        continue;
      }
      row.clear();
      for (std::uint32_t member = point; member != none; member = links_[member].next) {
        row.add(member, links_[member].is_flagged, direction);
      }
      if (row.ins != row.outs) {
        table.add(row.ins, row.outs);
        continue;
      }
      std::uint32_t width = 1;
      while (width < tuning::widest_row && point + width < end && is_repeated(row.ins, width)) {
        ++width;
      }
      table.add_in_place(row.ins, width);
      point += width - 1;
    }
  }

  /// Whether the points that are `distance` on from these are all those of an id, with no flag.
  [[nodiscard]] bool is_repeated(Indices points, std::uint32_t distance) const {
    std::uint32_t member = points[0] + distance;
    if (!links_[member].is_first) {
      return false;
    }
    for (const std::uint32_t point : points) {
      if (member == none || member != point + distance || links_[member].is_flagged) {
        return false;
      }
      member = links_[member].next;
    }
    return member == none;
  }

  List<Link> links_;
};

/// An id that other ranks have too.
struct Shared {
  Holdings points;
  Holdings ranks;  ///< This one included.
};

void find_neighbours(std::span<const Shared> halo, int rank, Plan& plan) {
  std::map<int, comm::Neighbour> found;
  bool has_flags = false;
  for (const Shared& id : halo) {
    const bool is_flagged_here = std::ranges::all_of(id.points, is_flagged);
    for (const Holding& holding : id.ranks) {
      has_flags |= is_flagged(holding);
      if (const int peer = holding.holder; peer != rank) {
        comm::Neighbour& neighbour = found.try_emplace(peer, comm::Neighbour{peer}).first->second;
        neighbour.shared_ids += 1;
        neighbour.sent += is_flagged_here ? 0 : 1;
        neighbour.received += holding.is_flagged ? 0 : 1;
      }
    }
  }
  std::uint64_t slots = 0;
  for (const auto& [peer, neighbour] : found) {
    plan.neighbours.push_back(neighbour);
    plan.slabs.push_back(slots);
    slots += Slab::slots_for(neighbour.shared_ids);
  }
  if (slots > most_points) {
    comm::refuse(comm::Fault::invalid_argument,
                 "a rank can exchange {} values with its neighbours, and this one would {}",
                 most_points, slots);
  }
  plan.slab_slots = slots;
  plan.own_slots = slots + (has_flags ? Slab::slots_for(halo.size()) : 0);
}

/// Both ends of a slab list its ids in their order, so they agree with no word between them.
void plan_halo(std::span<const Shared> halo, int rank, const Plan& plan, Direction direction,
               Tables& tables) {
  std::vector<std::uint32_t> next_sent = plan.slabs;
  std::vector<std::uint32_t> next_received = plan.slabs;
  std::uint32_t next_spare = plan.slab_slots;
  TableBuilder pack;
  TableBuilder unpack;
  Row points;
  Row slots;  // Its outs are where this rank's value goes, and its ins where all ranks' lie.
  for (std::size_t count = 0; const Shared& id : halo) {
    points.clear();
    slots.clear();
    for (const Holding& point : id.points) {
      points.add(point.holder, point.is_flagged, direction);
    }
    std::size_t own_place = 0;
    for (const Holding& holding : id.ranks) {
      const int peer = holding.holder;
      if (peer == rank) {
        own_place = slots.ins.size();
        continue;
      }
      const std::size_t index =
          std::ranges::lower_bound(plan.neighbours, peer, {}, &comm::Neighbour::rank) -
          plan.neighbours.begin();
      if (!points.ins.empty() && gets(holding.is_flagged, direction)) {
        slots.outs.push_back(Slab::heading_slots + next_sent[index]++);
      }
      if (!points.outs.empty() && gives(holding.is_flagged, direction)) {
        slots.ins.push_back(plan.own_slots + Slab::heading_slots + next_received[index]++);
      }
    }
    if (!points.ins.empty() && !points.outs.empty()) {
      if (slots.outs.empty()) {
        slots.outs.push_back(next_spare++);
      }
      slots.ins.insert(slots.ins.begin() + own_place, slots.outs.front());
    }
    pack.add(points.ins, slots.outs);
    unpack.add(slots.ins, points.outs);
    if (++count % tuning::tile_shared_ids == 0) {
      pack.end_tile();
      unpack.end_tile();
    }
  }
  tables.pack = std::move(pack).finish();
  tables.unpack = std::move(unpack).finish();
}

}  // namespace

Plan::Plan(const Parley& parley, std::span<const std::int64_t> ids) : points(ids.size()) {
  const List<Holding> sorted = sort_ids(ids);
  const List<Holding> sharers = find_sharers(parley, sorted);
  Interior interior(points);
  std::vector<Shared> halo;
  bool has_flags = std::ranges::any_of(sharers, is_flagged);
  for_each_id(sorted, sharers, [&](Holdings same, Holdings ranks) {
    has_flags |= std::ranges::any_of(same, is_flagged);
    if (ranks.empty()) {
      interior.add(same);
    } else {
      halo.push_back({same, ranks});
    }
  });
  const int rank = parley.channel().rank();
  find_neighbours(halo, rank, *this);
  for (const Direction direction : {Direction::forward, Direction::transposed}) {
    if (direction == Direction::forward || has_flags) {
      plan_halo(halo, rank, *this, direction, tables.emplace_back());
      tables.back().interior = interior.table(direction);
    }
  }
}

void Plan::mark_shared(unsigned char* marks) const {
  const Table& unpack = tables_for(Direction::forward).unpack;
  for (const Batch& batch : unpack.batches) {
    const std::size_t length = batch.ins + batch.outs;
    for (std::size_t place = 0; place < batch.rows * length; ++place) {
      if (place % length >= batch.ins) {
        marks[unpack.indices[batch.first + place]] = 1;
      }
    }
  }
}

}  // namespace weft::gs
