#include "comm/queues/cuda_queue.hpp"

#include "comm/queues/kernels.hpp"

namespace weft::test {

CudaQueue::CudaQueue(int ordinal) {
  EXPECT_EQ(cudaSetDevice(ordinal), cudaSuccess);
  EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
}

CudaQueue::~CudaQueue() {
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
  for (int* const block : blocks_) {
    EXPECT_EQ(cudaFree(block), cudaSuccess);
  }
}

bool CudaQueue::finish() {
  const cudaError_t code = cudaStreamSynchronize(stream);
  EXPECT_THAT(code, testing::AnyOf(cudaSuccess, cudaErrorExternalDevice));
  return code == cudaSuccess;
}

Array CudaQueue::allocate(std::size_t count) {
  int*& block = blocks_.emplace_back();
  EXPECT_EQ(cudaMalloc(&block, count * sizeof(int)), cudaSuccess);
  EXPECT_EQ(cudaMemset(block, 0, count * sizeof(int)), cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaSuccess);
  return {.pointer = block, .count = count};
}

comm::Window<int> CudaQueue::expose(Array array) {
  return {world(), std::span(array.pointer + array.offset, array.count)};
}

Ints CudaQueue::download(Array array) {
  Ints values(array.count);
  EXPECT_EQ(cudaMemcpyAsync(values.data(), array.pointer + array.offset, array.count * sizeof(int),
                            cudaMemcpyDeviceToHost, stream),
            cudaSuccess);
  EXPECT_TRUE(finish());
  return values;
}

void CudaQueue::count_from(Array array, int first) {
  launch_count_from(stream, array.pointer + array.offset, array.count, first);
}

void CudaQueue::add(Array array, int amount) {
  launch_add(stream, array.pointer + array.offset, array.count, amount);
}

}  // namespace weft::test
