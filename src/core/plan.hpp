#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/graph.hpp"

namespace weft::core {

/// A graph in the form in which it runs. It never changes, so a launch in flight is not affected by
/// what then happens to the graph.
///
/// Children are spliced in, and each unbranched run of one device's work becomes a single stage
/// with a Sequence. A launch costs a task for each stage, not for each node.
class Plan {
 public:
  /// `graph` and its children must have no cycles.
  Plan(const Graph& graph, bool uses_node_priorities);

  /// The plan for the same graph, which must still exist, after changes to its operations and to
  /// what it retains. Null if the stages no longer suit them.
  [[nodiscard]] std::shared_ptr<const Plan> revised() const;

  /// As Device::admit, for a launch from a queue on `launcher`. Also allocates what it needs.
  [[nodiscard]] bool admit(Device& launcher) const;

  /// Adds to `tasks` one for each stage, held back, which come between `entry` and `whole`.
  void unfold(Task& entry, const std::shared_ptr<Task>& whole,
              std::vector<std::shared_ptr<Task>>& tasks) const;

  [[nodiscard]] std::size_t stage_count() const { return stages_.size(); }
  [[nodiscard]] bool makes_calls() const { return makes_calls_; }

 private:
  using Index = std::size_t;

  /// A node of the graph or of a child. The start and the end of a child have none.
  struct Vertex {
    const Graph::Node* node;
    std::vector<Index> after;
    std::size_t dependants = 0;
  };

  struct Stage {
    std::vector<const Graph::Node*> nodes;
    std::shared_ptr<const Operation> first;
    std::shared_ptr<Steps> steps;  ///< Null unless more work can join it.
    std::vector<Index> after;
    bool is_leaf = true;
  };

  /// Returns the vertices of the leaves, or `after` for an empty graph.
  std::vector<Index> splice(const Graph& graph, const std::vector<Index>& after,
                            std::vector<Vertex>& vertices);
  /// An empty stage can take anything.
  bool try_to_extend(Stage& stage, const std::shared_ptr<const Operation>& operation) const;
  /// Gives each stage what its nodes do now. False if one cannot take that.
  bool bind();
  [[nodiscard]] std::optional<Priority> priority_of(const Operation& operation) const;
  static Command command_of(const Stage& stage);

  bool uses_node_priorities_;
  bool makes_calls_ = false;
  std::vector<Stage> stages_;  ///< Each after those that it depends on.
  std::vector<const Graph*> graphs_;
  std::vector<std::shared_ptr<const void>> retained_;
};

}  // namespace weft::core
