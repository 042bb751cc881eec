#include "api/cuda/graph_node.hpp"

#include <algorithm>
#include <cstring>

#include "api/cuda/event.hpp"
#include "api/cuda/graph_memory.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/library_node.hpp"
#include "api/cuda/registry.hpp"

namespace weft::cuda {
namespace {

void make_kernel(NodeOperation& operation) {
  cudaKernelNodeParamsV2& kernel = operation.parameters.kernel;
  require(kernel.kernelParams == nullptr || kernel.extra == nullptr, cudaErrorInvalidValue,
          "the arguments are given both as kernelParams and as extra");
  const image::Kernel& signature =
      find_function(*operation.context, kernel.func).kernel->signature();
  std::optional<Arguments> extra;
  if (kernel.extra != nullptr) {
    kernel.kernelParams = extra.emplace(unpack_extra(kernel.extra, signature)).addresses.data();
  }
  core::Launch launch = make_launch(
      *operation.context,
      {kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes, kernel.kernelParams,
       operation.attribute(cudaKernelNodeAttributeCooperative).cooperative != 0});
  // A second copy, since programs write through what they read back.
  const auto arguments = std::make_shared<Arguments>(launch.arguments, signature);
  kernel.kernelParams = arguments->addresses.data();
  kernel.extra = nullptr;
  operation.pointees = arguments;
  operation.command = std::move(launch);
  operation.priority =
      to_core_priority(operation.attribute(cudaKernelNodeAttributePriority).priority);
}

void make_transfer(NodeOperation& operation, Transfer transfer) {
  require(core::needs_device(transfer.command), cudaErrorInvalidValue, "a {} node cannot be empty",
          noun_for(operation.type()));
  operation.command = std::move(transfer.command);
  operation.from = transfer.from;
  operation.to = transfer.to;
}

void make_host_call(NodeOperation& operation) {
  const cudaHostNodeParamsV2 host = operation.parameters.host;
  require(host.fn != nullptr, cudaErrorInvalidValue, "the function is null");
  if (std::shared_ptr<const LibraryNode> node = LibraryNode::find(host)) {
    operation.command = node->command();
    if (node->makes_call()) {
      operation.make_call = [node] { return node->make_call(); };
    }
    operation.pointees = std::move(node);
  } else {
    operation.command = host_function([host] { host.fn(host.userData); });
  }
}

std::shared_ptr<Event> event_for_node(cudaEvent_t handle) {
  require(handle != nullptr, cudaErrorInvalidValue, "the event is null");
  std::shared_ptr<Event> event = share<Event>(handle);
  require(event->shared() == nullptr, cudaErrorNotSupported,
          "interprocess events in graphs are not supported");
  return event;
}

void make_event_record(NodeOperation& operation) {
  const std::shared_ptr<Event> event = event_for_node(operation.parameters.eventRecord.event);
  operation.command = core::Marker{event->is_timed()};
  operation.on_launch = [event](const auto& task) { event->stand_for(task); };
}

void make_event_wait(NodeOperation& operation) {
  operation.on_launch =
      [event = event_for_node(operation.parameters.eventWait.event)](const auto& task) {
        if (const std::shared_ptr<core::Task> marker = event->marker()) {
          core::Task::follow(task, *marker, core::Task::Link::order);
        }
      };
}

/// The graph that a new child graph node of `parent` will own.
std::shared_ptr<core::Graph> adopt(core::Graph& parent, const cudaChildGraphNodeParams& request) {
  core::Graph& child = graph_of(request.graph);
  require_enumerator(request.ownership, cudaGraphChildGraphOwnershipMove, "kind of ownership");
  require(&child != &parent, cudaErrorInvalidValue, "a graph cannot be its own child");
  if (request.ownership == cudaGraphChildGraphOwnershipClone) {
    require_no_memory_nodes(child, "embed a copy of");
    return child.clone();
  }
  for (const core::Graph* outer = &parent; outer != nullptr; outer = outer->parent()) {
    require(outer != &child, cudaErrorInvalidValue, "a graph cannot be moved into its own child");
  }
  parent.check_room_for(child);
  require(parent.parent() == nullptr || !state_of(child).has_memory_nodes, cudaErrorNotSupported,
          "a child graph cannot be given allocation or free nodes");
  std::shared_ptr<core::Graph> moved = take_from_application(child);
  state_of(parent).has_memory_nodes |= state_of(child).has_memory_nodes;
  return moved;
}

cudaMemcpyKind direction_of(const Transfer& transfer) {
  if (is_on_host(transfer.from)) {
    return is_on_host(transfer.to) ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
  }
  return is_on_host(transfer.to) ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

cudaPitchedPtr rows_of(const core::Region& region, const core::Extent& extent) {
  return {region.address_in(core::host), region.row_pitch, extent[0],
          region.row_pitch == 0 ? extent[1] : region.slice_pitch / region.row_pitch};
}

}  // namespace

cudaKernelNodeAttrValue NodeOperation::attribute(cudaKernelNodeAttrID id) const {
  const auto found = attributes.find(id);
  return found == attributes.end() ? cudaKernelNodeAttrValue{} : found->second;
}

const char* noun_for(cudaGraphNodeType type) {
  constexpr std::array nouns{"kernel",
                             "memcpy",
                             "memset",
                             "host",
                             "child graph",
                             "empty",
                             "event wait",
                             "event record",
                             "semaphore signal",
                             "semaphore wait",
                             "memory allocation",
                             "memory free"};
  if (type == cudaGraphNodeTypeConditional) {
    return "conditional";
  }
  require_enumerator(type, cudaGraphNodeTypeMemFree, "type of node");
  return nouns.at(type);
}

const NodeOperation& operation_of(const core::Graph::Node& node, cudaGraphNodeType type) {
  const NodeOperation& operation = operation_of(node);
  require(operation.type() == type, cudaErrorInvalidValue, "the node's type is {}, and not {}",
          noun_for(operation.type()), noun_for(type));
  return operation;
}

std::shared_ptr<NodeOperation> make_operation(const cudaGraphNodeParams& parameters,
                                              Context& context, KernelAttributes attributes) {
  auto operation = std::make_shared<NodeOperation>();
  operation->context = &context;
  operation->device = &context.device();
  operation->parameters = parameters;
  operation->attributes = std::move(attributes);
  switch (parameters.type) {
    case cudaGraphNodeTypeKernel:
      make_kernel(*operation);
      break;
    case cudaGraphNodeTypeMemcpy:
      make_transfer(*operation, make_copy(parameters.memcpy.copyParams));
      break;
    case cudaGraphNodeTypeMemset: {
      const auto& [start, pitch, value, element_bytes, width, height] = parameters.memset;
      make_transfer(*operation, make_fill({start, pitch, width, height}, value, element_bytes,
                                          {width, height, 1}));
      break;
    }
    case cudaGraphNodeTypeHost:
      make_host_call(*operation);
      break;
    case cudaGraphNodeTypeEventRecord:
      make_event_record(*operation);
      break;
    case cudaGraphNodeTypeWaitEvent:
      make_event_wait(*operation);
      break;
    case cudaGraphNodeTypeEmpty:
    case cudaGraphNodeTypeGraph:
    case cudaGraphNodeTypeMemAlloc:  // A launch sees to the memory of all its nodes at once.
    case cudaGraphNodeTypeMemFree:
      break;
    default:
      refuse(cudaErrorNotSupported, "{} nodes are not supported", noun_for(parameters.type));
  }
  return operation;
}

std::shared_ptr<NodeOperation> remake_operation(const core::Graph::Node& former,
                                                const cudaGraphNodeParams& parameters) {
  const NodeOperation& before = operation_of(former, parameters.type);
  require(before.memory == nullptr, cudaErrorNotSupported, "a {} node cannot be changed",
          noun_for(before.type()));
  return make_operation(parameters, *before.context, before.attributes);
}

core::Graph::Number add_node(core::Graph& graph, const Links& dependencies,
                             cudaGraphNodeParams& parameters, Context& context,
                             KernelAttributes attributes) {
  for (const core::Graph::Link& link : dependencies) {
    check_edge(graph, link, parameters.type);
  }
  const std::shared_ptr<NodeOperation> operation =
      make_operation(parameters, context, std::move(attributes));
  core::Graph::Number number = 0;
  if (parameters.type == cudaGraphNodeTypeMemAlloc) {
    number = add_allocation_node(graph, dependencies, operation);
    parameters.alloc.dptr = operation->parameters.alloc.dptr;
  } else if (parameters.type == cudaGraphNodeTypeMemFree) {
    number = add_free_node(graph, operation);
  } else {
    const bool has_child = parameters.type == cudaGraphNodeTypeGraph;
    number = graph.add(operation, has_child ? adopt(graph, parameters.graph) : nullptr);
  }
  for (const core::Graph::Link& link : dependencies) {
    graph.connect(link.node, number, link.label);
  }
  return number;
}

void set_parameters(const NodeReference& node, const cudaGraphNodeParams& parameters) {
  std::shared_ptr<NodeOperation> operation = remake_operation(node.node, parameters);
  if (node.node.child()) {
    require_no_memory_nodes(*node.node.child(), "replace");
    node.graph.set_child(node.number, adopt(node.graph, parameters.graph));
  }
  node.node.operation = std::move(operation);
}

cudaGraphNodeParams describe(const Transfer& transfer) {
  if (const auto* copy = std::get_if<core::Copy>(&transfer.command)) {
    const auto& [from, to, extent, snapshot] = *copy;
    return {.type = cudaGraphNodeTypeMemcpy,
            .memcpy = {.copyParams = {.srcPtr = rows_of(from, extent),
                                      .dstPtr = rows_of(to, extent),
                                      .extent = {extent[0], extent[1], extent[2]},
                                      .kind = direction_of(transfer)}}};
  }
  const auto& [to, extent, pattern] = std::get<core::Fill>(transfer.command);
  unsigned value = 0;
  std::memcpy(&value, pattern.data(), pattern.size());
  return {.type = cudaGraphNodeTypeMemset,
          .memset = {to.address_in(core::host), to.row_pitch, value,
                     static_cast<unsigned>(pattern.size()), extent[0] / pattern.size(), extent[1]}};
}

cudaGraphNodeParams describe(const LaunchRequest& request) {
  const auto shared_bytes =
      static_cast<unsigned>(std::min<std::size_t>(request.shared_bytes, UINT_MAX));
  return {.type = cudaGraphNodeTypeKernel,
          .kernel = {const_cast<void*>(request.function), request.grid, request.block, shared_bytes,
                     request.arguments, nullptr}};
}

}  // namespace weft::cuda
