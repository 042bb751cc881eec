// The entry points that begin, end, show and change a capture.

#include "api/cuda/capture_sequence.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

Membership& membership_of(cudaStream_t stream) {
  Membership* const member = Membership::of(stream_of(stream).capture());
  require(member != nullptr, cudaErrorIllegalState, "the stream is not capturing");
  return *member;
}

/// Where cudaStreamGetCaptureInfo is to write what is known of an active capture. Any may be null.
struct InfoPlaces {
  unsigned long long* id = nullptr;
  cudaGraph_t* graph = nullptr;
  const cudaGraphNode_t** nodes = nullptr;
  const cudaGraphEdgeData** data = nullptr;
  std::size_t* count = nullptr;
};

void show(Membership& member, const InfoPlaces& places) {
  core::Graph& graph = member.capture.graph();
  const Links& links = member.dependencies();
  write_if_asked(places.id, member.capture.id());
  write_if_asked(places.graph, handle_of(graph));
  write_if_asked(places.count, links.size());
  if (places.nodes != nullptr) {
    member.shown_nodes.resize(links.size());
    member.shown_data.resize(links.size());
    for (std::size_t index = 0; index < links.size(); ++index) {
      member.shown_nodes[index] = handle_of({graph.id(), links[index].node});
      write_label(links[index].label, places.data != nullptr ? member.shown_data.data() : nullptr,
                  index);
    }
    *places.nodes = member.shown_nodes.data();
    write_if_asked(places.data, member.shown_data.data());
  }
}

/// Libraries ask before every call, so this takes no lock unless some stream is capturing.
cudaError_t get_info(const char* entry, cudaStream_t handle, cudaStreamCaptureStatus* status_place,
                     const InfoPlaces& places) {
  return boundary(entry, [&] {
    Stream& stream = stream_of(handle);
    cudaStreamCaptureStatus& status = out(status_place, "the place for the status");
    require(places.data == nullptr || places.nodes != nullptr, cudaErrorInvalidValue,
            "there is a place for the edges' data, but none for their nodes");
    status = cudaStreamCaptureStatusNone;
    if (const std::shared_ptr<runtime::Recorder> recorder = stream.capture().foreign_recorder()) {
      require(places.graph == nullptr && places.nodes == nullptr, cudaErrorStreamCaptureUnsupported,
              "another view of the stream's queue is being recorded, and only that has the graph");
      status = cudaStreamCaptureStatusActive;
      write_if_asked(places.id, ~recorder->graph_id());  // Far from those of CUDA's captures.
      write_if_asked(places.count, 0);
      return;
    }
    if (captures_in_progress == 0) {
      return;
    }
    const std::scoped_lock hold(graph_mutex());
    require(captures_blocking(stream).empty(), cudaErrorStreamCaptureImplicit,
            "the legacy default stream cannot be used while a blocking stream is capturing");
    Membership* const member = Membership::of(stream.capture());
    if (member != nullptr && member->capture.is_invalidated()) {
      status = cudaStreamCaptureStatusInvalidated;
    } else if (member != nullptr) {
      status = cudaStreamCaptureStatusActive;
      show(*member, places);
    }
  });
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return graph_call(__func__, [&] { Capture::begin(stream_of(stream), mode, nullptr); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t handle,
                                          const cudaGraphNode_t* dependencies,
                                          const cudaGraphEdgeData* data, size_t count,
                                          cudaStreamCaptureMode mode) {
  return graph_call(__func__, [&] {
    core::Graph& graph = graph_of(handle);
    const Links links = links_of(graph, dependencies, data, count);
    Capture::begin(stream_of(stream), mode, &graph).depend_on(links);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return graph_call(__func__, [&] {
    write_if_asked(graph, nullptr);
    const Membership& member = membership_of(stream);
    Capture& capture = member.capture;
    if (&member != &capture.members().front()) {
      constexpr const char* reason = "a capture must be ended on the stream that began it";
      capture.invalidate(reason);
      refuse(cudaErrorStreamCaptureUnmatched, reason);
    }
    require(capture.is_of_this_thread() || capture.mode() == cudaStreamCaptureModeRelaxed,
            cudaErrorStreamCaptureWrongThread,
            "only with cudaStreamCaptureModeRelaxed may another thread end a capture");
    write_if_asked(graph, capture.finish());
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return boundary(__func__, [&] {
    require_enumerator(out(mode, "mode"), cudaStreamCaptureModeRelaxed, "capture mode");
    std::swap(*mode, thread_capture_mode());
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return get_info(__func__, stream, status, {});
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return get_info(__func__, stream, status, {id, graph, dependencies, nullptr, count});
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** dependencies, size_t* count) {
  return get_info(__func__, stream, status, {id, graph, dependencies, nullptr, count});
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                        unsigned long long* id, cudaGraph_t* graph,
                                        const cudaGraphNode_t** dependencies,
                                        const cudaGraphEdgeData** data, size_t* count) {
  return get_info(__func__, stream, status, {id, graph, dependencies, data, count});
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream,
                                                   cudaGraphNode_t* dependencies,
                                                   const cudaGraphEdgeData* data, size_t count,
                                                   unsigned flags) {
  return graph_call(__func__, [&] {
    require_flags(flags, cudaStreamSetCaptureDependencies);
    Membership& member = membership_of(stream);
    member.capture.require_valid();
    const Links links = links_of(member.capture.graph(), dependencies, data, count);
    if (flags == cudaStreamSetCaptureDependencies) {
      member.capture.excuse(member.dependencies());
      member.clear_dependencies();
    }
    member.depend_on(links);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* dependencies,
                                                size_t count, unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, count, flags);
}
