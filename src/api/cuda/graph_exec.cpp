#include "api/cuda/graph_exec.hpp"

#include <utility>

#include "api/cuda/graph_node.hpp"

namespace weft::cuda {
namespace {

struct Objection {
  cudaGraphExecUpdateResult result;
  const char* reason;
};

bool has_rows(const cudaMemcpy3DParms& copy) {
  return copy.extent.height > 1 || copy.extent.depth > 1;
}

std::optional<Objection> object_to_kernel(const NodeOperation& before, const NodeOperation& now,
                                          bool uses_priorities) {
  if (before.context != now.context) {
    return {{cudaGraphExecUpdateErrorUnsupportedFunctionChange, "a kernel's device cannot change"}};
  }
  if (std::get<core::Launch>(before.command).is_cooperative !=
      std::get<core::Launch>(now.command).is_cooperative) {
    return {{cudaGraphExecUpdateErrorAttributesChanged,
             "a kernel cannot start or stop being cooperative"}};
  }
  if (uses_priorities && before.attribute(cudaKernelNodeAttributePriority).priority !=
                             now.attribute(cudaKernelNodeAttributePriority).priority) {
    return {{cudaGraphExecUpdateErrorAttributesChanged, "a kernel's priority cannot change"}};
  }
  return std::nullopt;
}

/// Weft could make any of these changes, but a program that relied on that would fail on a GPU.
std::optional<Objection> object_to_change(const NodeOperation& before, const NodeOperation& now,
                                          bool uses_priorities) {
  if (before.type() != now.type()) {
    return {{cudaGraphExecUpdateErrorNodeTypeChanged, "a node's type cannot change"}};
  }
  if (now.type() == cudaGraphNodeTypeKernel) {
    return object_to_kernel(before, now, uses_priorities);
  }
  if (is_on_host(before.from) != is_on_host(now.from) ||
      is_on_host(before.to) != is_on_host(now.to)) {
    return {{cudaGraphExecUpdateErrorParametersChanged,
             "host memory and device memory cannot take each other's place"}};
  }
  if (now.type() == cudaGraphNodeTypeMemset) {
    const auto shape = [](const cudaMemsetParamsV2& fill) {
      return fill.height == 1 ? std::array<std::size_t, 4>{}
                              : std::array<std::size_t, 4>{fill.height, fill.width, fill.pitch,
                                                           fill.elementSize};
    };
    if (shape(before.parameters.memset) != shape(now.parameters.memset)) {
      return {
          {cudaGraphExecUpdateErrorParametersChanged, "the shape of a 2D memset cannot change"}};
    }
  }
  return std::nullopt;
}

}  // namespace

GraphExec::GraphExec(Context& context, const core::Graph& graph, std::uint64_t flags)
    : context_(context),
      flags_(flags),
      graph_(graph, (flags & cudaGraphInstantiateFlagUseNodePriority) != 0),
      memory_(graph) {
  allow_for_larger_allocations();
}

void GraphExec::launch(Stream& stream) {
  stream.capture().refuse_to("launch a graph in");
  std::unique_lock hold_graphs(graph_mutex(), std::defer_lock);
  if (has_memory_) {
    hold_graphs.lock();
  }
  const std::scoped_lock hold(mutex_);
  allow_for_larger_allocations();
  std::vector<core::Event*> after =
      memory_.prepare((flags_ & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0);
  if (last_launch_ && !last_launch_->is_past()) {
    after.push_back(last_launch_.get());
  }
  last_launch_ = stream.submit(graph_.replay(), after);
  memory_.note_launch(last_launch_);
}

void GraphExec::allow_for_larger_allocations() {
  if (context_.gpu() == nullptr) {
    bound_.raise_in(graph_);
  }
}

const core::Graph::Node& GraphExec::node(core::NodeName name) const {
  const core::Graph::Node* const found = graph_.find(name);
  require(found != nullptr, cudaErrorInvalidValue,
          "the node {} was not in the graph when this was instantiated",
          static_cast<void*>(handle_of(name)));
  return *found;
}

const core::Graph::Node& GraphExec::switchable_node(core::NodeName name) const {
  const NodeOperation& operation = operation_of(node(name));
  require(core::needs_device(operation.command), cudaErrorInvalidValue,
          "{} nodes cannot be disabled", noun_for(operation.type()));
  return node(name);
}

bool GraphExec::is_enabled(core::NodeName name) {
  const std::scoped_lock hold(mutex_);
  return switchable_node(name).is_enabled;
}

void GraphExec::set_enabled(core::NodeName name, bool is_enabled) {
  const std::scoped_lock hold(mutex_);
  if (switchable_node(name).is_enabled != is_enabled) {
    graph_.edit(name).is_enabled = is_enabled;
  }
}

core::ExecutableGraph::Check GraphExec::check_for(cudaError_t code,
                                                  cudaGraphExecUpdateResultInfo& result) const {
  return [this, code, &result](const core::Operation& before, const core::Operation& now,
                               core::NodeName name) {
    if (const std::optional<Objection> objection = object_to_change(
            static_cast<const NodeOperation&>(before), static_cast<const NodeOperation&>(now),
            (flags_ & cudaGraphInstantiateFlagUseNodePriority) != 0)) {
      result = {objection->result, handle_of(name), nullptr};
      refuse(code, "in an executable graph, {}", objection->reason);
    }
  };
}

void GraphExec::set_parameters(core::NodeName name, const cudaGraphNodeParams& parameters) {
  const std::scoped_lock hold(mutex_);
  const core::Graph::Node& former = node(name);
  std::shared_ptr<NodeOperation> operation = remake_operation(former, parameters);
  cudaGraphExecUpdateResultInfo ignored{};
  const core::ExecutableGraph::Check check = check_for(cudaErrorInvalidValue, ignored);
  if (former.child()) {
    core::Graph& source = graph_of(parameters.graph.graph);
    require_no_memory_nodes(source, "update a child from");
    require(!graph_.update_child(name, source, check), cudaErrorInvalidValue,
            "the graph's nodes and edges are not those of the child that it would replace");
    bound_.forget();
    return;
  }
  if (parameters.type == cudaGraphNodeTypeMemcpy) {
    require(!has_rows(parameters.memcpy.copyParams) &&
                !has_rows(operation_of(former).parameters.memcpy.copyParams),
            cudaErrorInvalidValue, "in an executable graph, only a 1D copy can be changed");
  }
  check(*former.operation, *operation, name);
  graph_.edit(name).operation = std::move(operation);
}

void GraphExec::update(const core::Graph& graph, cudaGraphExecUpdateResultInfo& result) {
  const std::scoped_lock hold(mutex_);
  if (const auto mismatch =
          graph_.update(graph, check_for(cudaErrorGraphExecUpdateFailure, result))) {
    result = {cudaGraphExecUpdateErrorTopologyChanged, handle_of(mismatch->node),
              handle_of({mismatch->node.graph_id, mismatch->dependency})};
    refuse(cudaErrorGraphExecUpdateFailure,
           "the graph's nodes and edges are not those that were instantiated");
  }
  memory_ = MemoryUse(graph);
  bound_.forget();
  result = {cudaGraphExecUpdateSuccess};
}

}  // namespace weft::cuda
