// Wavefronts in groups of 16, with many barriers for little work.
#include "case.hpp"

namespace clbench {
namespace {

#include "alignment.cl.inc"

constexpr int kTile = 16, kTiles = 96, kColumns = kTiles * kTile + 1, kGap = 5;

void describe(Workload& work, Random& random) {
  std::vector<int> similarity(kColumns * kColumns), borders(similarity.size());
  for (int& each : similarity) each = random.below(15) - 6;
  for (int i = 0; i < kColumns; ++i) borders[i] = borders[i * kColumns] = -i * kGap;
  auto scores = borders;
  for (int i = kColumns; i < kColumns * kColumns; ++i) {
    if (i % kColumns == 0) continue;
    scores[i] = std::max(scores[i - kColumns - 1] + similarity[i],
                         std::max(scores[i - 1], scores[i - kColumns]) - kGap);
  }
  const cl_mem in = work.input(similarity), out = work.updated(borders, scores);
  for (int diagonal = 0; diagonal < 2 * kTiles - 1; ++diagonal) {
    const int first = std::max(0, diagonal - kTiles + 1);
    const std::size_t tiles = std::min(diagonal + 1, kTiles) - first;
    work.launch("alignment", {{tiles * kTile}, {kTile}}, kColumns, diagonal, first, kGap, in, out);
  }
  work.count_operations(4.0 * kColumns * kColumns);
}

const KernelCase registration("alignment", kSource, describe, "application");

}  // namespace
}  // namespace clbench
