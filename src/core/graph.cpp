#include "core/graph.hpp"

#include <algorithm>
#include <atomic>
#include <queue>
#include <utility>

#include "base/error.hpp"

namespace weft::core {
namespace {

std::uint64_t next_graph_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

std::vector<Graph::Link> Graph::Node::in_order(const Edges& edges) {
  std::vector<std::pair<Number, Edge>> sorted(edges.begin(), edges.end());
  std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.second.serial; });
  std::vector<Link> links;
  links.reserve(sorted.size());
  for (const auto& [node, edge] : sorted) {
    links.push_back({node, edge.label});
  }
  return links;
}

Graph::Graph() : id_(next_graph_id()) {}

Graph::~Graph() {
  for (const auto& [number, node] : nodes_) {
    if (node.child_) {
      node.child_->parent_ = nullptr;
    }
  }
}

Graph::Node* Graph::find(Number number) {
  const auto found = nodes_.find(number);
  return found == nodes_.end() ? nullptr : &found->second;
}

Graph::Number Graph::add(std::shared_ptr<const Operation> operation, std::shared_ptr<Graph> child) {
  if (last_number_ == most_nodes) {
    fail(Cause::out_of_memory, "a graph cannot have more than {} nodes", most_nodes);
  }
  if (child) {
    check_room_for(*child);
    child->parent_ = this;
  }
  Node& node = nodes_.try_emplace(nodes_.end(), ++last_number_)->second;
  node.operation = std::move(operation);
  node.child_ = std::move(child);
  return last_number_;
}

void Graph::set_child(Number number, std::shared_ptr<Graph> child) {
  if (child) {
    check_room_for(*child);
    child->parent_ = this;
  }
  if (const std::shared_ptr<Graph> former = std::exchange(at(number).child_, std::move(child))) {
    former->parent_ = nullptr;
  }
}

void Graph::remove(Number number) {
  set_child(number, nullptr);
  const Node& node = at(number);
  for (const auto& [other, edge] : node.before_) {
    at(other).after_.erase(number);
  }
  for (const auto& [other, edge] : node.after_) {
    at(other).before_.erase(number);
  }
  nodes_.erase(number);
}

std::optional<std::uint64_t> Graph::edge(Number from, Number to) const {
  const Node::Edges& edges = at(from).after_;
  const auto found = edges.find(to);
  return found == edges.end() ? std::nullopt : std::optional(found->second.label);
}

void Graph::connect(Number from, Number to, std::uint64_t label) {
  const Node::Edge edge{++last_edge_, label};
  at(from).after_.try_emplace(to, edge);
  at(to).before_.try_emplace(from, edge);
}

void Graph::disconnect(Number from, Number to) {
  at(from).after_.erase(to);
  at(to).before_.erase(from);
}

Graph::Order Graph::order() const {
  Order order;
  order.nodes.reserve(nodes_.size());
  std::vector<std::size_t> unmet(last_number_ + 1);
  std::priority_queue<Number, std::vector<Number>, std::greater<>> ready;
  for (const auto& [number, node] : nodes_) {
    unmet[number] = node.before_.size();
    if (node.is_root()) {
      ready.push(number);
    }
  }
  while (!ready.empty()) {
    order.nodes.push_back(ready.top());
    ready.pop();
    for (const auto& [later, edge] : at(order.nodes.back()).after_) {
      if (--unmet[later] == 0) {
        ready.push(later);
      }
    }
  }
  if (order.nodes.size() == nodes_.size()) {
    return order;
  }
  // Every node that is left depends on another such, so a walk backwards must come round.
  const auto is_left = [&](const auto& entry) { return unmet[entry.first] != 0; };
  std::vector<bool> was_seen(unmet.size());
  order.on_cycle = std::ranges::find_if(nodes_, is_left)->first;
  while (!was_seen[order.on_cycle]) {
    was_seen[order.on_cycle] = true;
    order.on_cycle = std::ranges::find_if(at(order.on_cycle).before_, is_left)->first;
  }
  return order;
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->retained = retained;
  copy->original_id_ = id_;
  copy->nodes_ = nodes_;
  copy->last_number_ = copy->last_copied_ = last_number_;
  copy->last_edge_ = last_edge_;
  for (auto& [number, node] : copy->nodes_) {
    if (node.child_) {
      node.child_ = node.child_->clone();
      node.child_->parent_ = copy.get();
    }
  }
  return copy;
}

void Graph::check_room_for(const Graph& child) const {
  unsigned total = child.levels();
  for (const Graph* graph = this; graph != nullptr; graph = graph->parent_) {
    ++total;
  }
  if (total > most_levels) {
    fail(Cause::invalid_value, "graphs cannot be nested more than {} deep", most_levels);
  }
}

unsigned Graph::levels() const {
  unsigned below = 0;
  for (const auto& [number, node] : nodes_) {
    if (node.child_) {
      below = std::max(below, node.child_->levels());
    }
  }
  return below + 1;
}

}  // namespace weft::core
