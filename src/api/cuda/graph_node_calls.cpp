// The entry points that add nodes, and that read and change their parameters.

#include <bit>

#include "api/cuda/graph_exec.hpp"
#include "api/cuda/graph_node.hpp"

namespace weft::cuda {
namespace {

using Parameters = cudaGraphNodeParams;

/// Where a new node goes.
struct Site {
  cudaGraphNode_t* node;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  std::size_t count;
  const cudaGraphEdgeData* data = nullptr;
};

void add_at(const Site& site, Parameters& parameters) {
  cudaGraphNode_t& made = out(site.node, "the place for the node");
  core::Graph& graph = graph_of(site.graph);
  const Links links = links_of(graph, site.dependencies, site.data, site.count);
  made = handle_of({graph.id(), add_node(graph, links, parameters, current_context())});
}

// Each of these three takes a function that gives the parameters, and the arguments for it.

template <class Describe, class... Arguments>
cudaError_t add(const char* entry, const Site& site, Describe describe, Arguments... arguments) {
  return graph_call(entry, [&] {
    Parameters parameters = describe(arguments...);
    add_at(site, parameters);
  });
}

template <class Describe, class... Arguments>
cudaError_t set(const char* entry, cudaGraphNode_t node, Describe describe,
                Arguments... arguments) {
  return graph_call(entry, [&] { set_parameters(node_of(node), describe(arguments...)); });
}

template <class Describe, class... Arguments>
cudaError_t update(const char* entry, cudaGraphExec_t executable, cudaGraphNode_t node,
                   Describe describe, Arguments... arguments) {
  return graph_call(entry, [&] {
    unwrap<GraphExec>(executable).set_parameters(name_of(node), describe(arguments...));
  });
}

/// Writes to `place` what `read` takes from the node's parameters.
template <class T, class Read>
cudaError_t get(const char* entry, cudaGraphNode_t node, cudaGraphNodeType type, T* place,
                Read read) {
  return graph_call(entry, [&] {
    const Parameters& parameters = operation_of(node_of(node).node, type).parameters;
    T& answer = out(place, "the place for the answer");
    if constexpr (std::is_pointer_v<T>) {
      answer = read(parameters);
    } else {
      answer = std::bit_cast<T>(read(parameters));
    }
  });
}

/// The structures of the typed calls have twins in the union.
template <class Twin, class T>
Twin twin_of(const T* parameters) {
  return std::bit_cast<Twin>(out(parameters, "the node's parameters"));
}

Parameters any(const Parameters* parameters) { return out(parameters, "the node's parameters"); }

Parameters empty() { return {.type = cudaGraphNodeTypeEmpty}; }

Parameters kernel(const cudaKernelNodeParams* parameters) {
  return {.type = cudaGraphNodeTypeKernel, .kernel = twin_of<cudaKernelNodeParamsV2>(parameters)};
}

Parameters copy_3d(const cudaMemcpy3DParms* parameters) {
  return {.type = cudaGraphNodeTypeMemcpy, .memcpy = {.copyParams = out(parameters, "the copy")}};
}

Parameters as_copy(const Transfer& transfer, cudaMemcpyKind kind) {
  require(core::needs_device(transfer.command), cudaErrorInvalidValue,
          "a memcpy node cannot be empty");
  Parameters parameters = describe(transfer);
  parameters.memcpy.copyParams.kind = kind;
  return parameters;
}

Parameters copy_1d(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return as_copy(make_copy(to, from, bytes, kind), kind);
}

Parameters to_symbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                     cudaMemcpyKind kind) {
  return as_copy(make_copy_to_symbol(symbol, from, bytes, offset, kind), kind);
}

Parameters from_symbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                       cudaMemcpyKind kind) {
  return as_copy(make_copy_from_symbol(to, symbol, bytes, offset, kind), kind);
}

Parameters fill(const cudaMemsetParams* parameters) {
  return {.type = cudaGraphNodeTypeMemset, .memset = twin_of<cudaMemsetParamsV2>(parameters)};
}

Parameters host(const cudaHostNodeParams* parameters) {
  return {.type = cudaGraphNodeTypeHost, .host = twin_of<cudaHostNodeParamsV2>(parameters)};
}

Parameters child_graph(cudaGraph_t graph) {
  return {.type = cudaGraphNodeTypeGraph, .graph = {graph}};
}

Parameters event_record(cudaEvent_t event) {
  return {.type = cudaGraphNodeTypeEventRecord, .eventRecord = {event}};
}

Parameters event_wait(cudaEvent_t event) {
  return {.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event}};
}

Parameters memory_free(void* pointer) {
  return {.type = cudaGraphNodeTypeMemFree, .free = {pointer}};
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph,
                                const cudaGraphNode_t* dependencies, const cudaGraphEdgeData* data,
                                size_t count, cudaGraphNodeParams* parameters) {
  return graph_call(__func__, [&] {
    add_at({node, graph, dependencies, count, data}, out(parameters, "the node's parameters"));
  });
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies, size_t count,
                             cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode_v2(node, graph, dependencies, nullptr, count, parameters);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return set(__func__, node, any, parameters);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return update(__func__, executable, node, any, parameters);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* dependencies, size_t count) {
  return add(__func__, {node, graph, dependencies, count}, empty);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add(__func__, {node, graph, dependencies, count}, kernel, parameters);
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return get(__func__, node, cudaGraphNodeTypeKernel, parameters,
             [](const Parameters& own) { return own.kernel; });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return set(__func__, node, kernel, parameters);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return update(__func__, executable, node, kernel, parameters);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add(__func__, {node, graph, dependencies, count}, copy_3d, parameters);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return get(__func__, node, cudaGraphNodeTypeMemcpy, parameters,
             [](const Parameters& own) { return own.memcpy.copyParams; });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return set(__func__, node, copy_3d, parameters);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return update(__func__, executable, node, copy_3d, parameters);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add(__func__, {node, graph, dependencies, count}, copy_1d, to, from, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set(__func__, node, copy_1d, to, from, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void* to, const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return update(__func__, executable, node, copy_1d, to, from, bytes, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add(__func__, {node, graph, dependencies, count}, to_symbol, symbol, from, bytes, offset,
             kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return set(__func__, node, to_symbol, symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable,
                                                     cudaGraphNode_t node, const void* symbol,
                                                     const void* from, size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return update(__func__, executable, node, to_symbol, symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count,
                                             void* to, const void* symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return add(__func__, {node, graph, dependencies, count}, from_symbol, to, symbol, bytes, offset,
             kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return set(__func__, node, from_symbol, to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable,
                                                       cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return update(__func__, executable, node, from_symbol, to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* dependencies, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add(__func__, {node, graph, dependencies, count}, fill, parameters);
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return get(__func__, node, cudaGraphNodeTypeMemset, parameters,
             [](const Parameters& own) { return own.memset; });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set(__func__, node, fill, parameters);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return update(__func__, executable, node, fill, parameters);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* dependencies, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add(__func__, {node, graph, dependencies, count}, host, parameters);
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return get(__func__, node, cudaGraphNodeTypeHost, parameters,
             [](const Parameters& own) { return own.host; });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set(__func__, node, host, parameters);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return update(__func__, executable, node, host, parameters);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* dependencies, size_t count,
                                       cudaGraph_t child) {
  return add(__func__, {node, graph, dependencies, count}, child_graph, child);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return graph_call(__func__, [&] {
    const NodeReference found = node_of(node);
    operation_of(found.node, cudaGraphNodeTypeGraph);
    out(child, "the place for the graph") = handle_of(*found.node.child());
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return update(__func__, executable, node, child_graph, child);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* dependencies, size_t count,
                                        cudaEvent_t event) {
  return add(__func__, {node, graph, dependencies, count}, event_record, event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(__func__, node, cudaGraphNodeTypeEventRecord, event,
             [](const Parameters& own) { return own.eventRecord.event; });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set(__func__, node, event_record, event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return update(__func__, executable, node, event_record, event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* dependencies, size_t count,
                                      cudaEvent_t event) {
  return add(__func__, {node, graph, dependencies, count}, event_wait, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return get(__func__, node, cudaGraphNodeTypeWaitEvent, event,
             [](const Parameters& own) { return own.eventWait.event; });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set(__func__, node, event_wait, event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return update(__func__, executable, node, event_wait, event);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* dependencies, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return graph_call(__func__, [&] {
    Parameters allocation{.type = cudaGraphNodeTypeMemAlloc,
                          .alloc = twin_of<cudaMemAllocNodeParamsV2>(parameters)};
    add_at({node, graph, dependencies, count}, allocation);
    parameters->dptr = allocation.alloc.dptr;
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return get(__func__, node, cudaGraphNodeTypeMemAlloc, parameters,
             [](const Parameters& own) { return own.alloc; });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* dependencies, size_t count,
                                    void* pointer) {
  return add(__func__, {node, graph, dependencies, count}, memory_free, pointer);
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* place) {
  return get(__func__, node, cudaGraphNodeTypeMemFree, static_cast<void**>(place),
             [](const Parameters& own) { return own.free.dptr; });
}
