#include <fstream>
#include <sstream>

#include "api/cuda/graphs.hpp"
#include "support/eventually.hpp"
#include "support/scratch_folder.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Cuda, AGraphRunsEveryKindOfNodeInItsOrderAtEachLaunch) {
  int* const number = upload({0});
  struct Seen {
    int copy = 0;
    int total = 0;
  } seen;
  cudaGraph_t child = make_graph();
  add_digit(child, number, 3, {add_digit(child, number, 2)});
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t last = nullptr;
  const cudaMemsetParams fill{number, 0, 1, sizeof(int), 1, 1};
  EXPECT_OK(cudaGraphAddMemsetNode(&last, graph, nullptr, 0, &fill));
  EXPECT_OK(cudaGraphAddChildGraphNode(&last, graph, &last, 1, child));
  last = add_empty(graph, {add_empty(graph, {last}), add_digit(graph, number, 4, {last})});
  EXPECT_OK(cudaGraphAddMemcpyNode1D(&last, graph, &last, 1, &seen.copy, number, sizeof(int),
                                     cudaMemcpyDeviceToHost));
  cudaGraphNodeParams host{
      .type = cudaGraphNodeTypeHost,
      .host = {[](void* own) { static_cast<Seen*>(own)->total += static_cast<Seen*>(own)->copy; },
               &seen}};
  EXPECT_OK(cudaGraphAddNode(&last, graph, &last, nullptr, 1, &host));
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaGraphDestroy(child));

  run(executable);
  run(executable);

  EXPECT_EQ(seen.total, 2 * 1234);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphDestroyNode(last), cudaErrorInvalidValue);
}

TEST_F(Cuda, ANodeIsCheckedLikeTheSameCallOnAStream) {
  int* const number = upload({0});
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t node = nullptr;
  Digit kernel(number, 1);
  kernel.parameters.blockDim = 2048;
  EXPECT_EQ(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel.parameters),
            cudaErrorInvalidConfiguration);
  const cudaMemsetParams too_wide{number, 0, 0, 4, 2, 1};
  EXPECT_EQ(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &too_wide), cudaErrorInvalidValue);
  cudaGraphNodeParams conditional{.type = cudaGraphNodeTypeConditional};
  EXPECT_EQ(cudaGraphAddNode(&node, graph, nullptr, 0, &conditional), cudaErrorNotSupported);
  EXPECT_THAT(nodes_of(graph), ElementsAre());
}

TEST_F(Cuda, AKernelNodeKeepsItsOwnCopyOfTheArguments) {
  int* const number = make_managed<int>();
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t node = add_digit(graph, number, 1);
  cudaGraphExec_t before = instantiate(graph);

  cudaKernelNodeParams parameters{};
  EXPECT_OK(cudaGraphKernelNodeGetParams(node, &parameters));
  EXPECT_EQ(parameters.func, reinterpret_cast<void*>(append_digit));
  ++*static_cast<int*>(parameters.kernelParams[1]);
  EXPECT_OK(cudaGraphKernelNodeSetParams(node, &parameters));

  struct {
    int* number;
    int digit;
  } packed{number, 3};
  std::size_t size = sizeof packed;
  void* extra[] = {reinterpret_cast<void*>(1), &packed, reinterpret_cast<void*>(2), &size, nullptr};
  parameters.kernelParams = nullptr;
  parameters.extra = extra;
  EXPECT_OK(cudaGraphAddKernelNode(&node, graph, &node, 1, &parameters));

  run(before);
  run(instantiate(graph));
  EXPECT_EQ(*number, 123);
}

TEST_F(Cuda, EdgesCanBeListedAndChangedButNotRepeatedOrInvented) {
  cudaGraph_t graph = make_graph();
  const Nodes nodes{add_digit(graph, nullptr, 0), add_digit(graph, nullptr, 0), add_empty(graph)};
  const cudaGraphEdgeData early{cudaGraphKernelNodePortProgrammatic, 0,
                                cudaGraphDependencyTypeProgrammatic};
  EXPECT_OK(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], &early, 1));
  EXPECT_OK(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], 1));
  EXPECT_EQ(cudaGraphAddDependencies(graph, &nodes[1], &nodes[2], 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphAddDependencies(graph, &nodes[0], &nodes[2], &early, 1),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphAddDependencies(make_graph(), &nodes[0], &nodes[2], 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphRemoveDependencies(graph, &nodes[0], &nodes[1], 1), cudaErrorInvalidValue);

  Nodes from(3, nodes[0]);
  Nodes to(3, nodes[0]);
  cudaGraphEdgeData data[3];
  std::size_t count = 3;
  EXPECT_EQ(cudaGraphGetEdges(graph, from.data(), to.data(), &count), cudaErrorLossyQuery);
  EXPECT_OK(cudaGraphGetEdges(graph, from.data(), to.data(), data, &count));
  EXPECT_EQ(count, 2);
  EXPECT_THAT(from, ElementsAre(nodes[0], nodes[1], nullptr));
  EXPECT_THAT(to, ElementsAre(nodes[1], nodes[2], nullptr));
  EXPECT_EQ(data[0].type, cudaGraphDependencyTypeProgrammatic);

  EXPECT_OK(cudaGraphDestroyNode(nodes[1]));
  EXPECT_OK(cudaGraphGetRootNodes(graph, nullptr, &count));
  EXPECT_EQ(count, 2);
}

TEST_F(Cuda, ACycleIsRefusedWithANodeOnIt) {
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t first = add_empty(graph);
  cudaGraphNode_t second = add_empty(graph, {first});
  EXPECT_OK(cudaGraphAddDependencies(graph, &second, &first, 1));
  cudaGraphExec_t executable = nullptr;
  cudaGraphNode_t culprit = nullptr;
  char log[8];

  EXPECT_EQ(cudaGraphInstantiate(&executable, graph, &culprit, log, sizeof log),
            cudaErrorInvalidValue);

  EXPECT_THAT(culprit, testing::AnyOf(first, second));
  EXPECT_EQ(std::string_view(log).size(), 7);
}

TEST_F(Cuda, ACloneAndItsChildAreIndependentOfTheOriginal) {
  int* const number = make_managed<int>();
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t outer = nullptr;
  EXPECT_OK(cudaGraphAddChildGraphNode(&outer, graph, nullptr, 0, make_graph()));
  cudaGraph_t clone = nullptr;
  EXPECT_OK(cudaGraphClone(&clone, graph));
  cudaGraphNode_t found = nullptr;
  EXPECT_OK(cudaGraphNodeFindInClone(&found, outer, clone));
  cudaGraph_t child = nullptr;
  EXPECT_OK(cudaGraphChildGraphNodeGetGraph(found, &child));
  add_digit(child, number, 1);
  add_digit(clone, number, 2, {found});

  EXPECT_EQ(cudaGraphNodeFindInClone(&found, add_digit(graph, number, 3), clone),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphDestroy(child), cudaErrorInvalidValue);
  run(instantiate(clone));
  run(instantiate(graph));
  EXPECT_EQ(*number, 123);
  EXPECT_OK(cudaGraphDestroy(clone));
  std::size_t count = 0;
  EXPECT_EQ(cudaGraphGetNodes(child, nullptr, &count), cudaErrorInvalidValue);
}

TEST_F(Cuda, LaunchesOfOneExecutableGraphFollowEachOtherWithTheirOwnParameters) {
  int* const number = make_managed<int>();
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t node = add_digit(graph, number, 1);
  cudaGraphExec_t executable = instantiate(graph);
  cudaStream_t stream = make_stream();
  Gate gate(stream);

  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_OK(cudaGraphNodeSetEnabled(executable, node, 0));
  const Digit two(number, 2);
  EXPECT_OK(cudaGraphExecKernelNodeSetParams(executable, node, &two.parameters));
  EXPECT_OK(cudaGraphLaunch(executable, make_stream()));
  EXPECT_OK(cudaGraphNodeSetEnabled(executable, node, 1));
  EXPECT_OK(cudaGraphLaunch(executable, make_stream()));
  EXPECT_EQ(
      cudaGraphExecKernelNodeSetParams(executable, add_digit(graph, number, 3), &two.parameters),
      cudaErrorInvalidValue);
  EXPECT_OK(cudaGraphExecDestroy(executable));

  gate.open();
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(*number, 12);
}

TEST_F(Cuda, AWholeUpdateSaysWhyItFailsAndThenChangesNothing) {
  int* const number = make_managed<int>();
  const auto chain = [&](int first, int second) {
    cudaGraph_t graph = make_graph();
    const Nodes root{first == 0 ? add_empty(graph) : add_digit(graph, number, first)};
    add_digit(graph, number, second, root);
    return graph;
  };
  cudaGraphExec_t executable = instantiate(chain(1, 2));
  cudaGraphExecUpdateResultInfo info{};
  cudaGraph_t other_type = chain(0, 9);
  EXPECT_EQ(cudaGraphExecUpdate(executable, other_type, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorNodeTypeChanged);
  EXPECT_EQ(info.errorNode, nodes_of(other_type)[0]);
  EXPECT_EQ(cudaGraphExecUpdate(executable, make_graph(), nullptr, &info.result),
            cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
  run(executable);

  EXPECT_OK(cudaGraphExecUpdate(executable, chain(3, 4), &info));
  EXPECT_EQ(info.result, cudaGraphExecUpdateSuccess);
  run(executable);
  EXPECT_EQ(*number, 1234);
}

TEST_F(Cuda, AChildOfAnExecutableGraphCanBeUpdatedFromOneOfItsShape) {
  int* const number = make_managed<int>();
  cudaGraph_t child = make_graph();
  cudaGraphNode_t inner = add_digit(child, number, 1);
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t outer = nullptr;
  EXPECT_OK(cudaGraphAddChildGraphNode(&outer, graph, nullptr, 0, child));
  cudaGraphExec_t executable = instantiate(graph);
  const Digit two(number, 2);
  EXPECT_OK(cudaGraphKernelNodeSetParams(inner, &two.parameters));
  run(executable);

  EXPECT_EQ(cudaGraphExecChildGraphNodeSetParams(executable, outer, make_graph()),
            cudaErrorInvalidValue);
  EXPECT_OK(cudaGraphExecChildGraphNodeSetParams(executable, outer, child));
  run(executable);
  EXPECT_EQ(*number, 12);
}

TEST_F(Cuda, EventNodesRecordAndWaitAsOfEachLaunch) {
  int* const number = make_managed<int>();
  cudaEvent_t before = make_event();
  cudaEvent_t after = make_event();
  cudaGraph_t graph = make_graph();
  cudaGraphNode_t last = nullptr;
  EXPECT_OK(cudaGraphAddEventWaitNode(&last, graph, nullptr, 0, before));
  last = add_digit(graph, number, 2, {last});
  EXPECT_OK(cudaGraphAddEventRecordNode(&last, graph, &last, 1, after));
  cudaStream_t stream = make_stream();
  Gate gate(stream);
  EXPECT_OK(launch(append_digit, one_thread(stream), number, 1));
  EXPECT_OK(cudaEventRecord(before, stream));

  EXPECT_OK(cudaGraphLaunch(instantiate(graph), make_stream()));

  EXPECT_EQ(cudaEventQuery(after), cudaErrorNotReady);
  gate.open();
  EXPECT_OK(cudaEventSynchronize(after));
  EXPECT_EQ(*number, 12);
  float milliseconds = -1;
  EXPECT_OK(cudaEventElapsedTime(&milliseconds, before, after));
  EXPECT_GE(milliseconds, 0);
}

TEST_F(Cuda, AKernelThatFailsInAGraphStopsItAndIsSticky) {
  WEFT_IN_OWN_PROCESS();
  int* const number = make_pinned_int();
  cudaStream_t stream = make_stream();
  cudaGraphExec_t executable = instantiate(capture(stream, [&] {
    for (const int value : {1, 1, 0}) {
      EXPECT_OK(launch(append_digit, one_thread(stream), number, 1));
      EXPECT_OK(launch(assert_positive, one_thread(stream), value));
    }
    EXPECT_OK(launch(append_digit, one_thread(stream), number, 2));
  }));

  EXPECT_OK(cudaGraphLaunch(executable, stream));

  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorAssert);
  EXPECT_EQ(cudaGraphLaunch(executable, stream), cudaErrorAssert);
  EXPECT_EQ(*number, 111);
  if (on_cpu()) {
    EXPECT_OK(cudaDeviceReset());
    EXPECT_EQ(cudaGraphLaunch(executable, nullptr), cudaErrorInvalidValue);
  }
}

TEST_F(Cuda, AUserObjectLivesUntilTheLastGraphAndLaunchHaveLetGo) {
  static std::atomic<int> destroyed;
  destroyed = 0;
  cudaUserObject_t object = nullptr;
  EXPECT_OK(cudaUserObjectCreate(
      &object, nullptr, [](void*) { ++destroyed; }, 2, cudaUserObjectNoDestructorSync));
  cudaGraph_t graph = make_graph();
  EXPECT_OK(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  EXPECT_EQ(cudaUserObjectRelease(object), cudaErrorInvalidValue);
  cudaGraph_t clone = nullptr;
  EXPECT_OK(cudaGraphClone(&clone, graph));
  EXPECT_OK(cudaGraphReleaseUserObject(graph, object, 2));
  cudaGraphExec_t executable = instantiate(clone);
  EXPECT_OK(cudaGraphDestroy(clone));
  cudaStream_t stream = make_stream();
  Gate gate(stream);
  EXPECT_OK(cudaGraphLaunch(executable, stream));
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_EQ(destroyed, 0);

  gate.open();

  EXPECT_TRUE(eventually([] { return destroyed == 1; }));
  EXPECT_EQ(cudaUserObjectRetain(object), cudaErrorInvalidValue);
}

TEST_F(Cuda, DotOutputNamesKernelsAndHasEachEdge) {
  cudaGraph_t graph = make_graph();
  add_empty(graph, {add_digit(graph, nullptr, 1)});
  const ScratchFolder folder;
  const std::filesystem::path path = folder / "a \"graph\" é.dot";

  EXPECT_OK(cudaGraphDebugDotPrint(graph, path.c_str(), cudaGraphDebugDotFlagsVerbose));

  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  EXPECT_THAT(text.str(), testing::StartsWith("digraph"));
  EXPECT_THAT(text.str(), HasSubstr("append_digit"));
  EXPECT_THAT(text.str(), testing::ContainsRegex("node_1 -> graph_[0-9]+_node_2;"));
  EXPECT_EQ(cudaGraphDebugDotPrint(graph, (path / "below").c_str(), 0), cudaErrorOperatingSystem);
}

}  // namespace
}  // namespace weft::test
