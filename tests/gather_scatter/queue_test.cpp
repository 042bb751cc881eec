// Between kernels, on each kind of queue and memory.

#include "comm/queues/cuda_queue.hpp"
#include "comm/queues/opencl_queue.hpp"
#include "gather_scatter/support.hpp"

namespace weft::test {
namespace {

using testing::Each;

std::unique_ptr<AnyQueue> make_queue(std::string_view kind) {
  const int ordinal =
      kind.ends_with("dealt") ? 0 : (kind.ends_with("own") ? staged_device() : plain_device());
  if (kind.starts_with("cuda")) {
    return std::make_unique<CudaQueue>(ordinal);
  }
  return std::make_unique<OpenClQueue>(ordinal, true);
}

class OnAQueue : public testing::TestWithParam<std::tuple<std::string, Method>> {
 protected:
  std::unique_ptr<AnyQueue> queue = make_queue(std::get<0>(GetParam()));
  Mesh mesh = Mesh::random(7, 90, 0.3);
  std::size_t points = mesh.own().size();
  GatherScatter assembly{world(), mesh.own(), std::get<1>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(, OnAQueue,
                         testing::Combine(testing::Values("cuda", "cuda_own", "cuda_dealt",
                                                          "opencl", "opencl_own"),
                                          testing::Values(Method::direct, Method::staged)));

TEST_P(OnAQueue, ItComesAfterOneKernelAndBeforeTheNext) {
  for (const unsigned fields : {1, 13}) {
    const Array array = queue->allocate(points * fields);
    world().receive({}, rank(), 0, queue->on());  // Holds the queue up.
    queue->count_from(array, 1000 * rank());
    assembly.apply(interleaved(array, fields), Reduction::sum, Direction::transposed, queue->on());
    queue->add(array, 5);
    world().send({}, rank(), 0).wait();

    Ints on_host = counted_from(1000 * rank(), points * fields);
    assembly.apply(interleaved(on_host, fields), Reduction::sum, Direction::transposed);
    std::ranges::for_each(on_host, [](int& value) { value += 5; });
    EXPECT_EQ(queue->download(array), on_host);
  }
}

TEST_P(OnAQueue, AKernelCanRunBetweenBeginAndEnd) {
  const Array array = queue->allocate(3 * points);
  queue->count_from(array, rank());
  assembly.begin(separate(array.part(0, points), array.part(points, points)), Reduction::sum,
                 queue->on());
  queue->add(array.part(2 * points, points), 0);
  assembly.end(queue->on()).wait();

  Ints on_host = counted_from(rank(), 3 * points);
  const std::span all(on_host);
  assembly.apply(separate(all.first(points), all.subspan(points, points)), Reduction::sum);
  EXPECT_EQ(queue->download(array), on_host);
}

template <class T>
void expect_the_hosts_bits(GatherScatter& assembly, const Mesh& mesh, Reduction reduction) {
  std::vector<T> values = inputs<T>(mesh.own().size(), 0);
  const std::size_t bytes = values.size() * sizeof(T);
  T* on_device = nullptr;
  EXPECT_OK(cudaMalloc(&on_device, bytes));
  EXPECT_OK(cudaMemcpy(on_device, values.data(), bytes, cudaMemcpyDefault));
  EXPECT_OK(cudaDeviceSynchronize());
  assembly.apply(std::span(on_device, values.size()), reduction);
  EXPECT_OK(cudaMemcpy(values.data(), on_device, bytes, cudaMemcpyDefault));
  EXPECT_OK(cudaFree(on_device));
  EXPECT_EQ(values, expected<T>(mesh, 0, reduction));
}

TEST(OnADevice, ResultsHaveTheHostsBits) {
  EXPECT_OK(cudaSetDevice(staged_device()));
  for (const Mesh& mesh : {Mesh::random(8, 300, 0.5), Mesh::strips(4, 8)}) {
    GatherScatter assembly(world(), mesh.own());
    expect_the_hosts_bits<double>(assembly, mesh, Reduction::sum);
    expect_the_hosts_bits<float>(assembly, mesh, Reduction::min);
    expect_the_hosts_bits<std::int64_t>(assembly, mesh, Reduction::max);
    expect_the_hosts_bits<std::uint32_t>(assembly, mesh, Reduction::product);
  }
}

TEST(InAGraph, ItRunsAgainAtEachLaunchAmongOtherCalls) {
  for (const int device : {plain_device(), staged_device()}) {
    CudaQueue queue(device);
    GatherScatter assembly(world(), Ids{1, 1});
    const Array array = queue.allocate(2);
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t step = nullptr;
    EXPECT_OK(cudaStreamBeginCapture(queue.stream, cudaStreamCaptureModeGlobal));
    queue.add(array, rank() + 1);
    assembly.apply(array, Reduction::max, queue.stream);
    EXPECT_OK(cudaStreamEndCapture(queue.stream, &graph));
    EXPECT_OK(cudaGraphInstantiate(&step, graph));

    for (int launch = 0; launch < 100; ++launch) {
      EXPECT_OK(cudaGraphLaunch(step, queue.stream));
      if (launch % 7 == 0) {
        EXPECT_THAT(assembly.multiplicity(), Each(2 * ranks()));
      }
    }
    EXPECT_THAT(queue.download(array), Each(100 * ranks()));
    EXPECT_OK(cudaGraphExecDestroy(step));
    EXPECT_OK(cudaGraphDestroy(graph));
  }
}

TEST(InAGraph, ABeginCanBeEndedOutsideIt) {
  CudaQueue queue(plain_device());
  GatherScatter assembly(world(), Ids{1});
  const Array array = queue.allocate(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t step = nullptr;
  EXPECT_OK(cudaStreamBeginCapture(queue.stream, cudaStreamCaptureModeGlobal));
  queue.add(array, rank() + 1);
  assembly.begin(array, Reduction::max, queue.stream);
  EXPECT_OK(cudaStreamEndCapture(queue.stream, &graph));
  EXPECT_OK(cudaGraphInstantiate(&step, graph));
  for (int launch = 0; launch < 3; ++launch) {
    EXPECT_OK(cudaGraphLaunch(step, queue.stream));
    assembly.end(queue.stream);
  }
  EXPECT_THAT(queue.download(array), Each(3 * ranks()));
  EXPECT_OK(cudaGraphExecDestroy(step));
  EXPECT_OK(cudaGraphDestroy(graph));
}

TEST(Buffers, EndOnlyOnTheDeviceWhereTheyBegan) {
  WEFT_NEEDS_TWO_DEVICES();
  OpenClQueue queue(0, true);
  OpenClQueue other(1, true);
  GatherScatter assembly(world(), Ids{1});
  assembly.begin(queue.allocate(1), Reduction::sum, queue.on());
  EXPECT_FAULT(assembly.end(other.on()), invalid_argument, "the device where it began");
  EXPECT_FAULT(assembly.end(), invalid_argument, "must end on a queue");
  assembly.end(queue.on()).wait();
}

TEST(BehindAFailure, ItIsSkippedAndTheNeighboursHearOfIt) {
  WEFT_NEEDS_RANKS(2);
  CudaQueue queue(plain_device());
  GatherScatter assembly(world(), Ids{1});
  const Array array = queue.allocate(1);
  if (const int number = 0; rank() == 0) {
    world().send(one(number), 0, 0).wait();
    world().receive({}, 0, 0, queue.stream);  // It is truncated.
  }
  const Event event = assembly.apply(array, Reduction::sum, queue.stream);
  EXPECT_THAT([&] { event.wait(); }, rank() == 0 ? fails_with(Fault::dependency_failed, "truncated")
                                                 : fails_with(Fault::mismatch, "or skipped"));
  EXPECT_FALSE(queue.finish());
}

}  // namespace
}  // namespace weft::test
