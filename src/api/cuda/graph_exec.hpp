#pragma once

#include <memory>
#include <mutex>

#include "api/cuda/graph_memory.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/stream.hpp"
#include "core/executable_graph.hpp"
#include "runtime/allocation_bound.hpp"

namespace weft::cuda {

/// An executable graph, with CUDA's rules for what may change in it. Thread-safe, but only `launch`
/// may be called without the lock of all graphs.
class GraphExec {
 public:
  using Handle = cudaGraphExec_t;
  static constexpr const char* noun = "executable graph";
  static constexpr cudaError_t invalid = cudaErrorInvalidValue;

  /// `graph` has no cycle.
  GraphExec(Context& context, const core::Graph& graph, std::uint64_t flags);

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] std::uint64_t flags() const { return flags_; }

  void launch(Stream& stream);

  void set_parameters(core::NodeName name, const cudaGraphNodeParams& parameters);
  [[nodiscard]] bool is_enabled(core::NodeName name);
  void set_enabled(core::NodeName name, bool is_enabled);
  /// Says in `result` what it then refuses.
  void update(const core::Graph& graph, cudaGraphExecUpdateResultInfo& result);

 private:
  [[nodiscard]] const core::Graph::Node& node(core::NodeName name) const;
  [[nodiscard]] const core::Graph::Node& switchable_node(core::NodeName name) const;
  [[nodiscard]] core::ExecutableGraph::Check check_for(cudaError_t code,
                                                       cudaGraphExecUpdateResultInfo& result) const;
  void allow_for_larger_allocations();

  Context& context_;
  std::uint64_t flags_;
  std::mutex mutex_;
  core::ExecutableGraph graph_;
  MemoryUse memory_;
  const bool has_memory_ = !memory_.empty();  ///< No update changes the type of a node.
  runtime::AllocationBound<NodeOperation> bound_;
  std::shared_ptr<core::Task> last_launch_;
};

}  // namespace weft::cuda
