#pragma once

#include <memory>
#include <vector>

#include "api/cuda/graph.hpp"
#include "api/cuda/stream.hpp"

/// The memory of allocation nodes.
///
/// A node's addresses are its own from when it is made. They count as the device's memory from the
/// first launch until a trim, so relaunching costs nothing. Allocation and free nodes do nothing as
/// they run: what is allocated changes in the order in which the host makes its calls.
namespace weft::cuda {

struct NodeOperation;

// These need the lock of all graphs.

core::Graph::Number add_allocation_node(core::Graph& graph, const Links& dependencies,
                                        const std::shared_ptr<NodeOperation>& operation);
core::Graph::Number add_free_node(core::Graph& graph,
                                  const std::shared_ptr<NodeOperation>& operation);

/// What a launch of one graph allocates and frees. If that is nothing, it needs no lock.
class MemoryUse {
 public:
  explicit MemoryUse(const core::Graph& graph);

  [[nodiscard]] bool empty() const { return uses_.empty(); }

  /// Gets the memory or refuses, and returns the earlier uses of it that the launch must follow.
  [[nodiscard]] std::vector<core::Event*> prepare(bool frees_first) const;
  void note_launch(const std::shared_ptr<core::Task>& launch) const;

 private:
  struct Use {
    std::shared_ptr<GraphMemory> memory;
    int allocations = 0;
    int frees = 0;
  };

  std::vector<Use> uses_;
};

// These take the lock themselves.

/// Frees what a graph has allocated at `pointer`: in the order of `stream`, or at once if that is
/// null. False if the address is not a graph's.
bool free_graph_memory(void* pointer, Stream* stream);
/// Gives back the device's graph memory that is neither allocated nor in use.
void trim_graph_memory(const Context& context);

}  // namespace weft::cuda
