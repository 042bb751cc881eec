// What a drawing of a graph says of each node.

#include "core/graph_dot.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "api/cuda/graph_node.hpp"
#include "api/cuda/library_node.hpp"
#include "api/cuda/registry.hpp"

namespace weft::cuda {
namespace {

/// The first line names the type as CUDA's own files do.
std::string label_for(const core::Graph::Node& node, unsigned flags) {
  const NodeOperation& operation = operation_of(node);
  const cudaGraphNodeParams& own = operation.parameters;
  const auto with = [&](unsigned flag, const std::string& details) {
    return (flags & (flag | cudaGraphDebugDotFlagsVerbose)) != 0 ? '\n' + details : "";
  };
  switch (own.type) {
    case cudaGraphNodeTypeKernel: {
      const auto& [function, grid, block, shared_bytes, arguments, extra] = own.kernel;
      return "KERNEL\n" + find_function(*operation.context, function).name() +
             with(cudaGraphDebugDotFlagsKernelNodeParams,
                  fmt::format("{}\n<<<({},{},{}), ({},{},{}), {}>>>",
                              std::get<core::Launch>(operation.command).kernel->signature().name,
                              grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes)) +
             with(cudaGraphDebugDotFlagsKernelNodeAttributes,
                  fmt::format("cooperative {}, priority {}",
                              operation.attribute(cudaKernelNodeAttributeCooperative).cooperative,
                              operation.attribute(cudaKernelNodeAttributePriority).priority));
    }
    case cudaGraphNodeTypeMemcpy: {
      const auto& [from, to, extent, snapshot] = std::get<core::Copy>(operation.command);
      return "MEMCPY" + with(cudaGraphDebugDotFlagsMemcpyNodeParams,
                             fmt::format("{} bytes\nfrom {:#x} to {:#x}", fmt::join(extent, " x "),
                                         from.start, to.start));
    }
    case cudaGraphNodeTypeMemset: {
      const auto& [start, pitch, value, element_bytes, width, height] = own.memset;
      return "MEMSET" + with(cudaGraphDebugDotFlagsMemsetNodeParams,
                             fmt::format("{} x {} elements of {} bytes\nto {} at {}, pitch {}",
                                         width, height, element_bytes, value, start, pitch));
    }
    case cudaGraphNodeTypeHost:
      if (const std::shared_ptr<const LibraryNode> call = LibraryNode::find(own.host)) {
        return "HOST\n" + call->name();
      }
      return "HOST" +
             with(cudaGraphDebugDotFlagsHostNodeParams,
                  fmt::format("{}({})", reinterpret_cast<void*>(own.host.fn), own.host.userData));
    case cudaGraphNodeTypeGraph:
      return fmt::format("CHILD_GRAPH\ngraph_{}", node.child()->id());
    case cudaGraphNodeTypeEventRecord:
      return "EVENT_RECORD" + with(cudaGraphDebugDotFlagsEventNodeParams,
                                   fmt::format("event {}", fmt::ptr(own.eventRecord.event)));
    case cudaGraphNodeTypeWaitEvent:
      return "EVENT_WAIT" + with(cudaGraphDebugDotFlagsEventNodeParams,
                                 fmt::format("event {}", fmt::ptr(own.eventWait.event)));
    case cudaGraphNodeTypeMemAlloc:
      return "MEM_ALLOC" +
             with(0, fmt::format("{} bytes at {}", own.alloc.bytesize, own.alloc.dptr));
    case cudaGraphNodeTypeMemFree:
      return "MEM_FREE" + with(0, fmt::format("{}", own.free.dptr));
    default:
      return "EMPTY";
  }
}

std::string drawing_of(const core::Graph& outermost, unsigned flags) {
  const bool shows_handles =
      (flags & (cudaGraphDebugDotFlagsHandles | cudaGraphDebugDotFlagsVerbose)) != 0;
  return core::to_dot(outermost, [&](core::NodeName name, const core::Graph::Node& node) {
    return label_for(node, flags) +
           (shows_handles ? fmt::format("\nnode {}", fmt::ptr(handle_of(name))) : "");
  });
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  return graph_call(__func__, [&] {
    require(path != nullptr, cudaErrorInvalidValue, "the path is null");
    const std::string text = drawing_of(graph_of(graph), flags);
    std::ofstream file(path);
    file << text << std::flush;
    require(file.good(), cudaErrorOperatingSystem, "cannot write '{}': {}", path,
            std::strerror(errno));
  });
}
