// What is particular to CUDA: its streams, its kinds of memory and its faults.

#include <sched.h>

#include "comm/queues/cuda_queue.hpp"
#include "comm/queues/kernels.hpp"
#include "runtime/node_share.hpp"

namespace weft::test {
namespace {

using comm::Fault;
using comm::Notice;
using comm::Reduction;

TEST(DefaultStreams, TakeOperationsAndCanBeAskedUntilTheyEnd) {
  CudaQueue cuda(0);
  const Array values = cuda.allocate(4);
  for (cudaStream_t stream : {cudaStream_t{}, cudaStreamPerThread}) {
    launch_count_from(stream, values.pointer, values.count, rank());
    world().all_reduce(values, values, Reduction::max, stream);

    while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    }

    EXPECT_EQ(cuda.download(values), counted_from(ranks() - 1, 4));
  }
}

TEST(Ranks, ShareTheCoresAndAreDealtTheDevices) {
  WEFT_ONLY_ON_CPU("it counts the CPU's threads and devices");
  const runtime::NodeShare& share = runtime::node_share();
  const auto& first = *runtime::Runtime::instance().devices().front();
  cpu_set_t allowed;
  ASSERT_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);

  EXPECT_THAT(share, testing::FieldsAre(testing::_, rank(), ranks(), ranks()));
  EXPECT_LE(first.limits().compute_units, std::max(CPU_COUNT(&allowed) / ranks(), 1));
  EXPECT_EQ(first.name(), rank() % 2 == 0 ? "cpu:0" : "cpu:1");
}

TEST(Ranks, OnANodeTakeDifferentDevices) {
  WEFT_NEEDS_TWO_DEVICES();
  const std::string& name = runtime::Runtime::instance().devices().front()->name();
  EXPECT_THAT(name, testing::EndsWith(':' + std::to_string(rank() % device_count())));
}

TEST(WindowMemory, IsCopiedInTheOrderOfAStream) {
  CudaQueue cuda(0);
  const Array copy = cuda.allocate(4);
  auto window = comm::Window<int>::allocate(world(), 4);
  window.wait(left(), Notice{}, cuda.stream);
  EXPECT_OK(cudaMemcpyAsync(copy.pointer, window.local().data(), window.local().size_bytes(),
                            cudaMemcpyDeviceToDevice, cuda.stream));
  world().barrier().wait();

  const Ints sent = counted_from(rank() + 1, 4);
  window.put(sent, right(), 0, Notice{}).wait();

  EXPECT_EQ(cuda.download(copy), counted_from(left() + 1, 4));
}

TEST(PooledMemory, RefusesARangePastItsAllocation) {
  const CudaQueue cuda(0);
  int* values = nullptr;
  EXPECT_OK(cudaMallocAsync(&values, 1024 * sizeof(int), cuda.stream));
  EXPECT_THAT([&] { world().receive({values, 1025}, left(), 0, cuda.stream); },
              fails_with(Fault::invalid_argument, "past the end"));
  EXPECT_OK(cudaFreeAsync(values, cuda.stream));
}

TEST(AKernelThatFaults, KeepsTheSendBehindItFromRunning) {
  if (!on_cpu() && testing::UnitTest::GetInstance()->test_to_run_count() > 1) {
    GTEST_SKIP() << "it loses the GPU, so it has to be run by itself";
  }
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreate(&stream));
  world().receive({}, rank(), 0, stream);
  launch_trap(stream);
  const comm::Event behind = world().send({}, rank(), 1, stream);

  world().send({}, rank(), 0);

  EXPECT_THAT([&] { behind.wait(); }, fails_with(Fault::dependency_failed));
  EXPECT_NE(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT_FALSE(world().try_probe(rank(), 1));
  if (on_cpu()) {
    EXPECT_OK(cudaDeviceReset());
    cudaGetLastError();
  }
}

}  // namespace
}  // namespace weft::test
