#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/command.hpp"
#include "core/device.hpp"
#include "core/dump/listing.hpp"

namespace weft::core {

/// What a node of a graph does. Once it is in a node it never changes, so copies of the graph and
/// launches in flight share it. An API derives from it to remember the node's parameters.
struct Operation {
  Operation() = default;
  Operation(const Operation&) = default;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  Command command;
  /// Makes a call to run in place of `command`, at each launch and in the order of Graph::order.
  std::function<Call()> make_call;
  Device* device = nullptr;  ///< Null for that of the queue which launches the graph.
  std::optional<Priority> priority;
  /// Sees the node's task at each launch, before it can start and after those of the nodes that it
  /// depends on. It may keep the task, or make it follow other events.
  std::function<void(const std::shared_ptr<Task>&)> on_launch;
};

/// Operations, and the order between them. Not thread-safe.
class Graph : public std::enable_shared_from_this<Graph> {
 public:
  /// Nodes count from 1 in the order of their making, and keep their numbers in a copy.
  using Number = std::uint32_t;
  static constexpr Number most_nodes = (Number{1} << 28) - 1;
  /// Of graphs within graphs, which is all that anything here recurses over.
  static constexpr unsigned most_levels = 1000;

  /// An edge, as seen from one of its ends.
  struct Link {
    Number node = 0;
    std::uint64_t label = 0;  ///< Means something only to the API.
  };

  class Node {
   public:
    std::shared_ptr<const Operation> operation;
    bool is_enabled = true;  ///< Otherwise its operation is left out.

    /// If there is one, it runs in place of the operation's command.
    [[nodiscard]] const std::shared_ptr<Graph>& child() const { return child_; }
    /// Both are in the order in which the edges were made.
    [[nodiscard]] std::vector<Link> dependencies() const { return in_order(before_); }
    [[nodiscard]] std::vector<Link> dependants() const { return in_order(after_); }
    [[nodiscard]] bool is_root() const { return before_.empty(); }
    [[nodiscard]] bool is_leaf() const { return after_.empty(); }

   private:
    friend class Graph;

    struct Edge {
      std::uint64_t serial;
      std::uint64_t label;
    };
    using Edges = std::map<Number, Edge>;

    static std::vector<Link> in_order(const Edges& edges);

    std::shared_ptr<Graph> child_;
    Edges before_;
    Edges after_;
  };

  /// Every node after those that it depends on, unless there is a cycle, and otherwise in the order
  /// of their making.
  struct Order {
    std::vector<Number> nodes;
    Number on_cycle = 0;
  };

  /// Objects that live as long as the graph, its copies and their launches, each with a count.
  using Retained = std::unordered_map<std::shared_ptr<const void>, std::uint64_t>;

  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  /// Never 0, and never used again.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  /// The graph of which this one is a child, if any.
  [[nodiscard]] Graph* parent() const { return parent_; }

  [[nodiscard]] const std::map<Number, Node>& nodes() const { return nodes_; }
  [[nodiscard]] Node* find(Number number);
  [[nodiscard]] Node& at(Number number) { return nodes_.at(number); }
  [[nodiscard]] const Node& at(Number number) const { return nodes_.at(number); }

  /// `child` must have no parent yet, and must not contain this graph.
  Number add(std::shared_ptr<const Operation> operation, std::shared_ptr<Graph> child = nullptr);
  void set_child(Number number, std::shared_ptr<Graph> child);
  /// Fails if that child would make the nesting too deep.
  void check_room_for(const Graph& child) const;
  /// With its edges.
  void remove(Number number);

  /// The edge's label, if there is such an edge.
  [[nodiscard]] std::optional<std::uint64_t> edge(Number from, Number to) const;
  /// Does nothing if the edge is there already.
  void connect(Number from, Number to, std::uint64_t label = 0);
  void disconnect(Number from, Number to);

  [[nodiscard]] Order order() const;

  /// With copies of its children.
  [[nodiscard]] std::shared_ptr<Graph> clone() const;
  /// The id of the graph of which this is a copy, or 0.
  [[nodiscard]] std::uint64_t original_id() const { return original_id_; }
  /// Whether this graph has a copy of that node of its original.
  [[nodiscard]] bool has_copied(Number number) const {
    return number <= last_copied_ && nodes_.contains(number);
  }

  Retained retained;
  /// What an API keeps for this one graph. Copies start without it.
  std::shared_ptr<void> view;

 private:
  [[nodiscard]] unsigned levels() const;

  std::uint64_t id_;
  std::uint64_t original_id_ = 0;
  Graph* parent_ = nullptr;
  std::map<Number, Node> nodes_;
  Number last_number_ = 0;
  Number last_copied_ = 0;
  std::uint64_t last_edge_ = 0;
  dump::Listing listing_{dump::Kind::graph};
};

}  // namespace weft::core
