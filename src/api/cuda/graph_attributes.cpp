// The attributes of kernel nodes. Two of them take effect, and the rest are hints for a GPU.

#include "api/cuda/graph_node.hpp"

namespace weft::cuda {
namespace {

const NodeOperation& kernel_of(cudaGraphNode_t node) {
  return operation_of(node_of(node).node, cudaGraphNodeTypeKernel);
}

void check_attribute(cudaKernelNodeAttrID attribute) {
  switch (attribute) {
    case cudaKernelNodeAttributeAccessPolicyWindow:
    case cudaKernelNodeAttributeCooperative:
    case cudaKernelNodeAttributePriority:
    case cudaKernelNodeAttributeMemSyncDomainMap:
    case cudaKernelNodeAttributeMemSyncDomain:
    case cudaKernelNodeAttributePreferredSharedMemoryCarveout:
      return;
    case cudaLaunchAttributeClusterDimension:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      refuse(cudaErrorNotSupported, "thread block clusters are not supported");
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      refuse(cudaErrorNotSupported, "device-updatable kernel nodes are not supported");
    default:
      refuse(cudaErrorInvalidValue, "{} is not an attribute of a kernel node",
             static_cast<int>(attribute));
  }
}

void set_attributes(cudaGraphNode_t node, KernelAttributes attributes) {
  const NodeOperation& before = kernel_of(node);
  node_of(node).node.operation =
      make_operation(before.parameters, *before.context, std::move(attributes));
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return graph_call(__func__, [&] {
    check_attribute(attribute);
    out(value, "value") = kernel_of(node).attribute(attribute);
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return graph_call(__func__, [&] {
    check_attribute(attribute);
    KernelAttributes attributes = kernel_of(node).attributes;
    attributes[attribute] = out(value, "value");
    set_attributes(node, std::move(attributes));
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return graph_call(__func__, [&] {
    require(kernel_of(to).context == kernel_of(from).context, cudaErrorDeviceUninitialized,
            "the nodes are of different devices");
    set_attributes(to, kernel_of(from).attributes);
  });
}
