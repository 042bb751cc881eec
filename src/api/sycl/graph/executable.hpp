#pragma once

#include "api/sycl/graph/draft.hpp"
#include "api/sycl/queue.hpp"
#include "runtime/allocation_bound.hpp"

namespace weft::sycl {

/// A finalised graph. Thread-safe, but whatever reads a draft needs the lock of all graphs.
class Executable final : public Object {
 public:
  Executable(const Draft& draft, bool is_updatable);

  /// Refuses a target of another device or context.
  void require_suits(const Context& context, const Device& device) const;
  /// Runs after the launch before it, and after what `work` depends on.
  Ref<Event> launch(Queue& queue, Work work);
  /// Makes `content` a sub-graph that does what this does now.
  void copy_into(Content& content);

  void update(const Draft& source);
  void update(const Draft& original, std::span<const Number> nodes);

 private:
  void require_updatable() const;
  /// From `source_`. Launches in flight keep their plan.
  void prepare();
  void allow_for_larger_allocations();

  const Ref<Context> context_;
  Device& device_;
  const std::uint64_t original_id_;
  const bool is_updatable_;

  std::mutex mutex_;
  std::shared_ptr<core::Graph> source_;
  std::optional<core::ExecutableGraph> graph_;
  std::vector<Ref<BufferAccessor>> accessors_;  ///< One for each distinct use.
  runtime::AllocationBound<Content> bound_;
  Ref<Event> last_launch_;
};

/// Of the queue to which this thread is submitting a graph, if any.
LateErrors* errors_of_launcher();

}  // namespace weft::sycl
