#include "gather_scatter/planning/sharers.hpp"

#include <algorithm>

namespace weft::gs {
namespace {

/// From 0 up to `count`, and even whatever pattern the keys have.
std::uint32_t spread(std::uint64_t key, std::uint32_t count) {
  constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
  key *= golden;
  return (((key ^ (key >> 32)) * golden >> 32) * count) >> 32;
}

/// Consecutive ids go together, so that splitting and merging them takes few wrong branches.
int meeting_place(std::uint64_t id, int ranks) { return static_cast<int>(spread(id / 256, ranks)); }

List<Holding> merge(Holdings a, Holdings b) {
  auto both = List<Holding>::of_size(a.size() + b.size());
  std::ranges::merge(a, b, both.begin(), [](const Holding& x, const Holding& y) {
    return x.id < y.id || (x.id == y.id && x.holder < y.holder);
  });
  return both;
}

/// At each split, `choose(holdings, split)` says of an id whether it stays and whether it leaves.
List<Holding> route(const Parley& parley, List<Holding> held, const auto& choose) {
  for (const Split& split : parley.splits()) {
    List<Holding> leaving(held.size());
    Holding* kept = held.begin();
    for_each_id(held, [&](Holdings same) {
      const auto [stays, leaves] = choose(same, split);
      for (const Holding holding : same) {
        if (leaves) {
          leaving.push_back(holding);
        }
        if (stays) {
          *kept++ = holding;
        }
      }
    });
    held.end_at(kept);
    const std::vector<List<Holding>> arrivals = parley.swap<Holding>(split.peers, {leaving});
    leaving = {};
    for (const List<Holding>& arrived : arrivals) {
      held = merge(held, arrived);
    }
  }
  return held;
}

void drop_unshared(List<Holding>& held) {
  Holding* kept = held.begin();
  for_each_id(held, [&](Holdings same) {
    for (std::size_t index = 0; same.size() > 1 && index < same.size(); ++index) {
      *kept++ = same[index];
    }
  });
  held.end_at(kept);
}

}  // namespace

List<Holding> find_sharers(const Parley& parley, Holdings points) {
  const int ranks = parley.channel().size();
  const auto rank = static_cast<std::uint32_t>(parley.channel().rank());
  if (ranks == 1) {
    return {};
  }
  List<Holding> own(points.size());
  for_each_id(points, [&](Holdings same) {
    own.push_back({same[0].id, std::ranges::all_of(same, is_flagged), rank});
  });
  List<Holding> met = route(parley, std::move(own), [ranks](Holdings same, const Split& split) {
    const bool stays = split.keeps(meeting_place(same[0].id, ranks));
    return std::pair(stays, !stays);
  });
  drop_unshared(met);
  return route(parley, std::move(met), [](Holdings same, const Split& split) {
    return std::pair(
        std::ranges::any_of(same, [&](Holding each) { return split.keeps(each.holder); }),
        std::ranges::any_of(same, [&](Holding each) { return split.hands_over(each.holder); }));
  });
}

void flag_copies(const Parley& parley, std::span<std::int64_t> ids) {
  const List<Holding> points = sort_ids(ids);
  const List<Holding> sharers = find_sharers(parley, points);
  std::vector<int> candidates;
  for_each_id(points, sharers, [&](Holdings same, Holdings ranks) {
    candidates.clear();
    for (const Holding& rank : ranks) {
      if (!rank.is_flagged) {
        candidates.push_back(rank.holder);
      }
    }
    // By a hash, so that the ranks own about equal parts of what they share.
    bool is_owed = candidates.empty() ||
                   candidates[spread(same[0].id, candidates.size())] == parley.channel().rank();
    for (const Holding& point : same) {
      if (!point.is_flagged && !std::exchange(is_owed, false)) {
        ids[point.holder] = -ids[point.holder];
      }
    }
  });
}

}  // namespace weft::gs
