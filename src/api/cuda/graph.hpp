#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "api/cuda/context.hpp"
#include "core/callback_thread.hpp"
#include "core/executable_graph.hpp"

/// The handles of graphs and nodes, and CUDA's rules for changing a graph's shape.
///
/// One lock guards all graphs and captures, and everything here needs it. Launches do not.
namespace weft::cuda {

class GraphMemory;

using Links = std::vector<core::Graph::Link>;

std::recursive_mutex& graph_mutex();

/// The boundary of an entry point that holds the lock.
template <class Body>
cudaError_t graph_call(const char* entry, Body body) {
  const cudaError_t code = boundary(entry, [&] {
    current_context();
    const std::scoped_lock hold(graph_mutex());
    body();
  });
  core::let_callbacks_finish();  // The destructors of user objects.
  return code;
}

/// What CUDA keeps for a graph that has a handle.
struct GraphState {
  explicit GraphState(core::Graph& graph);
  GraphState(const GraphState&) = delete;
  GraphState& operator=(const GraphState&) = delete;
  ~GraphState();

  std::uint64_t id;
  std::shared_ptr<core::Graph> self;  ///< Null if a node owns the graph, and not the application.
  bool is_being_captured = false;
  bool has_memory_nodes = false;  ///< Itself or in a child.
  std::weak_ptr<const void> executable;
  /// What each free node has left for a later allocation node to use again.
  std::map<core::Graph::Number, std::shared_ptr<GraphMemory>> spare_memory;
};

/// Gives the graph a handle, if it has none.
GraphState& state_of(core::Graph& graph);
cudaGraph_t handle_of(core::Graph& graph);
core::Graph& graph_of(cudaGraph_t handle);

/// Makes the application the graph's owner.
cudaGraph_t give_to_application(const std::shared_ptr<core::Graph>& graph);
/// Refuses unless the application owns the graph and is free to part with it.
std::shared_ptr<core::Graph> take_from_application(core::Graph& graph);

/// Refuses to do `what` to a graph with allocation or free nodes.
void require_no_memory_nodes(core::Graph& graph, const char* what);

/// A node's handle is its name, so it also finds the node in an executable graph or a clone.
cudaGraphNode_t handle_of(core::NodeName name);
core::NodeName name_of(cudaGraphNode_t handle);

struct NodeReference {
  core::Graph& graph;
  core::Graph::Number number;
  core::Graph::Node& node;
};

NodeReference node_of(cudaGraphNode_t handle);
/// Refuses a node of any other graph.
core::Graph::Number number_in(core::Graph& graph, cudaGraphNode_t handle);

/// The label for an edge's data, which may be null.
std::uint64_t label_of(const cudaGraphEdgeData* data, std::size_t index);
/// Refuses data that such an edge cannot have.
void check_edge(const core::Graph& graph, core::Graph::Link from, cudaGraphNodeType to);
/// A caller's list of distinct nodes of `graph`.
Links links_of(core::Graph& graph, const cudaGraphNode_t* nodes, const cudaGraphEdgeData* data,
               std::size_t count);

/// Refuses if there is no place for a label that says something.
void write_label(std::uint64_t label, cudaGraphEdgeData* data, std::size_t index);

}  // namespace weft::cuda
