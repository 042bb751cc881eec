#include "core/executable_graph.hpp"

#include "core/plan.hpp"

namespace weft::core {
namespace {

using Number = Graph::Number;

std::vector<Number> leaves_of(const Graph& graph) {
  std::vector<Number> leaves;
  for (const auto& [number, node] : graph.nodes()) {
    if (node.is_leaf()) {
      leaves.push_back(number);
    }
  }
  return leaves;
}

/// Nodes of one graph, each with its own partner in another.
class Pairing {
 public:
  /// False if either has another partner already.
  bool add(Number ours, Number theirs) {
    const auto [our_entry, is_new] = partner_of_ours_.try_emplace(ours, theirs);
    const auto their_entry = partner_of_theirs_.try_emplace(theirs, ours).first;
    if (is_new) {
      pairs.emplace_back(ours, theirs);
    }
    return our_entry->second == theirs && their_entry->second == ours;
  }

  std::vector<std::pair<Number, Number>> pairs;

 private:
  std::unordered_map<Number, Number> partner_of_ours_;
  std::unordered_map<Number, Number> partner_of_theirs_;
};

}  // namespace

std::optional<NodeName> find_cycle(const Graph& graph) {
  if (const Number number = graph.order().on_cycle; number != 0) {
    return NodeName{graph.id(), number};
  }
  for (const auto& [number, node] : graph.nodes()) {
    if (const auto found = node.child() ? find_cycle(*node.child()) : std::nullopt) {
      return found;
    }
  }
  return std::nullopt;
}

ExecutableGraph::ExecutableGraph(const Graph& graph, bool uses_node_priorities)
    : graph_(graph.clone()),
      uses_node_priorities_(uses_node_priorities),
      plan_(std::make_shared<Plan>(*graph_, uses_node_priorities)) {
  index(*graph_);
}

void ExecutableGraph::index(Graph& graph) {
  copies_[graph.original_id()] = &graph;
  for (const auto& [number, node] : graph.nodes()) {
    if (node.child()) {
      index(*node.child());
    }
  }
}

const Graph::Node* ExecutableGraph::find(NodeName name) const {
  const auto copy = copies_.find(name.graph_id);
  return copy == copies_.end() ? nullptr : copy->second->find(name.number);
}

Graph::Node& ExecutableGraph::edit(NodeName name) {
  has_changed_ = true;
  return copies_.at(name.graph_id)->at(name.number);
}

std::optional<ExecutableGraph::Mismatch> ExecutableGraph::update(const Graph& source,
                                                                 const Check& check) {
  return update(*graph_, source, check);
}

std::optional<ExecutableGraph::Mismatch> ExecutableGraph::update_child(NodeName name,
                                                                       const Graph& source,
                                                                       const Check& check) {
  return update(*find(name)->child(), source, check);
}

std::optional<ExecutableGraph::Mismatch> ExecutableGraph::update(Graph& target, const Graph& source,
                                                                 const Check& check) {
  Changes changes;
  if (const std::optional<Mismatch> mismatch = pair_up(target, source, check, changes)) {
    return mismatch;
  }
  has_changed_ = true;
  for (const auto& [ours, theirs] : changes.nodes) {
    ours->operation = theirs->operation;
  }
  for (const auto& [ours, theirs] : changes.graphs) {
    ours->retained = theirs->retained;
  }
  replay();  // The old plan must not keep what the graph no longer retains.
  return std::nullopt;
}

std::optional<ExecutableGraph::Mismatch> ExecutableGraph::pair_up(Graph& target,
                                                                  const Graph& source,
                                                                  const Check& check,
                                                                  Changes& changes) {
  const auto mismatch = [&](Number node, Number dependency = 0) {
    return Mismatch{{source.id(), node}, dependency};
  };
  if (target.nodes().size() != source.nodes().size()) {
    return mismatch(0);
  }
  const std::vector<Number> our_leaves = leaves_of(target);
  const std::vector<Number> their_leaves = leaves_of(source);
  if (our_leaves.size() != their_leaves.size()) {
    return mismatch(their_leaves.empty() ? 0 : their_leaves.back());
  }
  Pairing pairing;
  for (std::size_t index = 0; index < our_leaves.size(); ++index) {
    pairing.add(our_leaves[index], their_leaves[index]);
  }
  // With no cycle in the target, this reaches all its nodes.
  for (std::size_t done = 0; done < pairing.pairs.size(); ++done) {
    const auto [ours, theirs] = pairing.pairs[done];
    const std::vector<Graph::Link> our_links = target.at(ours).dependencies();
    const std::vector<Graph::Link> their_links = source.at(theirs).dependencies();
    if (our_links.size() != their_links.size()) {
      return mismatch(theirs);
    }
    for (std::size_t index = 0; index < our_links.size(); ++index) {
      if (!pairing.add(our_links[index].node, their_links[index].node) ||
          our_links[index].label != their_links[index].label) {
        return mismatch(theirs, their_links[index].node);
      }
    }
  }
  changes.graphs.emplace_back(&target, &source);
  for (const auto& [our_number, their_number] : pairing.pairs) {
    Graph::Node& ours = target.at(our_number);
    const Graph::Node& theirs = source.at(their_number);
    check(*ours.operation, *theirs.operation, {source.id(), their_number});
    if (!ours.child() != !theirs.child()) {
      return mismatch(their_number);
    }
    if (const auto inner =
            ours.child() ? pair_up(*ours.child(), *theirs.child(), check, changes) : std::nullopt) {
      return inner;
    }
    changes.nodes.emplace_back(&ours, &theirs);
  }
  return std::nullopt;
}

void ExecutableGraph::revise(
    const std::function<std::shared_ptr<const Operation>(const Operation&)>& revise) {
  for (const auto& [id, graph] : copies_) {
    for (const auto& [number, node] : graph->nodes()) {
      if (std::shared_ptr<const Operation> revised = revise(*node.operation)) {
        edit({id, number}).operation = std::move(revised);
      }
    }
  }
}

Replay ExecutableGraph::replay() {
  if (has_changed_) {
    const std::shared_ptr<const Plan> revised = plan_->revised();
    plan_ = revised ? revised : std::make_shared<Plan>(*graph_, uses_node_priorities_);
    has_changed_ = false;
  }
  return {plan_};
}

}  // namespace weft::core
