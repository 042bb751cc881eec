#include "api/cuda/graph.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "api/cuda/graph_node.hpp"

namespace weft::cuda {
namespace {

/// A handle is a graph's id above a node's number, which is 0 for the graph itself.
constexpr int number_bits = std::bit_width(core::Graph::most_nodes);

std::unordered_map<std::uint64_t, core::Graph*>& graphs_with_handles() {
  static auto* const graphs = new std::unordered_map<std::uint64_t, core::Graph*>;
  return *graphs;
}

core::Graph* find_graph(std::uint64_t id) {
  const auto found = graphs_with_handles().find(id);
  return found == graphs_with_handles().end() ? nullptr : found->second;
}

}  // namespace

std::recursive_mutex& graph_mutex() {
  static auto* const mutex = new std::recursive_mutex;  // Static destructors destroy graphs too.
  return *mutex;
}

GraphState::GraphState(core::Graph& graph) : id(graph.id()) {
  graphs_with_handles().emplace(id, &graph);
}

GraphState::~GraphState() { graphs_with_handles().erase(id); }

GraphState& state_of(core::Graph& graph) {
  if (!graph.view) {
    graph.view = std::make_shared<GraphState>(graph);
  }
  return *static_cast<GraphState*>(graph.view.get());
}

cudaGraph_t handle_of(core::Graph& graph) {
  return reinterpret_cast<cudaGraph_t>(state_of(graph).id << number_bits);
}

core::Graph& graph_of(cudaGraph_t handle) {
  const auto [id, number] = name_of(reinterpret_cast<cudaGraphNode_t>(handle));
  core::Graph* const graph = number == 0 ? find_graph(id) : nullptr;
  require(graph != nullptr, cudaErrorInvalidValue, "{} is not a live graph",
          static_cast<void*>(handle));
  return *graph;
}

cudaGraph_t give_to_application(const std::shared_ptr<core::Graph>& graph) {
  state_of(*graph).self = graph;
  return handle_of(*graph);
}

std::shared_ptr<core::Graph> take_from_application(core::Graph& graph) {
  GraphState& state = state_of(graph);
  require(state.self != nullptr, cudaErrorInvalidValue, "the graph belongs to a child graph node");
  require(!state.is_being_captured, cudaErrorIllegalState,
          "a stream is capturing into the graph. Call cudaStreamEndCapture first");
  return std::move(state.self);
}

void require_no_memory_nodes(core::Graph& graph, const char* what) {
  require(!state_of(graph).has_memory_nodes, cudaErrorNotSupported,
          "cannot {} a graph that has allocation or free nodes", what);
}

cudaGraphNode_t handle_of(core::NodeName name) {
  return name.number == 0
             ? nullptr
             : reinterpret_cast<cudaGraphNode_t>((name.graph_id << number_bits) | name.number);
}

core::NodeName name_of(cudaGraphNode_t handle) {
  const auto bits = reinterpret_cast<std::uintptr_t>(handle);
  return {bits >> number_bits, static_cast<core::Graph::Number>(bits & core::Graph::most_nodes)};
}

NodeReference node_of(cudaGraphNode_t handle) {
  const auto [id, number] = name_of(handle);
  core::Graph* const graph = find_graph(id);
  core::Graph::Node* const node = graph != nullptr ? graph->find(number) : nullptr;
  require(node != nullptr, cudaErrorInvalidValue, "{} is not a live graph node",
          static_cast<void*>(handle));
  return {*graph, number, *node};
}

core::Graph::Number number_in(core::Graph& graph, cudaGraphNode_t handle) {
  const NodeReference found = node_of(handle);
  require(&found.graph == &graph, cudaErrorInvalidValue, "the node {} is of another graph",
          static_cast<void*>(handle));
  return found.number;
}

std::uint64_t label_of(const cudaGraphEdgeData* data, std::size_t index) {
  return data == nullptr ? 0 : std::bit_cast<std::uint64_t>(data[index]);
}

// The other kinds of edge only permit an earlier start, so each is kept as a full dependency.
void check_edge(const core::Graph& graph, core::Graph::Link from, cudaGraphNodeType to) {
  if (from.label == 0) {
    return;
  }
  const auto data = std::bit_cast<cudaGraphEdgeData>(from.label);
  require(data.from_port <= cudaGraphKernelNodePortLaunchCompletion && data.to_port == 0 &&
              data.type <= cudaGraphDependencyTypeProgrammatic &&
              std::ranges::count(data.reserved, 0) == std::ssize(data.reserved),
          cudaErrorInvalidValue, "the edge's data are not valid");
  require(operation_of(graph.at(from.node)).type() == cudaGraphNodeTypeKernel,
          cudaErrorInvalidValue, "only an edge from a kernel node can have data");
  require(data.type == cudaGraphDependencyTypeDefault || to == cudaGraphNodeTypeKernel,
          cudaErrorInvalidValue, "a programmatic edge must lead to a kernel node");
}

Links links_of(core::Graph& graph, const cudaGraphNode_t* nodes, const cudaGraphEdgeData* data,
               std::size_t count) {
  require(count == 0 || nodes != nullptr, cudaErrorInvalidValue, "the dependencies are null");
  require(count <= graph.nodes().size(), cudaErrorInvalidValue,
          "there are {} dependencies, and the graph has {} nodes", count, graph.nodes().size());
  Links links;
  for (std::size_t index = 0; index < count; ++index) {
    links.push_back({number_in(graph, nodes[index]), label_of(data, index)});
  }
  if (count > 1) {
    Links sorted = links;
    std::ranges::sort(sorted, {}, &core::Graph::Link::node);
    require(std::ranges::adjacent_find(sorted, {}, &core::Graph::Link::node) == sorted.end(),
            cudaErrorInvalidValue, "a dependency is listed twice");
  }
  return links;
}

void write_label(std::uint64_t label, cudaGraphEdgeData* data, std::size_t index) {
  if (data != nullptr) {
    data[index] = std::bit_cast<cudaGraphEdgeData>(label);
  } else {
    require(label == 0, cudaErrorLossyQuery, "an edge has data, and there is no place for them");
  }
}

}  // namespace weft::cuda
