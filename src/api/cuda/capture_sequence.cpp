#include "api/cuda/capture_sequence.hpp"

#include <algorithm>
#include <utility>

#include "api/cuda/library_node.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

std::vector<std::shared_ptr<Capture>>& captures() {
  static auto* const list = new std::vector<std::shared_ptr<Capture>>;
  return *list;
}

std::uint64_t next_capture_id() {
  static std::uint64_t last = 0;
  return ++last;
}

/// Another thread's default stream may outlast the reset, and its capture must not.
void abandon_captures_on(Context& context) {
  const std::scoped_lock hold(graph_mutex());
  for (const std::shared_ptr<Capture>& capture : std::vector(captures())) {
    if (capture->has_stream_on(context)) {
      capture->abandon();
    }
  }
}

}  // namespace

/// The way into a capture for the commands that CUDA does not describe.
class Membership::Inlet final : public runtime::Recorder {
 public:
  explicit Inlet(Membership& member) : member(&member), graph_id_(member.capture.graph().id()) {}

  core::NodeName record(runtime::Recorded step, std::span<const core::NodeName> after,
                        core::Ordering /*ordering*/) override {
    require_own(after);
    const auto node = LibraryNode::make(std::move(step));
    return for_other_libraries([&] {
      const std::scoped_lock hold(graph_mutex());
      require(member != nullptr, cudaErrorIllegalState, "another thread has ended the capture");
      member->capture.require_valid();
      for (const core::NodeName& earlier : after) {
        member->depend_on({{earlier.number}});
      }
      cudaGraphNodeParams parameters = node->parameters();
      return core::NodeName{graph_id_, member->append(parameters)};
    });
  }

  [[nodiscard]] std::uint64_t graph_id() const override { return graph_id_; }

  Membership* member;  ///< Null once the stream has left the capture.

 private:
  std::uint64_t graph_id_;
};

Membership::Membership(Capture& capture, StreamCapture& seat)
    : capture(capture), seat_(&seat), inlet_(std::make_shared<Inlet>(*this)) {
  seat.queue_.begin_recording(inlet_);
  seat.membership_ = this;
}

void Membership::lose_stream() {
  if (seat_ != nullptr) {
    inlet_->member = nullptr;
    seat_->queue_.end_recording();
    std::exchange(seat_, nullptr)->membership_ = nullptr;
  }
}

core::Graph::Number Membership::append(cudaGraphNodeParams& parameters,
                                       KernelAttributes attributes) {
  const core::Graph::Number number = add_node(capture.graph(), dependencies(), parameters,
                                              stream()->context(), std::move(attributes));
  clear_dependencies();
  depend_on({{number}});
  return number;
}

const Links& Membership::dependencies() {
  std::erase_if(dependencies_,
                [&](const auto& link) { return capture.graph().find(link.node) == nullptr; });
  return dependencies_;
}

void Membership::depend_on(const Links& more) {
  for (const core::Graph::Link& link : more) {
    if (listed_.insert(link.node).second) {
      dependencies_.push_back(link);
    }
  }
}

void Membership::clear_dependencies() {
  dependencies_.clear();
  listed_ = decltype(listed_)();  // `clear` would take as long as the set has ever been large.
}

const std::vector<std::shared_ptr<Capture>>& Capture::all() { return captures(); }

Membership& Capture::begin(Stream& stream, cudaStreamCaptureMode mode, core::Graph* graph) {
  require_enumerator(mode, cudaStreamCaptureModeRelaxed, "capture mode");
  require(
      !stream.options().is_legacy, cudaErrorStreamCaptureUnsupported,
      "the legacy default stream cannot be captured. Create a stream, or use cudaStreamPerThread");
  require(!stream.capture().is_active(), cudaErrorIllegalState, "the stream is capturing already");
  require(graph == nullptr || !state_of(*graph).is_being_captured, cudaErrorIllegalState,
          "another stream is capturing into the graph");
  [[maybe_unused]] static const bool ends_at_reset = at_every_reset(abandon_captures_on);
  Capture& capture = *captures().emplace_back(std::make_shared<Capture>(mode, graph));
  ++captures_in_progress;
  try {
    return capture.admit(stream.capture());
  } catch (...) {  // Another thread has just begun to record another view of the queue.
    capture.abandon();
    throw;
  }
}

Capture::Capture(cudaStreamCaptureMode mode, core::Graph* graph)
    : id_(next_capture_id()),
      mode_(mode),
      has_made_graph_(graph == nullptr),
      graph_(has_made_graph_ ? std::make_shared<core::Graph>() : graph->shared_from_this()) {
  if (has_made_graph_) {
    give_to_application(graph_);
  }
  state_of(*graph_).is_being_captured = true;
}

bool Capture::has_stream_on(const Context& context) const {
  return std::ranges::any_of(members_, [&](const Membership& member) {
    return member.stream() != nullptr && &member.stream()->context() == &context;
  });
}

void Capture::invalidate(const std::string& reason) {
  if (!is_invalidated()) {
    invalidation_ = reason;
  }
}

void Capture::require_valid() const {
  require(!is_invalidated(), cudaErrorStreamCaptureInvalidated,
          "an earlier error has invalidated the capture: {}", invalidation_);
}

cudaGraph_t Capture::finish() {
  const std::shared_ptr<Capture> self = shared_from_this();
  const bool is_whole = !is_invalidated() && is_joined();
  close(is_whole);
  require_valid();
  require(is_whole, cudaErrorStreamCaptureUnjoined,
          "work was captured in another stream, and this one has not waited for it");
  return handle_of(*graph_);
}

bool Capture::is_joined() {
  if (members_.size() == 1) {
    return true;
  }
  std::unordered_set<core::Graph::Number> reached;
  Links frontier = members_.front().dependencies();
  frontier.insert(frontier.end(), excused_.begin(), excused_.end());
  while (!frontier.empty()) {
    const core::Graph::Number number = frontier.back().node;
    frontier.pop_back();
    if (const core::Graph::Node* node = graph_->find(number);
        node && reached.insert(number).second) {
      std::ranges::copy(node->dependencies(), std::back_inserter(frontier));
    }
  }
  return std::ranges::all_of(members_, [&](Membership& member) {
    return std::ranges::all_of(member.dependencies(),
                               [&](const auto& link) { return reached.contains(link.node); });
  });
}

void Capture::close(bool keeps_graph) {
  const std::shared_ptr<Capture> self = shared_from_this();
  members_.clear();
  state_of(*graph_).is_being_captured = false;
  if (has_made_graph_ && !keeps_graph) {
    take_from_application(*graph_);
  }
  std::erase(captures(), self);
  --captures_in_progress;
}

cudaStreamCaptureMode& thread_capture_mode() {
  thread_local cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  return mode;
}

std::vector<Capture*> captures_blocking(const Stream& stream) {
  const auto blocks = [&](const Membership& member) {
    const Stream* const other = member.stream();
    return other != nullptr && other->is_blocking() && &other->context() == &stream.context();
  };
  std::vector<Capture*> found;
  for (const std::shared_ptr<Capture>& capture : captures()) {
    if (stream.options().is_legacy && std::ranges::any_of(capture->members(), blocks)) {
      found.push_back(capture.get());
    }
  }
  return found;
}

}  // namespace weft::cuda
