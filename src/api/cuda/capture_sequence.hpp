#pragma once

#include <list>
#include <memory>
#include <thread>
#include <unordered_set>

#include "api/cuda/capture.hpp"
#include "api/cuda/graph_node.hpp"

/// The inside of stream capture. Everything here needs the lock of all graphs.
namespace weft::cuda {

class Capture;

struct CapturedPoint {
  std::weak_ptr<Capture> capture;  ///< It expires when the capture ends.
  Links dependencies;
};

/// A stream in a capture, and what its next node will depend on.
struct Membership {
  Membership(Capture& capture, StreamCapture& seat);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  ~Membership() { lose_stream(); }

  /// Null if the stream is not capturing.
  static Membership* of(const StreamCapture& seat) { return seat.membership_; }

  /// Null once it has been destroyed.
  [[nodiscard]] Stream* stream() const { return seat_ != nullptr ? &seat_->stream_ : nullptr; }
  void lose_stream();

  /// Without the nodes that the application has destroyed since.
  const Links& dependencies();
  void depend_on(const Links& more);
  void clear_dependencies();
  /// Adds the stream's next node.
  core::Graph::Number append(cudaGraphNodeParams& parameters, KernelAttributes attributes = {});

  Capture& capture;
  /// What cudaStreamGetCaptureInfo last pointed the application to.
  std::vector<cudaGraphNode_t> shown_nodes;
  std::vector<cudaGraphEdgeData> shown_data;

 private:
  class Inlet;

  StreamCapture* seat_;
  std::shared_ptr<Inlet> inlet_;
  Links dependencies_;
  std::unordered_set<core::Graph::Number> listed_;
};

/// What happens from cudaStreamBeginCapture to cudaStreamEndCapture.
class Capture : public std::enable_shared_from_this<Capture> {
 public:
  /// Those in progress.
  static const std::vector<std::shared_ptr<Capture>>& all();
  /// With no `graph`, it makes its own. Returns the stream's part.
  static Membership& begin(Stream& stream, cudaStreamCaptureMode mode, core::Graph* graph);

  Capture(cudaStreamCaptureMode mode, core::Graph* graph);

  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] cudaStreamCaptureMode mode() const { return mode_; }
  [[nodiscard]] bool is_of_this_thread() const { return thread_ == std::this_thread::get_id(); }
  [[nodiscard]] core::Graph& graph() const { return *graph_; }
  /// The stream that began it is the first.
  [[nodiscard]] const std::list<Membership>& members() const { return members_; }

  [[nodiscard]] bool has_stream_on(const Context& context) const;

  [[nodiscard]] bool is_invalidated() const { return !invalidation_.empty(); }
  void invalidate(const std::string& reason);
  void require_valid() const;

  Membership& admit(StreamCapture& seat) { return members_.emplace_back(*this, seat); }
  /// These nodes need not be joined to the first stream.
  void excuse(const Links& links) { excused_.insert(excused_.end(), links.begin(), links.end()); }

  /// Both destroy the capture. `finish` then refuses if it has no whole graph to return.
  cudaGraph_t finish();
  void abandon() { close(false); }

 private:
  [[nodiscard]] bool is_joined();
  void close(bool keeps_graph);

  std::uint64_t id_;
  cudaStreamCaptureMode mode_;
  std::thread::id thread_ = std::this_thread::get_id();
  bool has_made_graph_;
  std::shared_ptr<core::Graph> graph_;
  std::string invalidation_;
  std::list<Membership> members_;
  Links excused_;
};

/// The calling thread's part in deciding which calls are unsafe.
cudaStreamCaptureMode& thread_capture_mode();

/// The captures that work in `stream` would have to wait for, if it is a legacy stream.
std::vector<Capture*> captures_blocking(const Stream& stream);

}  // namespace weft::cuda
