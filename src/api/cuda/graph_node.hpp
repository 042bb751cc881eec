#pragma once

#include <map>
#include <memory>
#include <vector>

#include "api/cuda/graph.hpp"
#include "api/cuda/launch.hpp"
#include "api/cuda/transfer.hpp"

/// From a node's parameters to its operation. Every way to make or change a node, typed call or
/// capture, describes it as a cudaGraphNodeParams and comes through here.
namespace weft::cuda {

using KernelAttributes = std::map<cudaKernelNodeAttrID, cudaKernelNodeAttrValue>;

struct NodeOperation final : core::Operation {
  [[nodiscard]] cudaGraphNodeType type() const { return parameters.type; }
  /// All zeros if it was never set.
  [[nodiscard]] cudaKernelNodeAttrValue attribute(cudaKernelNodeAttrID id) const;

  Context* context = nullptr;
  /// As the application reads them back. What they point to, `pointees` keeps.
  cudaGraphNodeParams parameters{};
  std::shared_ptr<const void> pointees;

  KernelAttributes attributes;
  Transfer::Memory from = Transfer::Memory::device;  ///< For a copy or a memset, as is `to`.
  Transfer::Memory to = Transfer::Memory::device;
  std::shared_ptr<GraphMemory> memory;  ///< That the node allocates or frees.
};

inline const NodeOperation& operation_of(const core::Graph::Node& node) {
  return static_cast<const NodeOperation&>(*node.operation);
}

/// As in "a kernel node".
const char* noun_for(cudaGraphNodeType type);
/// Refuses a node of any other type.
const NodeOperation& operation_of(const core::Graph::Node& node, cudaGraphNodeType type);

/// Checks the parameters as the same call on a stream would. Children and memory are the caller's
/// business.
std::shared_ptr<NodeOperation> make_operation(const cudaGraphNodeParams& parameters,
                                              Context& context, KernelAttributes attributes = {});
/// For new parameters of a node that has `former`.
std::shared_ptr<NodeOperation> remake_operation(const core::Graph::Node& former,
                                                const cudaGraphNodeParams& parameters);

/// Writes an allocation's address to `parameters`.
core::Graph::Number add_node(core::Graph& graph, const Links& dependencies,
                             cudaGraphNodeParams& parameters, Context& context,
                             KernelAttributes attributes = {});
void set_parameters(const NodeReference& node, const cudaGraphNodeParams& parameters);

/// Parameters that stand for a checked copy or fill, which is not empty.
cudaGraphNodeParams describe(const Transfer& transfer);
cudaGraphNodeParams describe(const LaunchRequest& request);

}  // namespace weft::cuda
