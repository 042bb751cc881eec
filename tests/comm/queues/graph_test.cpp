// Operations that are captured into CUDA graphs.

#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "comm/queues/cuda_queue.hpp"
#include "comm/queues/kernels.hpp"

namespace weft::test {
namespace {

using comm::Fault;
using comm::Notice;
using comm::Reduction;

class Graph {
 public:
  Graph(cudaStream_t stream, const std::function<void()>& calls) : stream_(stream) {
    cudaGraph_t graph = nullptr;
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    calls();
    EXPECT_OK(cudaStreamEndCapture(stream, &graph));
    EXPECT_OK(cudaGraphInstantiate(&executable_, graph, 0));
    EXPECT_OK(cudaGraphDestroy(graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { EXPECT_OK(cudaGraphExecDestroy(executable_)); }

  [[nodiscard]] cudaError_t launch() const { return cudaGraphLaunch(executable_, stream_); }

 private:
  cudaStream_t stream_;
  cudaGraphExec_t executable_ = nullptr;
};

void order(const CudaQueue& earlier, const CudaQueue& later) {
  cudaEvent_t event = nullptr;
  EXPECT_OK(cudaEventCreate(&event));
  EXPECT_OK(cudaEventRecord(event, earlier.stream));
  EXPECT_OK(cudaStreamWaitEvent(later.stream, event));
  EXPECT_OK(cudaEventDestroy(event));
}

/// Kernel, put, wait, kernel and all-reduce. The kernels check every round. The all-reduce keeps a
/// rank from overwriting a halo that is still being read.
class Step {
 public:
  /// The host does not wait between the replays.
  void replay(long times) {
    for (long done = 0; done < times; ++done) {
      ASSERT_EQ(graph_.launch(), cudaSuccess);
    }
    rounds_ += times;
    StepState state{};
    EXPECT_TRUE(cuda_.finish());
    EXPECT_OK(cudaMemcpy(&state, state_, sizeof state, cudaMemcpyDeviceToHost));
    EXPECT_EQ(state.round, rounds_);
    EXPECT_EQ(state.wrong, 0);
    EXPECT_EQ(state.sum, sum_of_round(rounds_, ranks()));
  }

 private:
  void enqueue() {
    launch_begin_step(cuda_.stream, state_, rank(), ranks());
    halo_.put(state_->edge, right(), 0, Notice{}, cuda_.stream);
    halo_.wait(left(), Notice{}, cuda_.stream);
    launch_end_step(cuda_.stream, state_, halo_.local().data(), left());
    world().all_reduce(comm::one(state_->share), comm::one(state_->sum), Reduction::sum,
                       cuda_.stream);
  }

  CudaQueue cuda_{0};
  StepState* state_ =
      reinterpret_cast<StepState*>(cuda_.allocate(sizeof(StepState) / sizeof(int)).pointer);
  comm::Window<long> halo_ = comm::Window<long>::allocate(world(), StepState::edge_size);
  Graph graph_{cuda_.stream, [this] { enqueue(); }};
  long rounds_ = 0;
};

TEST(Soak, AStepReplaysTwoHundredThousandTimesInFlatMemory) {
  const auto heap_bytes = [] { return static_cast<long>(mallinfo2().uordblks); };
  const auto resident_bytes = [] {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize();
  };
  allow(std::chrono::minutes(25));
  Step step;
  step.replay(10'000);
  const long heap_before = heap_bytes();
  const long resident_before = resident_bytes();

  step.replay(200'000);

  // The commands that a thread keeps for reuse make the heap swing by up to 2 MiB. The least that
  // can leak, one block for each replay, would make over 6 MB.
  EXPECT_LT(heap_bytes() - heap_before, 3 << 20);
  EXPECT_LT(resident_bytes() - resident_before, 8 << 20);
}

class Captured : public testing::Test {
 protected:
  CudaQueue cuda{0};
  Array out = cuda.allocate(3000);
  Array in = cuda.allocate(3000);
};

TEST_F(Captured, AStepOfKernelPutWaitKernelAndAllReduceReplays) {
  Step step;
  step.replay(1);
  step.replay(100);
}

TEST_F(Captured, NothingHappensUntilALaunchAndThenEachLaunchSendsWhatIsThere) {
  cuda.count_from(out, 1000 * rank());
  comm::Event captured;
  const Graph graph(cuda.stream, [&] {
    cuda.add(out, 1);
    captured = comm::together(cuda.stream, [&](comm::On both) {
      world().send(out, right(), 0, both);
      world().receive(in, left(), 0, both);
    });
  });
  EXPECT_THAT([&] { captured.wait(); }, fails_with(Fault::invalid_state));
  EXPECT_THAT(cuda.download(in), testing::Each(0));

  for (int launches = 1; launches <= 3; ++launches) {
    EXPECT_OK(graph.launch());
    EXPECT_TRUE(cuda.download(in) == counted_from((1000 * left()) + launches, in.count));
  }
}

TEST_F(Captured, CollectivesOnBranchesMatchWhateverTheShapeOfEachRanksGraph) {
  CudaQueue side(0);
  const Graph graph(cuda.stream, [&] {
    cuda.count_from(out, rank());
    cuda.count_from(in, 100 + rank());
    order(cuda, side);
    (rank() % 2 == 0 ? cuda : side).add(rank() % 2 == 0 ? out : in, 0);
    world().all_reduce(out, out, Reduction::max, cuda.stream);
    world().all_reduce(in, in, Reduction::max, side.stream);
    order(side, cuda);
  });

  EXPECT_OK(graph.launch());
  world().barrier().wait();
  EXPECT_OK(graph.launch());

  EXPECT_TRUE(cuda.download(out) == counted_from(ranks() - 1, out.count));
  EXPECT_TRUE(cuda.download(in) == counted_from(100 + ranks() - 1, in.count));
}

TEST_F(Captured, AFailureStopsTheRestOfThatLaunchAndTheGraphWorksAgain) {
  const Graph graph(cuda.stream, [&] {
    world().receive(in.part(0, 1), left(), 0, cuda.stream);
    cuda.add(out, 1);
  });
  const Ints values{5, 6};

  world().send(values, right(), 0).wait();
  EXPECT_OK(graph.launch());
  EXPECT_FALSE(cuda.finish());
  world().send({values.data(), 1}, right(), 0).wait();
  EXPECT_OK(graph.launch());

  EXPECT_THAT(cuda.download(out), testing::Each(1));
}

TEST_F(Captured, AGraphThatOutlivesItsCommunicatorFails) {
  std::optional own = comm::Communicator::world();
  const Graph graph(cuda.stream, [&] { own->barrier(cuda.stream); });
  own.reset();

  EXPECT_FALSE(graph.launch() == cudaSuccess && cuda.finish());
}

}  // namespace
}  // namespace weft::test
