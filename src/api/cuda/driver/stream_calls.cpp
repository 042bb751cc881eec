// The entry points for streams, events and capture.

#include "api/cuda/driver/driver_context.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda::driver {
namespace {

template <class T, auto Destroy>
constexpr Possession possession{
    [](const void* key) -> std::shared_ptr<void> { return find<T>(key); },
    [](void* key) { return Destroy(static_cast<T::Handle>(key)); }};

cudaError_t create_stream(cudaStream_t* stream, unsigned flags, int priority) {
  pass(cudaStreamCreateWithPriority(stream, flags, priority));
  own(*stream, possession<Stream, cudaStreamDestroy>);
  return cudaSuccess;
}

cudaError_t create_event(cudaEvent_t* event, unsigned flags) {
  pass(cudaEventCreateWithFlags(event, flags));
  own(*event, possession<Event, cudaEventDestroy>);
  return cudaSuccess;
}

cudaError_t get_context(cudaStream_t stream, CUcontext* context, CUgreenCtx* green) {
  out(context, "the place for the context") =
      is_default(stream) ? top_context() : owner_of(stream, unwrap<Stream>(stream).context());
  write_if_asked(green, nullptr);
  return cudaSuccess;
}

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return forward(__func__, Needs::context, create_stream, stream, flags, 0);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return forward(__func__, Needs::init, get_context, stream, context, nullptr);
}

WEFT_FORWARD(cuStreamCreateWithPriority, 3, context, create_stream)
WEFT_FORWARD(cuStreamDestroy_v2, 1, init, cudaStreamDestroy)
WEFT_FORWARD(cuStreamGetFlags, 2, init, cudaStreamGetFlags)
WEFT_FORWARD(cuStreamGetPriority, 2, init, cudaStreamGetPriority)
WEFT_FORWARD(cuStreamGetId, 2, init, cudaStreamGetId)
WEFT_FORWARD(cuStreamGetDevice, 2, init, cudaStreamGetDevice)
WEFT_FORWARD(cuStreamGetCtx_v2, 3, init, get_context)
WEFT_FORWARD(cuStreamGetAttribute, 3, init, cudaStreamGetAttribute)
WEFT_FORWARD(cuStreamSetAttribute, 3, init, cudaStreamSetAttribute)
WEFT_FORWARD(cuStreamCopyAttributes, 2, init, cudaStreamCopyAttributes)
WEFT_FORWARD(cuStreamQuery, 1, init, cudaStreamQuery)
WEFT_FORWARD(cuStreamSynchronize, 1, init, cudaStreamSynchronize)
WEFT_FORWARD(cuStreamWaitEvent, 3, init, cudaStreamWaitEvent)
WEFT_FORWARD(cuStreamAddCallback, 4, init, cudaStreamAddCallback)
WEFT_FORWARD(cuLaunchHostFunc, 3, init, cudaLaunchHostFunc)

WEFT_FORWARD(cuEventCreate, 2, context, create_event)
WEFT_FORWARD(cuEventDestroy_v2, 1, init, cudaEventDestroy)
WEFT_FORWARD(cuEventRecord, 2, init, cudaEventRecord)
WEFT_FORWARD(cuEventRecordWithFlags, 3, init, cudaEventRecordWithFlags)
WEFT_FORWARD(cuEventQuery, 1, init, cudaEventQuery)
WEFT_FORWARD(cuEventSynchronize, 1, init, cudaEventSynchronize)
WEFT_FORWARD(cuEventElapsedTime, 3, init, cudaEventElapsedTime)
WEFT_FORWARD(cuEventElapsedTime_v2, 3, init, cudaEventElapsedTime)

WEFT_FORWARD(cuStreamBeginCapture_v2, 2, init, cudaStreamBeginCapture)
WEFT_FORWARD(cuStreamBeginCaptureToGraph, 6, init, cudaStreamBeginCaptureToGraph)
WEFT_FORWARD(cuStreamEndCapture, 2, init, cudaStreamEndCapture)
WEFT_FORWARD(cuStreamIsCapturing, 2, init, cudaStreamIsCapturing)
WEFT_FORWARD(cuStreamGetCaptureInfo_v2, 6, init, cudaStreamGetCaptureInfo_v2)
WEFT_FORWARD(cuStreamGetCaptureInfo_v3, 7, init, cudaStreamGetCaptureInfo_v3)
WEFT_FORWARD(cuStreamUpdateCaptureDependencies, 4, init, cudaStreamUpdateCaptureDependencies)
WEFT_FORWARD(cuStreamUpdateCaptureDependencies_v2, 5, init, cudaStreamUpdateCaptureDependencies_v2)
WEFT_FORWARD(cuThreadExchangeStreamCaptureMode, 1, init, cudaThreadExchangeStreamCaptureMode)
