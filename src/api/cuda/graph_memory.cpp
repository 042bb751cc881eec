#include "api/cuda/graph_memory.hpp"

#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "api/cuda/graph_node.hpp"
#include "api/cuda/pool.hpp"
#include "api/cuda/prune.hpp"
#include "api/cuda/stream_ordered.hpp"
#include "base/units.hpp"
#include "core/address_table.hpp"
#include "core/check/guarded_memory.hpp"

namespace weft::cuda {
namespace {

/// Nodes that an allocation looks back over for a free, so that building a graph stays linear.
constexpr std::size_t reuse_search_nodes = 1024;

struct GraphBlock final : core::Block {
  using Block::Block;

  std::weak_ptr<GraphMemory> memory;
};

/// The graph memory of one device.
struct Ledger {
  std::vector<std::weak_ptr<GraphMemory>> all;
  std::unordered_set<std::shared_ptr<GraphMemory>> allocated;  ///< These outlive their graphs.

  core::SpinLock lock;  ///< For the gauges, since a launch's end may drop memory.
  core::Gauge used;     ///< It is always what is reserved, but its peak is reset separately.
  core::Gauge reserved;
};

Ledger& ledger_of(const Context& context) {
  static auto* const ledgers = new std::vector<Ledger>(contexts().size());
  [[maybe_unused]] static const bool empties_at_reset = at_every_reset([](Context& reset) {
    std::unique_lock hold(graph_mutex());
    ledger_of(reset).allocated.clear();
    hold.unlock();
    trim_graph_memory(reset);
  });
  return (*ledgers)[context.ordinal()];
}

core::Allocation storage_for(const Context& context, std::size_t bytes) {
  if (!check::is_on()) {
    return reserve_device_addresses(context, bytes);
  }
  core::Allocation storage = check::allocate(check::Storage::graph, bytes, "an allocation node");
  check::mark_freed(storage.get());
  return storage;
}

}  // namespace

/// Addresses that belong to one allocation node, or to several whose lifetimes follow each other.
class GraphMemory {
 public:
  static std::shared_ptr<GraphMemory> make(Context& context, std::size_t bytes) {
    auto memory = std::make_shared<GraphMemory>(context, bytes);
    memory->block_->memory = memory;
    core::AddressTable::instance().add(memory->block_);
    std::vector<std::weak_ptr<GraphMemory>>& all = memory->ledger.all;
    prune_if_full(all, [](const auto& each) { return each.expired(); });
    all.push_back(memory);
    return memory;
  }

  /// Null if the address is not a graph's.
  static std::shared_ptr<GraphMemory> containing(const void* pointer) {
    const auto block =
        std::dynamic_pointer_cast<GraphBlock>(core::AddressTable::instance().find(pointer));
    return block ? block->memory.lock() : nullptr;
  }

  GraphMemory(Context& context, std::size_t bytes)
      : context(context),
        ledger(ledger_of(context)),
        storage_(storage_for(context, bytes)),
        block_(std::make_shared<GraphBlock>(core::Block::Kind::pooled, storage_.get(), bytes,
                                            &context.device())) {}
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;

  ~GraphMemory() {
    core::AddressTable::instance().remove(*block_);
    decommit();
  }

  [[nodiscard]] std::byte* start() const { return block_->start; }
  [[nodiscard]] std::size_t size() const { return block_->size; }
  [[nodiscard]] bool is_in_use() const { return last_use && !last_use->is_done(); }

  bool commit() {
    if (!is_committed_ && context.charge(size())) {
      is_committed_ = true;
      const std::scoped_lock hold(ledger.lock);
      ledger.used.raise(size());
      ledger.reserved.raise(size());
    }
    return is_committed_;
  }

  void decommit() {
    if (std::exchange(is_committed_, false)) {
      discard_pages(context, {start(), size()});
      context.refund(size());
      const std::scoped_lock hold(ledger.lock);
      ledger.used.lower(size());
      ledger.reserved.lower(size());
    }
  }

  Context& context;
  Ledger& ledger;
  std::uint64_t owner = 0;                 ///< The id of the graph that allocates it.
  std::set<std::uint64_t> freeing_graphs;  ///< Those with a free node for its latest allocation.
  std::shared_ptr<core::Task> last_use;    ///< It follows all earlier ones.

 private:
  core::Allocation storage_;
  std::shared_ptr<GraphBlock> block_;
  bool is_committed_ = false;
};

namespace {

/// Memory whose free node comes before all that has these dependencies.
std::shared_ptr<GraphMemory> take_spare(core::Graph& graph, Links frontier, const Context& context,
                                        std::size_t bytes) {
  auto& spare = state_of(graph).spare_memory;
  const auto fits = [&](const GraphMemory& memory) {
    return &memory.context == &context &&
           (check::is_on() ? memory.size() == bytes : memory.size() >= bytes);
  };
  std::unordered_set<core::Graph::Number> seen;
  for (std::size_t index = 0;
       !spare.empty() && index < std::min(frontier.size(), reuse_search_nodes); ++index) {
    const core::Graph::Number number = frontier[index].node;
    if (number < spare.begin()->first || !seen.insert(number).second) {
      continue;
    }
    if (const auto found = spare.find(number); found != spare.end() && fits(*found->second)) {
      return std::move(spare.extract(found).mapped());
    }
    std::ranges::copy(graph.at(number).dependencies(), std::back_inserter(frontier));
  }
  return nullptr;
}

void require_outermost(const core::Graph& graph) {
  require(graph.parent() == nullptr, cudaErrorNotSupported,
          "a child graph cannot be given allocation or free nodes");
}

core::Graph::Number add_memory_node(core::Graph& graph,
                                    const std::shared_ptr<NodeOperation>& operation) {
  if (check::is_on()) {
    const bool allocates = operation->type() == cudaGraphNodeTypeMemAlloc;
    operation->command = core::Call{[allocates, start = operation->memory->start()] {
      allocates ? check::mark_allocated(start) : check::mark_freed(start);
      return nullptr;
    }};
  }
  state_of(graph).has_memory_nodes = true;
  graph.retained.emplace(operation->memory, 1);
  return graph.add(operation);
}

void trim(Ledger& ledger) {
  for (const std::weak_ptr<GraphMemory>& each : ledger.all) {
    const std::shared_ptr<GraphMemory> memory = each.lock();
    if (memory && !ledger.allocated.contains(memory) && !memory->is_in_use()) {
      memory->decommit();
    }
  }
}

core::Gauge& gauge_for(Ledger& ledger, cudaGraphMemAttributeType attribute) {
  require_enumerator(attribute, cudaGraphMemAttrReservedMemHigh, "graph memory attribute");
  return attribute <= cudaGraphMemAttrUsedMemHigh ? ledger.used : ledger.reserved;
}

bool is_peak(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

}  // namespace

core::Graph::Number add_allocation_node(core::Graph& graph, const Links& dependencies,
                                        const std::shared_ptr<NodeOperation>& operation) {
  require_outermost(graph);
  cudaMemAllocNodeParamsV2& request = operation->parameters.alloc;
  Context& context = context_for(request.poolProps);
  require(request.poolProps.handleTypes == cudaMemHandleTypeNone, cudaErrorNotSupported,
          "a graph's memory cannot be shared with other processes");
  require(request.bytesize != 0, cudaErrorInvalidValue, "an allocation node cannot be empty");
  require(request.bytesize <= context.total_bytes(), cudaErrorMemoryAllocation,
          "{} are more than device {} has", to_string(Size{request.bytesize}), context.ordinal());
  const auto accesses = std::make_shared<std::vector<cudaMemAccessDesc>>(
      check_accesses(request.accessDescs, request.accessDescCount, context));
  request.accessDescs = accesses->data();
  operation->pointees = accesses;

  std::shared_ptr<GraphMemory> memory = take_spare(graph, dependencies, context, request.bytesize);
  if (!memory) {
    memory = GraphMemory::make(context, request.bytesize);
  }
  memory->owner = graph.id();
  memory->freeing_graphs.clear();
  request.dptr = memory->start();
  operation->memory = std::move(memory);
  return add_memory_node(graph, operation);
}

core::Graph::Number add_free_node(core::Graph& graph,
                                  const std::shared_ptr<NodeOperation>& operation) {
  require_outermost(graph);
  void* const pointer = operation->parameters.free.dptr;
  const std::shared_ptr<GraphMemory> memory = GraphMemory::containing(pointer);
  require(memory != nullptr && memory->start() == pointer, cudaErrorInvalidValue,
          "a graph can free only what an allocation node returned, and {} is not that", pointer);
  std::set<std::uint64_t>& others = memory->freeing_graphs;
  const bool is_owner = memory->owner == graph.id();
  require(
      is_owner ? others.empty() : !others.contains(graph.id()) && !others.contains(memory->owner),
      cudaErrorInvalidValue, "{} has a free node already", pointer);
  others.insert(graph.id());
  operation->memory = memory;
  const core::Graph::Number number = add_memory_node(graph, operation);
  if (is_owner) {
    state_of(graph).spare_memory.emplace(number, memory);
  }
  return number;
}

MemoryUse::MemoryUse(const core::Graph& graph) {
  std::unordered_map<const GraphMemory*, std::size_t> indices;
  for (std::vector<const core::Graph*> graphs{&graph}; !graphs.empty();) {
    const core::Graph& next = *graphs.back();
    graphs.pop_back();
    for (const auto& [number, node] : next.nodes()) {
      if (const NodeOperation& operation = operation_of(node); operation.memory) {
        const auto [entry, is_new] = indices.try_emplace(operation.memory.get(), uses_.size());
        Use& use = is_new ? uses_.emplace_back(operation.memory) : uses_[entry->second];
        ++(operation.type() == cudaGraphNodeTypeMemAlloc ? use.allocations : use.frees);
      } else if (node.child()) {
        graphs.push_back(node.child().get());
      }
    }
  }
}

std::vector<core::Event*> MemoryUse::prepare(bool frees_first) const {
  std::vector<core::Event*> earlier;
  for (const auto& [memory, allocations, frees] : uses_) {
    const bool is_allocated = memory->ledger.allocated.contains(memory);
    void* const start = memory->start();
    require(allocations > 0 || is_allocated, cudaErrorInvalidValue,
            "the graph frees {}, which is not allocated", start);
    require(allocations == 0 || !is_allocated || frees_first, cudaErrorInvalidValue,
            "{} is still allocated from the last launch. Free it, or instantiate the graph with "
            "cudaGraphInstantiateFlagAutoFreeOnLaunch",
            start);
    if (memory->last_use && !memory->last_use->is_past()) {
      earlier.push_back(memory->last_use.get());
    }
  }
  const auto commit = [](const Use& use) { return use.memory->commit(); };
  if (!std::ranges::all_of(uses_, commit)) {
    for (const std::unique_ptr<Context>& context : contexts()) {
      trim(ledger_of(*context));
      trim_pools(*context);
    }
    require(std::ranges::all_of(uses_, commit), cudaErrorMemoryAllocation,
            "there is not enough free memory for the graph's allocation nodes");
  }
  return earlier;
}

void MemoryUse::note_launch(const std::shared_ptr<core::Task>& launch) const {
  for (const auto& [memory, allocations, frees] : uses_) {
    memory->last_use = launch;
    if (allocations > frees) {
      memory->ledger.allocated.insert(memory);
    } else {
      memory->ledger.allocated.erase(memory);
    }
  }
}

bool free_graph_memory(void* pointer, Stream* stream) {
  const std::shared_ptr<GraphMemory> memory = GraphMemory::containing(pointer);
  if (!memory) {
    return false;
  }
  const std::scoped_lock hold(graph_mutex());
  require(memory->start() == pointer && memory->ledger.allocated.contains(memory),
          cudaErrorInvalidValue,
          "{} is a graph's memory, but is not an allocation that a launch has left", pointer);
  if (stream != nullptr) {
    std::vector<core::Event*> earlier;
    if (memory->last_use && !memory->last_use->is_past()) {
      earlier.push_back(memory->last_use.get());
    }
    memory->last_use = stream->submit(freeing(pointer, memory), earlier);
  } else if (check::is_on()) {
    check::mark_freed(pointer);
  }
  memory->ledger.allocated.erase(memory);
  return true;
}

void trim_graph_memory(const Context& context) {
  const std::scoped_lock hold(graph_mutex());
  trim(ledger_of(context));
}

}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return graph_call(__func__, [&] {
    Ledger& ledger = ledger_of(context_of(device));
    const core::Gauge& gauge = gauge_for(ledger, attribute);
    std::uint64_t& answer = out(static_cast<std::uint64_t*>(value), "value");
    const std::scoped_lock hold(ledger.lock);
    answer = is_peak(attribute) ? gauge.peak : gauge.now;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return graph_call(__func__, [&] {
    Ledger& ledger = ledger_of(context_of(device));
    core::Gauge& gauge = gauge_for(ledger, attribute);
    require(is_peak(attribute) && out(static_cast<std::uint64_t*>(value), "value") == 0,
            cudaErrorInvalidValue, "only a high watermark can be set, and only to 0");
    const std::scoped_lock hold(ledger.lock);
    gauge.peak = gauge.now;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return graph_call(__func__, [&] { trim(ledger_of(context_of(device))); });
}
