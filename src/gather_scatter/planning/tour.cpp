#include "gather_scatter/planning/tour.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "gather_scatter/tuning.hpp"

namespace weft::gs {
namespace {

constexpr std::uint32_t unvisited = std::numeric_limits<std::uint32_t>::max();

/// The lists of each stretch's neighbours, end to end.
class Neighbours {
 public:
  Neighbours(std::uint32_t stretches, std::span<const Contact> contacts)
      : starts_(stretches + 1), all_(2 * contacts.size()) {
    for (const auto& [a, b] : contacts) {
      ++starts_[a];
      ++starts_[b];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [a, b] : contacts) {
      all_[--starts_[a]] = b;
      all_[--starts_[b]] = a;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> of(std::uint32_t stretch) const {
    return {all_.data() + starts_[stretch], all_.data() + starts_[stretch + 1]};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> all_;
};

/// Breadth first from `start`, and then from whatever that has not reached.
std::vector<std::uint32_t> search(const Neighbours& neighbours, std::uint32_t start,
                                  std::vector<std::uint32_t>& places) {
  std::ranges::fill(places, unvisited);
  std::vector<std::uint32_t> order;
  const auto reach = [&](std::uint32_t stretch) {
    if (places[stretch] == unvisited) {
      places[stretch] = order.size();
      order.push_back(stretch);
    }
  };
  reach(start);
  for (std::uint32_t done = 0, spare = 0; order.size() < places.size();) {
    if (done < order.size()) {
      std::ranges::for_each(neighbours.of(order[done++]), reach);
    } else {
      reach(spare++);
    }
  }
  return order;
}

}  // namespace

std::vector<std::uint32_t> plan_tour(std::uint32_t stretches, std::span<const Contact> contacts) {
  std::vector<std::uint32_t> own(stretches);
  std::iota(own.begin(), own.end(), 0);
  if (contacts.empty()) {
    return own;
  }
  const auto length_of = [&](const std::vector<std::uint32_t>& places) {
    std::uint64_t length = 0;
    for (const auto& [a, b] : contacts) {
      length += std::max(places[a], places[b]) - std::min(places[a], places[b]);
    }
    return length;
  };
  // The first search ends at a corner, from which the fronts of the second are narrowest.
  const Neighbours neighbours(stretches, contacts);
  std::vector<std::uint32_t> places(stretches);
  std::vector<std::uint32_t> tour = search(neighbours, contacts.front().first, places);
  const std::uint32_t corner =
      *std::find_if(tour.rbegin(), tour.rend(),
                    [&](std::uint32_t stretch) { return !neighbours.of(stretch).empty(); });
  tour = search(neighbours, corner, places);
  return length_of(places) * tuning::least_gain_of_tour < length_of(own) ? tour : own;
}

}  // namespace weft::gs
