#include "api/sycl/graph/executable.hpp"

#include <algorithm>
#include <set>

namespace weft::sycl {
namespace {

thread_local LateErrors* launcher_errors = nullptr;

class Launching {
 public:
  explicit Launching(const Queue& queue)
      : former_(std::exchange(launcher_errors, queue.errors.get())) {}
  Launching(const Launching&) = delete;
  Launching& operator=(const Launching&) = delete;
  ~Launching() { launcher_errors = former_; }

 private:
  LateErrors* former_;
};

std::set<Number> dependencies_of(const core::Graph::Node& node) {
  std::set<Number> numbers;
  for (const core::Graph::Link& link : node.dependencies()) numbers.insert(link.node);
  return numbers;
}

void require_same_shape(const core::Graph& before, const core::Graph& now) {
  require(before.nodes().size() == now.nodes().size(), errc::invalid,
          "a graph of {} nodes cannot be updated from one of {}", before.nodes().size(),
          now.nodes().size());
  for (const auto& [number, node] : before.nodes()) {
    const core::Graph::Node& other = now.at(number);
    require(content_of(node)->type == content_of(other)->type &&
                dependencies_of(node) == dependencies_of(other),
            errc::invalid,
            "an update cannot change a node's type or edges, and those of get_nodes()[{}] differ",
            number - 1);
  }
}

}  // namespace

Executable::Executable(const Draft& draft, bool is_updatable)
    : context_(draft.context),
      device_(draft.device),
      original_id_(draft.id()),
      is_updatable_(is_updatable),
      source_(draft.graph().clone()) {
  require(
      !core::find_cycle(*source_), errc::invalid,
      "the graph has a cycle. Without no_cycle_check, make_edge refuses the edge that closes it");
  prepare();
}

void Executable::prepare() {
  graph_.emplace(*source_, /*uses_node_priorities=*/false);
  bound_.forget();
  allow_for_larger_allocations();
  accessors_.clear();
  std::set<std::tuple<const Storage*, std::size_t, std::size_t, bool>> uses;
  for (const auto& [number, node] : source_->nodes()) {
    for (const Ref<BufferAccessor>& each : content_of(node)->accessors) {
      const Users::Use use = each->use();
      if (uses.emplace(each->storage.get(), use.range.offset, use.range.size, use.writes).second) {
        accessors_.push_back(each);
      }
    }
  }
}

void Executable::allow_for_larger_allocations() {
  if (device_.core.accelerator() == nullptr) bound_.raise_in(*graph_);
}

void Executable::require_suits(const Context& context, const Device& device) const {
  require(&device == &device_ && &context == context_.get(), errc::invalid,
          "the executable graph was made for another device or context");
}

Ref<Event> Executable::launch(Queue& queue, Work work) {
  const std::scoped_lock hold(mutex_);
  allow_for_larger_allocations();
  // A replay's own task starts only when its nodes have ended, so a marker has the start's time.
  if (!queue.core->options().keeps_times) work.steps.clear();
  work.steps.emplace_back(graph_->replay());
  work.accessors.insert(work.accessors.end(), accessors_.begin(), accessors_.end());
  if (last_launch_ && !last_launch_->end->is_past()) work.after.push_back(last_launch_);
  const Launching launching(queue);
  return last_launch_ = queue.enqueue(std::move(work));
}

void Executable::copy_into(Content& content) {
  const std::scoped_lock hold(mutex_);
  content.inner = source_->clone();
  content.accessors.insert(content.accessors.end(), accessors_.begin(), accessors_.end());
}

void Executable::require_updatable() const {
  require(is_updatable_, errc::invalid,
          "a graph can be updated only if it was finalised with property::graph::updatable");
}

void Executable::update(const Draft& source) {
  require_updatable();
  require_suits(*source.context, source.device);
  const std::scoped_lock hold(mutex_);
  require_same_shape(*source_, source.graph());
  source_ = source.graph().clone();
  prepare();
}

void Executable::update(const Draft& original, std::span<const Number> nodes) {
  require_updatable();
  const std::scoped_lock hold(mutex_);
  const auto is_ours = [&](Number number) { return source_->find(number) != nullptr; };
  require(original.id() == original_id_ && std::ranges::all_of(nodes, is_ours), errc::invalid,
          "the node was not in the graph when this was finalised");
  for (const Number number : nodes) put(*source_, number, content_of(original.graph().at(number)));
  prepare();
}

LateErrors* errors_of_launcher() { return launcher_errors; }

}  // namespace weft::sycl
