#pragma once

#include <cuda_runtime.h>

#include "comm/queues/any_queue.hpp"

namespace weft::test {

class CudaQueue final : public AnyQueue {
 public:
  /// Also makes that the current device.
  explicit CudaQueue(int ordinal);
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue() override;

  comm::On on() override { return stream; }
  bool finish() override;
  Array allocate(std::size_t count) override;
  comm::Window<int> expose(Array array) override;
  Ints download(Array array) override;
  void count_from(Array array, int first) override;
  void add(Array array, int amount) override;

  cudaStream_t stream = nullptr;

 private:
  std::vector<int*> blocks_;
};

}  // namespace weft::test

#define EXPECT_OK(call) EXPECT_EQ(call, cudaSuccess)
