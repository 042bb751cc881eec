// The twin of each call that uses a stream. Code built with --default-stream per-thread calls it.

#include <tuple>

#include "api/cuda/stream.hpp"

namespace {

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace

#define WEFT_PARAMETER(name, index) Signature<decltype(name)>::Parameter<index> argument##index
#define WEFT_ARGUMENT(name, index) argument##index

#define WEFT_LIST_1(item, name) item(name, 0)
#define WEFT_LIST_2(item, name) WEFT_LIST_1(item, name), item(name, 1)
#define WEFT_LIST_3(item, name) WEFT_LIST_2(item, name), item(name, 2)
#define WEFT_LIST_4(item, name) WEFT_LIST_3(item, name), item(name, 3)
#define WEFT_LIST_5(item, name) WEFT_LIST_4(item, name), item(name, 4)
#define WEFT_LIST_6(item, name) WEFT_LIST_5(item, name), item(name, 5)
#define WEFT_LIST_7(item, name) WEFT_LIST_6(item, name), item(name, 6)
#define WEFT_LIST_8(item, name) WEFT_LIST_7(item, name), item(name, 7)
#define WEFT_LIST_9(item, name) WEFT_LIST_8(item, name), item(name, 8)

#define WEFT_TWIN(name, count)                                    \
  WEFT_CUDA_EXPORT Signature<decltype(name)>::Result name##_ptsz( \
      WEFT_LIST_##count(WEFT_PARAMETER, name)) {                  \
    const weft::cuda::PerThreadDefault scope;                     \
    return name(WEFT_LIST_##count(WEFT_ARGUMENT, name));          \
  }

WEFT_TWIN(cudaMemcpyBatchAsync, 9)
WEFT_TWIN(cudaMemcpy3DBatchAsync, 5)
WEFT_TWIN(cudaMemcpy, 4)
WEFT_TWIN(cudaMemcpyAsync, 5)
WEFT_TWIN(cudaMemcpy2D, 7)
WEFT_TWIN(cudaMemcpy2DAsync, 8)
WEFT_TWIN(cudaMemcpy3D, 1)
WEFT_TWIN(cudaMemcpy3DAsync, 2)
WEFT_TWIN(cudaMemcpyPeer, 5)
WEFT_TWIN(cudaMemcpyPeerAsync, 6)
WEFT_TWIN(cudaMemcpy3DPeer, 1)
WEFT_TWIN(cudaMemcpy3DPeerAsync, 2)
WEFT_TWIN(cudaMemcpyToSymbol, 5)
WEFT_TWIN(cudaMemcpyToSymbolAsync, 6)
WEFT_TWIN(cudaMemcpyFromSymbol, 5)
WEFT_TWIN(cudaMemcpyFromSymbolAsync, 6)
WEFT_TWIN(cudaMemset, 3)
WEFT_TWIN(cudaMemsetAsync, 4)
WEFT_TWIN(cudaMemset2D, 5)
WEFT_TWIN(cudaMemset2DAsync, 6)
WEFT_TWIN(cudaMemset3D, 3)
WEFT_TWIN(cudaMemset3DAsync, 4)
WEFT_TWIN(cudaLaunchKernel, 6)
WEFT_TWIN(cudaLaunchCooperativeKernel, 6)
WEFT_TWIN(cudaLaunchKernelExC, 3)
WEFT_TWIN(__cudaPushCallConfiguration, 4)
WEFT_TWIN(cudaMemPrefetchAsync, 4)
WEFT_TWIN(cudaMemPrefetchAsync_v2, 5)
WEFT_TWIN(cudaStreamAttachMemAsync, 4)
WEFT_TWIN(cudaStreamGetFlags, 2)
WEFT_TWIN(cudaStreamGetPriority, 2)
WEFT_TWIN(cudaStreamGetId, 2)
WEFT_TWIN(cudaStreamGetDevice, 2)
WEFT_TWIN(cudaStreamGetAttribute, 3)
WEFT_TWIN(cudaStreamSetAttribute, 3)
WEFT_TWIN(cudaStreamCopyAttributes, 2)
WEFT_TWIN(cudaStreamSynchronize, 1)
WEFT_TWIN(cudaStreamQuery, 1)
WEFT_TWIN(cudaStreamWaitEvent, 3)
WEFT_TWIN(cudaLaunchHostFunc, 3)
WEFT_TWIN(cudaStreamAddCallback, 4)
WEFT_TWIN(cudaEventRecord, 2)
WEFT_TWIN(cudaEventRecordWithFlags, 3)

WEFT_TWIN(cudaMallocAsync, 3)
WEFT_TWIN(cudaMallocFromPoolAsync, 4)
WEFT_TWIN(cudaFreeAsync, 2)
WEFT_TWIN(cudaGraphInstantiateWithParams, 3)
WEFT_TWIN(cudaGraphUpload, 2)
WEFT_TWIN(cudaGraphLaunch, 2)
WEFT_TWIN(cudaStreamBeginCapture, 2)
WEFT_TWIN(cudaStreamBeginCaptureToGraph, 6)
WEFT_TWIN(cudaStreamEndCapture, 2)
WEFT_TWIN(cudaStreamIsCapturing, 2)
WEFT_TWIN(cudaStreamGetCaptureInfo, 6)
WEFT_TWIN(cudaStreamGetCaptureInfo_v2, 6)
WEFT_TWIN(cudaStreamGetCaptureInfo_v3, 7)
WEFT_TWIN(cudaStreamUpdateCaptureDependencies, 4)
WEFT_TWIN(cudaStreamUpdateCaptureDependencies_v2, 5)
