// Loops that step by the group, between two trees of barriers.
#include "case.hpp"

namespace clbench {
namespace {

#include "softmax.cl.inc"

constexpr int kRows = 4096, kColumns = 1000, kGroup = 128;

void describe(Workload& work, Random& random) {
  const auto logits = random.reals(kRows * kColumns, -8.0f, 8.0f);
  std::vector<float> shares;
  for (int first = 0; first < kRows * kColumns; first += kColumns) {
    double sum = 0;
    for (int i = 0; i < kColumns; ++i) sum += std::exp(logits[first + i]);
    for (int i = 0; i < kColumns; ++i) shares.push_back(std::exp(logits[first + i]) / sum);
  }
  work.launch("softmax", {{kRows * kGroup}, {kGroup}}, kColumns, work.input(logits),
              work.output(shares, {.relative = 1e-5}));
  work.count_operations(16.0 * kRows * kColumns);
}

const KernelCase registration("softmax", kSource, describe, "application");

}  // namespace
}  // namespace clbench
