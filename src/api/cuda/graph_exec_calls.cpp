// The entry points that make, update and launch executable graphs.

#include "api/cuda/graph_exec.hpp"

namespace weft::cuda {
namespace {

void instantiate(cudaGraphExec_t* handle, cudaGraph_t source, cudaGraphInstantiateParams& request) {
  request.errNode_out = nullptr;
  request.result_out = cudaGraphInstantiateError;
  cudaGraphExec_t& made = out(handle, "the place for the executable graph");
  core::Graph& graph = graph_of(source);
  require((request.flags & cudaGraphInstantiateFlagDeviceLaunch) == 0, cudaErrorNotSupported,
          "launching a graph from the device is not supported");
  constexpr std::uint64_t lasting_flags =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority;
  require((request.flags & ~(lasting_flags | cudaGraphInstantiateFlagUpload)) == 0,
          cudaErrorInvalidValue, "the flags {:#x} are not valid here", request.flags);
  if (const std::optional<core::NodeName> node = core::find_cycle(graph)) {
    request.errNode_out = handle_of(*node);
    request.result_out = cudaGraphInstantiateInvalidStructure;
    refuse(cudaErrorInvalidValue, "the graph has a cycle through the node {}",
           static_cast<void*>(request.errNode_out));
  }
  GraphState& state = state_of(graph);
  if (!state.executable.expired() || graph.parent() != nullptr) {
    require_no_memory_nodes(graph, "make a second executable graph of");
  }
  const auto executable =
      std::make_shared<GraphExec>(current_context(), graph, request.flags & lasting_flags);
  [[maybe_unused]] static const bool ends_at_reset = at_every_reset([](Context& context) {
    withdraw_if<GraphExec>([&](const GraphExec& each) { return &each.context() == &context; });
  });
  state.executable = executable;
  made = publish(executable);
  request.result_out = cudaGraphInstantiateSuccess;
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return graph_call(__func__,
                    [&] { instantiate(executable, graph, out(parameters, "parameters")); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  return graph_call(__func__, [&] {
    cudaGraphInstantiateParams parameters{.flags = flags};
    instantiate(executable, graph, parameters);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return graph_call(__func__, [&] { withdraw<GraphExec>(executable); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return graph_call(__func__, [&] { out(flags, "flags") = unwrap<GraphExec>(executable).flags(); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* result) {
  if (result != nullptr) {
    *result = {cudaGraphExecUpdateError};
  }
  return graph_call(__func__, [&] {
    unwrap<GraphExec>(executable).update(graph_of(graph), out(result, "the place for the result"));
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned* is_enabled) {
  return graph_call(__func__, [&] {
    out(is_enabled, "the place for the answer") =
        unwrap<GraphExec>(executable).is_enabled(name_of(node)) ? 1 : 0;
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
  return graph_call(
      __func__, [&] { unwrap<GraphExec>(executable).set_enabled(name_of(node), is_enabled != 0); });
}

// An executable graph is already where the CPU runs it from, so there is nothing to move.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return boundary(__func__, [&] {
    unwrap<GraphExec>(executable);
    stream_of(stream).capture().refuse_to("upload a graph in");
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return boundary(__func__, [&] { unwrap<GraphExec>(executable).launch(stream_of(stream)); });
}
