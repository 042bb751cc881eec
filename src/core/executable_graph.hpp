#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/graph.hpp"

namespace weft::core {

/// A node, anywhere.
struct NodeName {
  std::uint64_t graph_id = 0;
  Graph::Number number = 0;
};

/// A node of `graph` or of its children that lies on a cycle.
std::optional<NodeName> find_cycle(const Graph& graph);

/// A copy of a graph whose shape is fixed, but whose operations can change between launches.
/// Its nodes go by the names that they have in the original. Not thread-safe.
class ExecutableGraph {
 public:
  /// Where another graph's shape differs, in that graph's names. A number may be 0.
  struct Mismatch {
    NodeName node;
    Graph::Number dependency = 0;
  };

  /// Throws if `now` may not take the place of `before`.
  using Check = std::function<void(const Operation& before, const Operation& now, NodeName name)>;

  /// `graph` must have no cycle.
  ExecutableGraph(const Graph& graph, bool uses_node_priorities);

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  /// Null if the original had no such node.
  [[nodiscard]] const Graph::Node* find(NodeName name) const;
  /// For changes to its operation, and to whether it is enabled.
  Graph::Node& edit(NodeName name);

  /// Takes all operations and retained objects from a graph of the same shape, or changes nothing.
  /// Leaves are paired in the order of their making, and then dependencies in the order of their
  /// edges.
  std::optional<Mismatch> update(const Graph& source, const Check& check);
  /// The same, for the child of one node.
  std::optional<Mismatch> update_child(NodeName name, const Graph& source, const Check& check);

  /// Replaces each operation for which `revise` returns another.
  void revise(const std::function<std::shared_ptr<const Operation>(const Operation&)>& revise);

  /// The command that runs the graph as it is now.
  Replay replay();

 private:
  struct Changes {
    std::vector<std::pair<Graph::Node*, const Graph::Node*>> nodes;
    std::vector<std::pair<Graph*, const Graph*>> graphs;
  };

  void index(Graph& graph);
  std::optional<Mismatch> update(Graph& target, const Graph& source, const Check& check);
  static std::optional<Mismatch> pair_up(Graph& target, const Graph& source, const Check& check,
                                         Changes& changes);

  std::shared_ptr<Graph> graph_;
  bool uses_node_priorities_;
  std::unordered_map<std::uint64_t, Graph*> copies_;  ///< By the ids of their originals.
  std::shared_ptr<const Plan> plan_;
  bool has_changed_ = false;  ///< Since the plan was made.
};

}  // namespace weft::core
