#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/trace/journal_format.hpp"
#include "tools/trace/slices.hpp"

namespace weft::trace {

/// Puts the times of all nodes on the first one's clock.
///
/// It starts from their wall clocks. Then, as no message arrives before it is sent, the quickest
/// each way between two nodes bound their difference, and it takes the middle.
class Clocks {
 public:
  using Node = std::size_t;

  Node node_of(const JournalHeader& header);
  [[nodiscard]] std::size_t nodes() const { return nodes_.size(); }

  void note(Node node, const Slice& slice);
  /// After all slices.
  void settle();

  /// What to add to a time of that node's.
  [[nodiscard]] Time shift_of(Node node) const { return nodes_[node].shift; }
  /// How well they agree, for people.
  [[nodiscard]] std::string describe() const;

 private:
  struct NodeClock {
    std::string boot;
    Time shift = 0;
    /// How far off it may be from the first node, if messages tell.
    std::optional<Time> doubt;
    std::map<Node, Time> quickest_to;  ///< From a send to its receipt, each by its own clock.
  };

  struct End {
    Node node;
    Time time;
  };

  std::vector<NodeClock> nodes_;
  Time first_wall_clock_ahead_ = 0;
  std::unordered_map<std::uint64_t, End> unpaired_;  ///< By flow.
};

}  // namespace weft::trace
