#include <thread>

#include "api/cuda/graphs.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

cudaError_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph = make_graph();
  const cudaError_t code = cudaStreamEndCapture(stream, &graph);
  EXPECT_EQ(graph != nullptr, code == cudaSuccess);
  return code;
}

cudaStreamCaptureStatus status_of(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  EXPECT_OK(cudaStreamIsCapturing(stream, &status));
  return status;
}

cudaError_t allocate() {
  void* block = nullptr;
  return cudaMalloc(&block, 1);
}

template <class Call>
cudaError_t on_another_thread(Call call) {
  cudaError_t code{};
  std::thread([&] { code = call(); }).join();
  return code;
}

TEST_F(Cuda, CapturedWorkRunsOnlyInTheGraphAndReadsItsSourcesThen) {
  int* const number = upload({0});
  int source = 0;
  int result = 0;
  cudaStream_t stream = make_stream();
  cudaGraph_t graph = capture(stream, [&] {
    EXPECT_OK(cudaMemcpyAsync(number, &source, sizeof source, cudaMemcpyDefault, stream));
    EXPECT_OK(launch(append_digit, one_thread(stream), number, 2));
    EXPECT_OK(cudaMemcpyAsync(&result, number, sizeof result, cudaMemcpyDefault, stream));
    EXPECT_OK(cudaMemsetAsync(number, 0xff, sizeof result, stream));
    EXPECT_OK(
        cudaLaunchHostFunc(stream, [](void* value) { ++*static_cast<int*>(value); }, &result));
  });
  EXPECT_THAT(download(number), ElementsAre(0));
  cudaMemcpy3DParms copy{};
  EXPECT_OK(cudaGraphMemcpyNodeGetParams(nodes_of(graph)[0], &copy));
  EXPECT_EQ(copy.kind, cudaMemcpyHostToDevice);

  source = 1;
  run(instantiate(graph));

  EXPECT_EQ(result, 13);
  EXPECT_THAT(download(number), ElementsAre(-1));
}

TEST_F(Cuda, ACapturedFillOfSlicesLeavesTheGaps) {
  int* const block = upload(std::vector(6, 0));
  cudaStream_t stream = make_stream();
  run(instantiate(capture(stream, [&] {
    EXPECT_OK(
        cudaMemset3DAsync({block, sizeof(int), sizeof(int), 3}, 0xff, {sizeof(int), 2, 2}, stream));
  })));
  EXPECT_THAT(download(block, 6), ElementsAre(-1, -1, 0, -1, -1, 0));
}

TEST_F(Cuda, EventsForkAndJoinACaptureAcrossStreamsAndDevices) {
  int* const numbers = make_managed<int>(2);
  cudaStream_t origin = make_stream();
  EXPECT_OK(cudaSetDevice(last_device()));
  cudaStream_t side = make_stream();
  cudaEvent_t join = make_event();
  EXPECT_OK(cudaSetDevice(0));
  cudaGraph_t graph = capture(origin, [&] {
    EXPECT_OK(launch(append_digit, one_thread(origin), &numbers[1], 1));
    EXPECT_OK(order(origin, side));
    EXPECT_EQ(status_of(side), cudaStreamCaptureStatusActive);
    EXPECT_OK(launch(append_digit, one_thread(origin), &numbers[0], 7));
    EXPECT_OK(cudaSetDevice(last_device()));
    EXPECT_OK(launch(append_digit, one_thread(side), &numbers[1], 2));
    EXPECT_OK(cudaEventRecord(join, side));
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cudaStreamWaitEvent(origin, join));
    EXPECT_OK(launch(append_digit, one_thread(origin), &numbers[1], 3));
  });

  EXPECT_EQ(status_of(side), cudaStreamCaptureStatusNone);
  const Nodes nodes = nodes_of(graph);
  ASSERT_EQ(nodes.size(), 4);
  EXPECT_THAT(dependencies_of(nodes[2]), ElementsAre(nodes[0]));
  EXPECT_THAT(dependencies_of(nodes[3]), ElementsAre(nodes[1], nodes[2]));
  run(instantiate(graph));
  EXPECT_THAT(download(numbers, 2), ElementsAre(7, 123));
}

TEST_F(Cuda, EachIllegalCallHasItsCodeAndInvalidatesTheCapture) {
  int* const number = upload({0});
  cudaStream_t stream = make_stream();
  cudaStream_t other = make_stream();
  cudaEvent_t outside = make_event();
  EXPECT_OK(cudaEventRecord(outside, other));
  cudaEvent_t inside = make_event();
  cudaGraphExec_t executable = instantiate(make_graph());
  int value = 0;
  const std::pair<cudaError_t, std::function<cudaError_t()>> calls[] = {
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamSynchronize(stream); }},
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamQuery(stream); }},
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamSynchronize(other); }},
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaEventQuery(outside); }},
      {cudaErrorStreamCaptureUnsupported, cudaDeviceSynchronize},
      {cudaErrorStreamCaptureUnsupported, allocate},
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaFree(number); }},
      {cudaErrorStreamCaptureUnsupported, [&] { return cudaGraphLaunch(executable, stream); }},
      {cudaErrorStreamCaptureUnsupported,
       [&] { return cudaStreamAddCallback(stream, [](auto...) {}, nullptr, 0); }},
      {cudaErrorStreamCaptureImplicit,
       [&] { return launch(append_digit, one_thread(), number, 1); }},
      {cudaErrorStreamCaptureImplicit,
       [&] { return cudaMemcpy(&value, number, sizeof value, cudaMemcpyDefault); }},
      {cudaErrorStreamCaptureImplicit, [&] { return cudaStreamWaitEvent(nullptr, inside); }},
      {cudaErrorStreamCaptureIsolation, [&] { return cudaStreamWaitEvent(stream, outside); }},
      {cudaErrorCapturedEvent, [&] { return cudaEventQuery(inside); }},
      {cudaErrorCapturedEvent, [&] { return cudaEventSynchronize(inside); }},
      {cudaErrorStreamCaptureUnmatched,
       [&] {
         EXPECT_OK(cudaStreamWaitEvent(other, inside));
         return end_capture(other);
       }},
      {cudaErrorStreamCaptureMerge, [&] {
         EXPECT_OK(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
         const cudaError_t code = cudaStreamWaitEvent(other, inside);
         EXPECT_EQ(end_capture(other), cudaErrorStreamCaptureInvalidated);
         return code;
       }}};
  for (const auto& call : calls) {
    SCOPED_TRACE(&call - calls);
    EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    EXPECT_OK(cudaEventRecord(inside, stream));

    EXPECT_EQ(call.second(), call.first);

    EXPECT_EQ(status_of(stream), cudaStreamCaptureStatusInvalidated);
    EXPECT_EQ(launch(append_digit, one_thread(stream), number, 1),
              cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(end_capture(stream), cudaErrorStreamCaptureInvalidated);
  }
  EXPECT_OK(launch(append_digit, one_thread(stream), number, 5));
  EXPECT_THAT(download(number), ElementsAre(5));
}

TEST_F(Cuda, MisplacedBeginsAndEndsLeaveTheCaptureAsItWas) {
  cudaStream_t stream = make_stream();
  EXPECT_EQ(end_capture(stream), cudaErrorIllegalState);
  EXPECT_EQ(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal),
            cudaErrorStreamCaptureUnsupported);
  capture(stream, [&] {
    EXPECT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaErrorIllegalState);
    EXPECT_EQ(on_another_thread([&] { return end_capture(stream); }),
              cudaErrorStreamCaptureWrongThread);
    cudaStreamCaptureStatus status{};
    EXPECT_EQ(cudaStreamIsCapturing(nullptr, &status), cudaErrorStreamCaptureImplicit);
  });
}

TEST_F(Cuda, TheLegacyStreamWorksBesideANonBlockingCapture) {
  int* const number = upload({4});
  capture(make_stream(cudaStreamNonBlocking),
          [&] { EXPECT_THAT(download(number), ElementsAre(4)); });
}

TEST_F(Cuda, GraphMemoryWorksInTheLegacyStreamBesideANonBlockingCapture) {
  cudaGraph_t graph = make_graph();
  cudaMemAllocNodeParams block{};
  block.poolProps.allocType = cudaMemAllocationTypePinned;
  block.poolProps.location.type = cudaMemLocationTypeDevice;
  block.bytesize = 64;
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &block));
  cudaGraphExec_t executable = instantiate(graph);
  cudaStream_t stream = nullptr;
  EXPECT_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));

  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_OK(cudaFreeAsync(block.dptr, nullptr));

  EXPECT_OK(end_capture(stream));
}

TEST_F(Cuda, AForkMustBeJoinedEvenIfItsStreamIsGone) {
  cudaStream_t origin = make_stream();
  cudaStream_t side = make_stream();
  EXPECT_OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  EXPECT_OK(order(origin, side));
  EXPECT_OK(launch(append_digit, one_thread(side), nullptr, 1));
  EXPECT_OK(cudaStreamDestroy(side));

  EXPECT_EQ(end_capture(origin), cudaErrorStreamCaptureUnjoined);
  EXPECT_EQ(status_of(origin), cudaStreamCaptureStatusNone);
}

TEST_F(Cuda, ACaptureEndsWithItsStreamOrItsDevice) {
  cudaStream_t stream = make_stream();
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaStreamDestroy(stream));
  EXPECT_OK(allocate());

  EXPECT_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  EXPECT_OK(cudaDeviceReset());
  EXPECT_OK(allocate());
}

TEST_F(Cuda, ModesDecideWhichThreadsMayMakeUnsafeCalls) {
  const auto in_mode = [](cudaStreamCaptureMode mode) {
    EXPECT_OK(cudaThreadExchangeStreamCaptureMode(&mode));
    const cudaError_t code = allocate();
    EXPECT_OK(cudaThreadExchangeStreamCaptureMode(&mode));
    return code;
  };
  cudaStream_t stream = make_stream();
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  EXPECT_OK(allocate());
  EXPECT_OK(on_another_thread([&] { return end_capture(stream); }));

  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  EXPECT_OK(on_another_thread(allocate));
  EXPECT_OK(in_mode(cudaStreamCaptureModeRelaxed));
  EXPECT_OK(end_capture(stream));

  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT_OK(on_another_thread([&] { return in_mode(cudaStreamCaptureModeThreadLocal); }));
  EXPECT_EQ(on_another_thread(allocate), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(end_capture(stream), cudaErrorStreamCaptureInvalidated);
}

TEST_F(Cuda, NodesCanBeSplicedIntoACaptureInProgress) {
  int* const number = make_managed<int>();
  cudaStream_t stream = make_stream();
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t first = add_digit(graph, number, 1);
  EXPECT_OK(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                          cudaStreamCaptureModeGlobal));
  EXPECT_OK(launch(append_digit, one_thread(stream), number, 2));

  cudaStreamCaptureStatus status{};
  unsigned long long id = 0;
  cudaGraph_t shown = nullptr;
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
  EXPECT_OK(cudaStreamGetCaptureInfo(stream, &status, &id, &shown, &last, nullptr, &count));
  EXPECT_EQ(shown, graph);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaErrorIllegalState);
  cudaGraphNode_t spliced = add_digit(graph, number, 3, Nodes(last, last + count));
  EXPECT_OK(
      cudaStreamUpdateCaptureDependencies(stream, &spliced, 1, cudaStreamSetCaptureDependencies));
  EXPECT_OK(cudaStreamUpdateCaptureDependencies(stream, &first, nullptr, 1));
  EXPECT_OK(launch(append_digit, one_thread(stream), number, 4));
  EXPECT_OK(cudaStreamEndCapture(stream, &shown));

  EXPECT_THAT(dependencies_of(nodes_of(graph).back()), ElementsAre(spliced, first));
  run(instantiate(graph));
  EXPECT_EQ(*number, 1234);
  EXPECT_EQ(cudaStreamUpdateCaptureDependencies(stream, &first, 1), cudaErrorIllegalState);
}

TEST_F(Cuda, ExternalRecordsAndWaitsBecomeNodes) {
  cudaStream_t stream = make_stream();
  cudaEvent_t event = make_event();
  const Nodes nodes = nodes_of(capture(stream, [&] {
    EXPECT_OK(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
    EXPECT_OK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  }));

  ASSERT_EQ(nodes.size(), 2);
  cudaEvent_t found = nullptr;
  EXPECT_EQ(cudaGraphEventRecordNodeGetEvent(nodes[0], &found), cudaErrorInvalidValue);
  EXPECT_OK(cudaGraphEventRecordNodeGetEvent(nodes[1], &found));
  EXPECT_EQ(found, event);
}

}  // namespace
}  // namespace weft::test
