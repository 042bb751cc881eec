#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "../cases.hpp"

namespace weft::planted {

/// Memory from cudaMalloc.
template <class T = int>
class Array {
 public:
  /// Uninitialised.
  explicit Array(std::size_t count) : count_(count) { cudaMalloc(&data_, count * sizeof(T)); }
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(count_);
    cudaDeviceSynchronize();
    cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t count_;
};

class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStreamCreateWithFlags(&stream_, flags);
  }
  Stream(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  operator cudaStream_t() const { return stream_; }

  void follow(const Stream& other) const {
    cudaEvent_t event = nullptr;
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaEventRecord(event, other);
    cudaStreamWaitEvent(stream_, event);
    cudaEventDestroy(event);
  }

  /// Captures what `enqueue` gives this stream, and runs that graph `times` times.
  template <class Function>
  void replay(int times, Function enqueue) const {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal);
    enqueue();
    cudaStreamEndCapture(stream_, &graph);
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < times; ++i) cudaGraphLaunch(executable, stream_);
    cudaStreamSynchronize(stream_);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }

 private:
  cudaStream_t stream_ = nullptr;
};

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

}  // namespace weft::planted
