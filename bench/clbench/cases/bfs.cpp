// Many launches, flags of one byte, and few work-items with anything to do.
#include "case.hpp"

namespace clbench {
namespace {

#include "bfs.cl.inc"

constexpr int kNodes = 400'000;

struct Span {
  int first, count;
};

void describe(Workload& work, Random& random) {
  std::vector<Span> spans;
  std::vector<int> edges;
  for (int node = 0; node < kNodes; ++node) {
    spans.push_back({int(edges.size()), 2 + random.below(7)});
    for (int e = 0; e < spans.back().count; ++e) edges.push_back(random.below(kNodes));
  }
  std::vector<int> depths(kNodes, -1), order = {0};
  depths[0] = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [first, count] = spans[order[i]];
    for (int e = first; e < first + count; ++e) {
      if (depths[edges[e]] >= 0) continue;
      depths[edges[e]] = depths[order[i]] + 1;
      order.push_back(edges[e]);
    }
  }
  const Range range{{kNodes}, {256}};
  const cl_mem frontier = work.scratch(kNodes), reached = work.scratch(kNodes);
  const cl_mem result = work.output(depths), span = work.input(spans), edge = work.input(edges);
  work.launch("start", range, kNodes, frontier, reached, result);
  for (int depth = 1; depth <= depths[order.back()]; ++depth) {
    work.launch("expand", range, kNodes, span, edge, frontier, reached, result);
    work.launch("advance", range, kNodes, depth, frontier, reached, result);
  }
  work.count_operations(edges.size());
}

const KernelCase registration("bfs", kSource, describe, "application");

}  // namespace
}  // namespace clbench
