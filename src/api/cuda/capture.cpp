#include "api/cuda/capture.hpp"

#include <algorithm>
#include <utility>

#include "api/cuda/capture_sequence.hpp"
#include "api/cuda/graph_node.hpp"
#include "api/cuda/registry.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

/// Does nothing if there are no `victims`.
void invalidate_and_refuse(const std::vector<Capture*>& victims, cudaError_t code,
                           const std::string& reason) {
  for (Capture* const capture : victims) {
    capture->invalidate(reason);
  }
  require(victims.empty(), code, "{}", reason);
}

template <class Predicate>
std::vector<Capture*> captures_where(Predicate holds) {
  std::vector<Capture*> found;
  for (const std::shared_ptr<Capture>& capture : Capture::all()) {
    if (holds(*capture)) {
      found.push_back(capture.get());
    }
  }
  return found;
}

void refuse_if_foreign(const StreamCapture& seat, const char* what) {
  require(seat.foreign_recorder() == nullptr, cudaErrorStreamCaptureUnsupported,
          "cannot {} a stream while another view of its queue is being recorded. The graph takes "
          "only kernels, copies, fills and host functions from there",
          what);
}

Membership& valid_membership(const StreamCapture& seat) {
  refuse_if_foreign(seat, "make this call on");
  Membership* const member = Membership::of(seat);
  require(member != nullptr, cudaErrorIllegalState, "this is only for a stream that is capturing");
  member->capture.require_valid();
  return *member;
}

/// Whether the node's command is all that there is to it.
bool is_plain(cudaGraphNodeType type) {
  return type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
         type == cudaGraphNodeTypeMemset || type == cudaGraphNodeTypeHost;
}

runtime::Recorded as_recorded(NodeOperation& operation) {
  return {operation.type() == cudaGraphNodeTypeKernel
              ? find_function(*operation.context, operation.parameters.kernel.func).name()
              : "",
          std::move(operation.command), std::move(operation.make_call)};
}

std::shared_ptr<Capture> capture_at(const CapturedPoint& point) {
  std::shared_ptr<Capture> capture = point.capture.lock();
  require(capture != nullptr, cudaErrorInvalidValue,
          "the event was last recorded in a capture, where it only marked a dependency. For the "
          "graph to record it, use cudaEventRecordExternal");
  return capture;
}

}  // namespace

StreamCapture::~StreamCapture() {
  if (!is_active()) {
    return;
  }
  const std::scoped_lock hold(graph_mutex());
  Membership* const member = membership_;
  if (member != nullptr && member == &member->capture.members().front()) {
    member->capture.abandon();
  } else if (member != nullptr) {
    member->lose_stream();
  }
}

void StreamCapture::append(cudaGraphNodeParams& parameters, KernelAttributes attributes) {
  if (const auto recorder = is_plain(parameters.type) ? foreign_recorder() : nullptr) {
    recorder->record(
        as_recorded(*make_operation(parameters, stream_.context(), std::move(attributes))), {}, {});
  } else {
    valid_membership(*this).append(parameters, std::move(attributes));
  }
}

void StreamCapture::look_for_conflict(const char* what) const {
  refuse_if_foreign(*this, what);
  if (!is_active() && !stream_.options().is_legacy) {
    return;
  }
  const std::scoped_lock hold(graph_mutex());
  if (Membership* const member = membership_) {
    member->capture.require_valid();
    invalidate_and_refuse({&member->capture}, cudaErrorStreamCaptureUnsupported,
                          fmt::format("cannot {} a stream that is capturing", what));
  }
  invalidate_and_refuse(captures_blocking(stream_), cudaErrorStreamCaptureImplicit,
                        "the legacy default stream cannot be used while a blocking stream is "
                        "capturing. Create that stream with cudaStreamNonBlocking");
}

void StreamCapture::add(const LaunchRequest& request) {
  KernelAttributes attributes;
  if (request.is_cooperative) {
    attributes[cudaKernelNodeAttributeCooperative].cooperative = 1;
  }
  if (const int priority = request.priority.value_or(stream_.priority());
      priority != least_priority) {
    attributes[cudaKernelNodeAttributePriority].priority = priority;
  }
  cudaGraphNodeParams parameters = describe(request);
  const std::scoped_lock hold(graph_mutex());
  append(parameters, std::move(attributes));
}

void StreamCapture::add(const Transfer& transfer) {
  const std::scoped_lock hold(graph_mutex());
  if (!core::needs_device(transfer.command)) {
    if (Membership* const member = membership_) {
      member->capture.require_valid();
    }
    return;
  }
  cudaGraphNodeParams parameters = describe(transfer);
  // A memset node has two dimensions, so slices with gaps between them take a node each.
  const auto* const fill = std::get_if<core::Fill>(&transfer.command);
  std::size_t nodes = fill != nullptr ? fill->extent[2] : 1;
  if (nodes > 1 && fill->to.slice_pitch == fill->to.row_pitch * fill->extent[1]) {
    parameters.memset.height *= std::exchange(nodes, 1);
  }
  append(parameters);
  for (; nodes > 1; --nodes) {
    parameters.memset.dst = static_cast<std::byte*>(parameters.memset.dst) + fill->to.slice_pitch;
    append(parameters);
  }
}

cudaGraphNodeParams StreamCapture::add(cudaGraphNodeParams parameters) {
  const std::scoped_lock hold(graph_mutex());
  append(parameters);
  return parameters;
}

std::shared_ptr<const CapturedPoint> StreamCapture::mark() {
  const std::scoped_lock hold(graph_mutex());
  Membership& member = valid_membership(*this);
  return std::make_shared<CapturedPoint>(member.capture.weak_from_this(), member.dependencies());
}

void StreamCapture::wait_for(const CapturedPoint& point) {
  refuse_if_foreign(*this, "wait for an event in");
  const std::scoped_lock hold(graph_mutex());
  const std::shared_ptr<Capture> capture = capture_at(point);
  capture->require_valid();
  Membership* const member = membership_;
  if (stream_.options().is_legacy) {
    invalidate_and_refuse({capture.get()}, cudaErrorStreamCaptureImplicit,
                          "the legacy default stream cannot wait for a captured event");
  }
  if (member != nullptr && &member->capture != capture.get()) {
    invalidate_and_refuse({capture.get(), &member->capture}, cudaErrorStreamCaptureMerge,
                          "a capturing stream cannot wait for an event of another capture");
  }
  (member != nullptr ? *member : capture->admit(*this)).depend_on(point.dependencies);
}

void StreamCapture::refuse_outside_dependency() {
  const std::scoped_lock hold(graph_mutex());
  const std::string reason =
      "a capturing stream can wait for an event that was recorded outside the capture only with "
      "cudaEventWaitExternal";
  valid_membership(*this).capture.invalidate(reason);
  refuse(cudaErrorStreamCaptureIsolation, "{}", reason);
}

void refuse_captured_event(const CapturedPoint& point) {
  const std::scoped_lock hold(graph_mutex());
  const std::string reason = "the host cannot ask about an event that was recorded in a capture";
  capture_at(point)->invalidate(reason);
  refuse(cudaErrorCapturedEvent, "{}", reason);
}

void refuse_if_capturing(const Context& context) {
  if (captures_in_progress == 0) {
    return;
  }
  const std::scoped_lock hold(graph_mutex());
  invalidate_and_refuse(
      captures_where([&](const Capture& capture) { return capture.has_stream_on(context); }),
      cudaErrorStreamCaptureUnsupported,
      "cannot wait for a device while one of its streams is capturing");
}

void refuse_if_unsafe_to(const char* what) {
  const cudaStreamCaptureMode own_mode = thread_capture_mode();
  if (captures_in_progress == 0 || own_mode == cudaStreamCaptureModeRelaxed) {
    return;
  }
  const std::scoped_lock hold(graph_mutex());
  const auto forbids = [&](const Capture& capture) {
    return capture.is_of_this_thread() ? capture.mode() != cudaStreamCaptureModeRelaxed
                                       : capture.mode() == cudaStreamCaptureModeGlobal &&
                                             own_mode == cudaStreamCaptureModeGlobal;
  };
  invalidate_and_refuse(captures_where(forbids), cudaErrorStreamCaptureUnsupported,
                        fmt::format("cannot {} during a capture, as the graph would not repeat it. "
                                    "cudaStreamCaptureModeRelaxed allows it",
                                    what));
}

}  // namespace weft::cuda
