// Sums of products of bytes, along rows.
#include "case.hpp"

namespace clbench {
namespace {

#include "quantised.cl.inc"

constexpr int kOutputs = 2048, kInputs = 2048, kSamples = 16;

void describe(Workload& work, Random& random) {
  const auto bytes = [&](int count) {
    const auto words = random.words(count);
    return std::vector<std::int8_t>(words.begin(), words.end());
  };
  const auto weights = bytes(kOutputs * kInputs), activations = bytes(kSamples * kInputs);
  std::vector<int> sums(kSamples * kOutputs);
  for (int i = 0; i < kSamples * kOutputs; ++i) {
    for (int k = 0; k < kInputs; ++k) {
      sums[i] += weights[i % kOutputs * kInputs + k] * activations[i / kOutputs * kInputs + k];
    }
  }
  work.launch("quantised", {{kOutputs, kSamples}, {64, 1}}, kOutputs, kInputs, work.input(weights),
              work.input(activations), work.output(sums));
  work.count_operations(1.0 * kOutputs * kInputs * kSamples);
}

const KernelCase registration("quantised", kSource, describe, "application");

}  // namespace
}  // namespace clbench
