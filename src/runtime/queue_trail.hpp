#pragma once

#include <set>
#include <vector>

#include "core/graph.hpp"
#include "core/queue.hpp"

namespace weft::runtime {

/// The order that core::Queue would give a queue's commands, as edges between their nodes.
class QueueTrail {
 public:
  using Number = core::Graph::Number;

  explicit QueueTrail(bool is_in_order) : is_in_order_(is_in_order) {}

  /// What the next node must follow: the `named` ones, and then those of the queue's order.
  [[nodiscard]] std::vector<Number> dependencies(std::vector<Number> named,
                                                 core::Ordering ordering) const {
    if (ordering.after_all_earlier) {
      named.insert(named.end(), unfollowed_.begin(), unfollowed_.end());
    }
    if (barrier_ != 0) {
      named.push_back(barrier_);
    }
    return named;
  }

  /// For that node, once it has all its edges.
  void advance(const core::Graph& graph, Number node, core::Ordering ordering) {
    for (const core::Graph::Link& link : graph.at(node).dependencies()) {
      unfollowed_.erase(link.node);
    }
    if (is_in_order_ || ordering.before_all_later) {
      barrier_ = node;
    } else {
      unfollowed_.insert(node);
    }
  }

 private:
  bool is_in_order_;
  Number barrier_ = 0;  ///< What every new node follows. In order, that is the last.
  std::set<Number> unfollowed_;
};

}  // namespace weft::runtime
