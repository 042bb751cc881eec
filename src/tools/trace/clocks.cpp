#include "tools/trace/clocks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/trace/summary.hpp"

namespace weft::trace {
namespace {

/// Clocks that seem further apart than 36 years come of a damaged journal.
Time within_reason(Time difference) {
  constexpr Time most = Time{1} << 60;
  return std::clamp(difference, -most, most);
}

}  // namespace

Clocks::Node Clocks::node_of(const JournalHeader& header) {
  const std::string_view boot = text_in(header.boot);
  const Node node = std::ranges::find(nodes_, boot, &NodeClock::boot) - nodes_.begin();
  if (nodes_.empty()) {
    first_wall_clock_ahead_ = header.wall_clock_ahead;
  }
  if (node == nodes_.size()) {
    nodes_.push_back(
        {std::string(boot), within_reason(header.wall_clock_ahead - first_wall_clock_ahead_)});
  }
  return node;
}

void Clocks::note(Node node, const Slice& slice) {
  if (slice.flow == 0 || nodes() == 1) {
    return;
  }
  const bool sends = slice.as<MessageBegan>()->role == MessageBegan::Role::sends;
  const End own{node, sends ? slice.start : slice.end};
  const auto [other, is_first] = unpaired_.try_emplace(slice.flow, own);
  if (is_first) {
    return;
  }
  const End from = sends ? own : other->second;
  const End to = sends ? other->second : own;
  unpaired_.erase(other);
  const Time delay = to.time - from.time;
  Time& quickest = nodes_[from.node].quickest_to.try_emplace(to.node, delay).first->second;
  quickest = std::min(quickest, delay);
}

void Clocks::settle() {
  if (nodes_.empty()) {
    return;
  }
  nodes_.front().doubt = 0;
  std::vector<Node> settled{0};
  for (std::size_t next = 0; next < settled.size(); ++next) {
    const NodeClock& known = nodes_[settled[next]];
    for (const auto& [node, there] : known.quickest_to) {
      NodeClock& other = nodes_[node];
      const auto back = other.quickest_to.find(settled[next]);
      if (!other.doubt && back != other.quickest_to.end()) {
        other.shift = within_reason(known.shift - ((there - back->second) / 2));
        // The round trip is negative if the clocks have drifted by more than that.
        other.doubt = within_reason(*known.doubt + (std::abs(there + back->second) / 2));
        settled.push_back(node);
      }
    }
  }
}

std::string Clocks::describe() const {
  const auto unsettled = std::ranges::count(nodes_, std::optional<Time>(), &NodeClock::doubt);
  if (unsettled > 0) {
    return fmt::format(
        "the times of {} of the {} nodes are only as good as their wall clocks, since no messages "
        "went both ways between them and the rest",
        unsettled, nodes());
  }
  return fmt::format("the messages between the {} nodes set their clocks to within {}", nodes(),
                     show_time(*std::ranges::max(nodes_, {}, &NodeClock::doubt).doubt));
}

}  // namespace weft::trace
