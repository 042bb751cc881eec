// The entry points for graphs and their shape.

#include <algorithm>
#include <set>

#include "api/cuda/graph.hpp"
#include "api/cuda/graph_node.hpp"

namespace weft::cuda {
namespace {

using Number = core::Graph::Number;

struct Edge {
  Number from = 0;
  Number to = 0;
  std::uint64_t label = 0;
};

/// Counts `items`, or else calls `write(index, item)` for each of the caller's places. Those past
/// the last item get an empty one.
template <class Item, class Write>
void answer(const std::vector<Item>& items, bool has_places, std::size_t* count_place,
            Write write) {
  std::size_t& count = out(count_place, "the count");
  for (std::size_t index = 0; has_places && index < count; ++index) {
    write(index, index < items.size() ? items[index] : Item{});
  }
  count = has_places ? std::min(count, items.size()) : items.size();
}

void answer_with_nodes(const core::Graph& graph, const Links& links, cudaGraphNode_t* nodes,
                       cudaGraphEdgeData* data, std::size_t* count) {
  require(nodes != nullptr || data == nullptr, cudaErrorInvalidValue,
          "there is a place for the edges' data, but none for their nodes");
  answer(links, nodes != nullptr, count, [&](std::size_t index, core::Graph::Link link) {
    write_label(link.label, data, index);
    nodes[index] = handle_of({graph.id(), link.node});
  });
}

void list_nodes(cudaGraph_t handle, bool only_roots, cudaGraphNode_t* nodes, std::size_t* count) {
  const core::Graph& graph = graph_of(handle);
  Links links;
  for (const auto& [number, node] : graph.nodes()) {
    if (!only_roots || node.is_root()) {
      links.push_back({number});
    }
  }
  answer_with_nodes(graph, links, nodes, nullptr, count);
}

/// A caller's list of distinct edges, which need not exist.
std::vector<Edge> edges_of(core::Graph& graph, const cudaGraphNode_t* from,
                           const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                           std::size_t count) {
  require(count == 0 || (from != nullptr && to != nullptr), cudaErrorInvalidValue,
          "a list of nodes is null");
  std::vector<Edge> edges;
  std::set<std::pair<Number, Number>> seen;
  for (std::size_t index = 0; index < count; ++index) {
    const Edge edge{number_in(graph, from[index]), number_in(graph, to[index]),
                    label_of(data, index)};
    require(edge.from != edge.to, cudaErrorInvalidValue, "a node cannot depend on itself");
    require(seen.emplace(edge.from, edge.to).second, cudaErrorInvalidValue,
            "dependency {} is listed twice", index);
    edges.push_back(edge);
  }
  return edges;
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return graph_call(__func__, [&] {
    cudaGraph_t& made = out(graph, "the place for the graph");
    require_flags(flags, 0);
    made = give_to_application(std::make_shared<core::Graph>());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return graph_call(__func__, [&] { take_from_application(graph_of(graph)); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return graph_call(__func__, [&] {
    cudaGraph_t& made = out(clone, "the place for the clone");
    core::Graph& graph = graph_of(original);
    require_no_memory_nodes(graph, "clone");
    made = give_to_application(graph.clone());
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return graph_call(__func__, [&] {
    const core::Graph& graph = graph_of(clone);
    const auto [graph_id, number] = name_of(original);
    require(graph.original_id() == graph_id && graph.has_copied(number), cudaErrorInvalidValue,
            "the graph has no clone of the node {}", static_cast<void*>(original));
    out(node, "the place for the node") = handle_of({graph.id(), number});
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_call(__func__, [&] { list_nodes(graph, false, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return graph_call(__func__, [&] { list_nodes(graph, true, nodes, count); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return graph_call(__func__, [&] {
    const NodeReference found = node_of(node);
    require_no_memory_nodes(found.graph, "remove a node from");
    found.graph.remove(found.number);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return graph_call(__func__, [&] { out(type, "type") = operation_of(node_of(node).node).type(); });
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 cudaGraphEdgeData* data, size_t* count) {
  return graph_call(__func__, [&] {
    const core::Graph& graph = graph_of(handle);
    require((from == nullptr) == (to == nullptr) && (from != nullptr || data == nullptr),
            cudaErrorInvalidValue, "there is no place for one end of the edges");
    std::vector<Edge> edges;
    for (const auto& [number, node] : graph.nodes()) {
      for (const core::Graph::Link& link : node.dependants()) {
        edges.push_back({number, link.node, link.label});
      }
    }
    answer(edges, from != nullptr, count, [&](std::size_t index, const Edge& edge) {
      write_label(edge.label, data, index);
      from[index] = handle_of({graph.id(), edge.from});
      to[index] = handle_of({graph.id(), edge.to});
    });
  });
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                            cudaGraphEdgeData* data, size_t* count) {
  return graph_call(__func__, [&] {
    const NodeReference found = node_of(node);
    answer_with_nodes(found.graph, found.node.dependencies(), nodes, data, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                              cudaGraphEdgeData* data, size_t* count) {
  return graph_call(__func__, [&] {
    const NodeReference found = node_of(node);
    answer_with_nodes(found.graph, found.node.dependants(), nodes, data, count);
  });
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t handle, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                        size_t count) {
  return graph_call(__func__, [&] {
    core::Graph& graph = graph_of(handle);
    const std::vector<Edge> edges = edges_of(graph, from, to, data, count);
    for (const Edge& edge : edges) {
      require(!graph.edge(edge.from, edge.to), cudaErrorInvalidValue,
              "dependency {} exists already", &edge - edges.data());
      check_edge(graph, {edge.from, edge.label}, operation_of(graph.at(edge.to)).type());
    }
    for (const Edge& edge : edges) {
      graph.connect(edge.from, edge.to, edge.label);
    }
  });
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t handle, const cudaGraphNode_t* from,
                                           const cudaGraphNode_t* to, const cudaGraphEdgeData* data,
                                           size_t count) {
  return graph_call(__func__, [&] {
    core::Graph& graph = graph_of(handle);
    const std::vector<Edge> edges = edges_of(graph, from, to, data, count);
    for (const Edge& edge : edges) {
      require_no_memory_nodes(graph, "remove a dependency from");
      require(graph.edge(edge.from, edge.to) == edge.label, cudaErrorInvalidValue,
              "dependency {} does not exist, or has other data", &edge - edges.data());
    }
    for (const Edge& edge : edges) {
      graph.disconnect(edge.from, edge.to);
    }
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}
