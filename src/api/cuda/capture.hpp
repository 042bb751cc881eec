#pragma once

#include <atomic>
#include <memory>

#include "api/cuda/context.hpp"
#include "runtime/shared_queue.hpp"

/// Stream capture, as the rest of the API sees it. These functions take the lock of all graphs, but
/// only while some stream is capturing. A call that they refuse also invalidates the captures that
/// it is in conflict with.
namespace weft::cuda {

class Stream;
struct CapturedPoint;
struct LaunchRequest;
struct Membership;
struct Transfer;

/// In the whole process.
inline std::atomic<unsigned> captures_in_progress = 0;

/// A stream's part in a capture, or in a recording that another view of its queue has begun.
class StreamCapture {
 public:
  StreamCapture(Stream& stream, runtime::SharedQueue& queue) : stream_(stream), queue_(queue) {}
  StreamCapture(const StreamCapture&) = delete;
  StreamCapture& operator=(const StreamCapture&) = delete;
  /// A capture is abandoned with the stream that began it.
  ~StreamCapture();

  /// Also if the capture has been invalidated.
  [[nodiscard]] bool is_active() const { return queue_.is_recorded(); }
  /// Null unless another view of the queue has begun the recording.
  [[nodiscard]] std::shared_ptr<runtime::Recorder> foreign_recorder() const {
    return membership_ == nullptr ? queue_.recorder() : nullptr;
  }

  /// For what cannot be captured. Refuses to do `what` to this stream if it is capturing, or if it
  /// is the legacy stream and would wait for one that is.
  void refuse_to(const char* what) const {
    if (captures_in_progress.load(std::memory_order_relaxed) != 0 || is_active()) [[unlikely]] {
      look_for_conflict(what);
    }
  }

  /// These add to the graph in place of running, and refuse unless a capture is active.
  void add(const LaunchRequest& request);
  void add(const Transfer& transfer);
  /// Returns the parameters, with the address if they are an allocation's.
  cudaGraphNodeParams add(cudaGraphNodeParams parameters);
  /// What an event that is recorded now stands for.
  std::shared_ptr<const CapturedPoint> mark();

  /// Makes what follows depend on `point`, which draws the stream into that capture.
  void wait_for(const CapturedPoint& point);
  /// For a wait on an event that was recorded outside any capture.
  [[noreturn]] void refuse_outside_dependency();

 private:
  friend struct Membership;

  void look_for_conflict(const char* what) const;
  void append(cudaGraphNodeParams& parameters,
              std::map<cudaKernelNodeAttrID, cudaKernelNodeAttrValue> attributes = {});

  Stream& stream_;
  runtime::SharedQueue& queue_;
  std::atomic<Membership*> membership_ = nullptr;  ///< Its capture owns it.
};

/// For asking about an event that was last recorded at `point`.
[[noreturn]] void refuse_captured_event(const CapturedPoint& point);

/// For a wait for the whole device.
void refuse_if_capturing(const Context& context);

/// For a call whose effect a graph would not repeat. The modes of the captures and of this thread
/// decide whether it may go ahead.
void refuse_if_unsafe_to(const char* what);

}  // namespace weft::cuda
