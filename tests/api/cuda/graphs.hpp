#pragma once

#include <functional>

#include "api/cuda/fixture.hpp"

namespace weft::test {

using Nodes = std::vector<cudaGraphNode_t>;

inline cudaGraph_t make_graph() {
  cudaGraph_t graph = nullptr;
  EXPECT_OK(cudaGraphCreate(&graph, 0));
  return graph;
}

/// The parameters of a launch of append_digit.
struct Digit {
  Digit(int* number, int digit) : number(number), digit(digit) {}
  Digit(const Digit&) = delete;

  int* number;
  int digit;
  void* arguments[2] = {&number, &digit};
  cudaKernelNodeParams parameters{
      reinterpret_cast<void*>(append_digit), 1, 1, 0, arguments, nullptr};
};

inline cudaGraphNode_t add_digit(cudaGraph_t graph, int* number, int digit,
                                 const Nodes& after = {}) {
  cudaGraphNode_t node = nullptr;
  const Digit kernel(number, digit);
  EXPECT_OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &kernel.parameters));
  return node;
}

inline cudaGraphNode_t add_empty(cudaGraph_t graph, const Nodes& after = {}) {
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
  return node;
}

inline Nodes nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  EXPECT_OK(cudaGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  EXPECT_OK(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

inline Nodes dependencies_of(cudaGraphNode_t node) {
  Nodes nodes(16);
  std::size_t count = nodes.size();
  EXPECT_OK(cudaGraphNodeGetDependencies(node, nodes.data(), &count));
  nodes.resize(count);
  return nodes;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned flags = 0) {
  cudaGraphExec_t executable = nullptr;
  EXPECT_OK(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

inline void run(cudaGraphExec_t executable) {
  EXPECT_OK(cudaGraphLaunch(executable, nullptr));
  EXPECT_OK(cudaStreamSynchronize(nullptr));
}

inline cudaGraph_t capture(cudaStream_t stream, const std::function<void()>& calls) {
  cudaGraph_t graph = nullptr;
  EXPECT_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  calls();
  EXPECT_OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

/// Makes `later` wait for what is in `earlier` now.
inline cudaError_t order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event = make_event();
  EXPECT_OK(cudaEventRecord(event, earlier));
  return cudaStreamWaitEvent(later, event);
}

}  // namespace weft::test
