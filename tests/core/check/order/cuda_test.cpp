#include <cuda_runtime_api.h>

#include "core/check/order/witness.hpp"

#define EXPECT_CUDA(call) EXPECT_EQ(call, cudaSuccess)

namespace weft::test {
namespace {

class CudaOrder : public testing::Test {
 protected:
  static constexpr std::size_t bytes = 1 << 14;

  void SetUp() override { EXPECT_CUDA(cudaMalloc(&memory, bytes)); }
  void TearDown() override {
    EXPECT_EQ(witness.faults(), 0);
    EXPECT_CUDA(cudaFree(memory));
  }

  static cudaStream_t make_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream = nullptr;
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
  }

  static cudaEvent_t record(cudaStream_t stream, unsigned flags = cudaEventDefault) {
    cudaEvent_t event = nullptr;
    EXPECT_CUDA(cudaEventCreateWithFlags(&event, flags));
    EXPECT_CUDA(cudaEventRecord(event, stream));
    witness.let_all_end();
    return event;
  }

  /// Each write has ended before the next call, so only what the program says can order them.
  void write(cudaStream_t stream) const {
    EXPECT_CUDA(cudaMemsetAsync(memory, 1, bytes, stream));
    witness.let_all_end();
  }

  cudaGraphExec_t two_writes(bool are_ordered) const {
    const cudaMemsetParams fill{.dst = memory, .elementSize = 1, .width = bytes, .height = 1};
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t first = nullptr;
    cudaGraphNode_t second = nullptr;
    cudaGraphExec_t executable = nullptr;
    EXPECT_CUDA(cudaGraphCreate(&graph, 0));
    EXPECT_CUDA(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
    EXPECT_CUDA(cudaGraphAddMemsetNode(&second, graph, &first, are_ordered ? 1 : 0, &fill));
    EXPECT_CUDA(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return executable;
  }

  void* memory = nullptr;
  cudaStream_t one = make_stream();
  cudaStream_t two = make_stream();
};

TEST_F(CudaOrder, HavingEndedIsNoOrder) {
  write(one);
  write(two);
  const std::vector<check::Finding> findings = witness.findings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].deed.what, "write by cudaMemsetAsync");
  EXPECT_THAT(findings[0].detail, testing::ContainsRegex("on stream .* after .* on stream"));
}

TEST_F(CudaOrder, EachWayOfWaitingIsAnOrder) {
  const std::vector<std::function<cudaError_t()>> ways{
      [&] { return cudaStreamSynchronize(one); },
      [&] { return cudaStreamQuery(one); },
      [&] { return cudaDeviceSynchronize(); },
      [&] { return cudaEventSynchronize(record(one)); },
      [&] { return cudaEventQuery(record(one)); },
      [&] { return cudaStreamWaitEvent(two, record(one), 0); },
      [&] {
        return cudaStreamWaitEvent(two, record(one, cudaEventInterprocess | cudaEventDisableTiming),
                                   0);
      },
      [&] {
        float time = 0;
        return cudaEventElapsedTime(&time, record(two), record(one));
      },
      [&] { return cudaLaunchHostFunc(one, [](void*) {}, nullptr); },
      [&] {
        char byte = 0;
        return cudaMemcpyAsync(&byte, memory, 1, cudaMemcpyDeviceToHost, one);
      }};
  for (std::size_t index = 0; index < ways.size(); ++index) {
    write(one);
    EXPECT_CUDA(ways[index]());
    witness.let_all_end();
    write(two);
    EXPECT_EQ(witness.faults(), 0) << "way " << index;
    EXPECT_CUDA(cudaDeviceSynchronize());
  }
}

TEST_F(CudaOrder, AnEventThatWasRecordedTooEarlyIsNoOrder) {
  cudaEvent_t event = record(one);
  write(one);
  EXPECT_CUDA(cudaStreamWaitEvent(two, event, 0));
  write(two);
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, TheDefaultStreamOrdersOnlyBlockingStreams) {
  write(make_stream(cudaStreamDefault));
  write(nullptr);
  write(make_stream(cudaStreamDefault));
  EXPECT_CUDA(cudaStreamSynchronize(nullptr));
  write(one);
  EXPECT_EQ(witness.faults(), 0);
  write(nullptr);
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, AStreamThatIsDestroyedStillHasItsOrder) {
  cudaStream_t blocking = make_stream(cudaStreamDefault);
  write(blocking);
  EXPECT_CUDA(cudaStreamDestroy(blocking));
  write(nullptr);
  EXPECT_CUDA(cudaDeviceSynchronize());

  write(one);
  EXPECT_CUDA(cudaStreamDestroy(one));
  EXPECT_CUDA(cudaDeviceSynchronize());
  write(two);
}

TEST_F(CudaOrder, AMemsetIsOrderedOnlyByTheDefaultStream) {
  EXPECT_CUDA(cudaMemset(memory, 0, bytes));
  write(make_stream(cudaStreamDefault));
  EXPECT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(witness.faults(), 0);

  EXPECT_CUDA(cudaMemset(memory, 0, bytes));
  write(one);
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, AnAsynchronousCopyFromPageableMemoryPromisesNoWait) {
  const char byte = 0;
  EXPECT_CUDA(cudaMemcpyAsync(memory, &byte, 1, cudaMemcpyHostToDevice, one));
  write(two);
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, ColumnsThatDoNotOverlapNeedNoOrder) {
  auto* const start = static_cast<char*>(memory);
  EXPECT_CUDA(cudaMemset2DAsync(start, 100, 0, 3, 160, one));
  EXPECT_CUDA(cudaMemset2DAsync(start + 3, 100, 0, 97, 160, two));
  EXPECT_EQ(witness.faults(), 0);
  EXPECT_CUDA(cudaMemset2DAsync(start + 2, 100, 0, 1, 160, two));
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, MemoryThatAPoolHandsOutAgainStartsAfresh) {
  for (int round = 0; round < 20; ++round) {
    cudaStream_t stream = round % 2 == 0 ? one : two;
    void* block = nullptr;
    EXPECT_CUDA(cudaMallocAsync(&block, bytes, stream));
    EXPECT_CUDA(cudaMemsetAsync(block, 0, bytes, stream));
    EXPECT_CUDA(cudaFreeAsync(block, stream));
    witness.let_all_end();
  }
}

TEST_F(CudaOrder, BranchesOfAGraphHaveNoOrder) {
  EXPECT_CUDA(cudaGraphLaunch(two_writes(/*are_ordered=*/false), one));
  EXPECT_EQ(witness.faults(), 1);
}

TEST_F(CudaOrder, LaunchesOfOneGraphAreInOrderWhateverTheirStreams) {
  cudaGraphExec_t graph = two_writes(/*are_ordered=*/true);
  EXPECT_CUDA(cudaGraphLaunch(graph, one));
  witness.let_all_end();
  EXPECT_CUDA(cudaGraphLaunch(graph, two));
  write(two);
}

}  // namespace
}  // namespace weft::test
