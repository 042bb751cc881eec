// Short loops of unknown length, with a test of the borders in the innermost.
#include "case.hpp"

namespace clbench {
namespace {

#include "convolution.cl.inc"

constexpr int kSide = 56, kChannels = 48, kFilters = 48, kSize = 3, kTaps = kSize * kSize;

void describe(Workload& work, Random& random) {
  const auto in = random.reals(kChannels * kSide * kSide, -1.0f, 1.0f);
  const auto weights = random.reals(kFilters * kChannels * kTaps, -1.0f, 1.0f);
  const auto bias = random.reals(kFilters, -1.0f, 1.0f);
  std::vector<float> out;
  for (int i = 0; i < kFilters * kSide * kSide; ++i) {
    const int filter = i / kSide / kSide;
    double sum = bias[filter];
    for (int tap = 0; tap < kChannels * kTaps; ++tap) {
      const int x = i % kSide + tap % kSize - kSize / 2;
      const int y = i / kSide % kSide + tap / kSize % kSize - kSize / 2;
      if (std::min(x, y) < 0 || std::max(x, y) >= kSide) continue;
      sum += in[(tap / kTaps * kSide + y) * kSide + x] * weights[filter * kChannels * kTaps + tap];
    }
    out.push_back(std::max(sum, 0.0));
  }
  work.launch("convolution", {{kSide, kSide, kFilters}, {8, 8, 1}}, kSide, kChannels, kSize,
              work.input(in), work.input(weights), work.input(bias),
              work.output(out, {.absolute = 1e-4}));
  work.count_operations(2.0 * kFilters * kSide * kSide * kChannels * kTaps);
}

const KernelCase registration("convolution", kSource, describe, "application");

}  // namespace
}  // namespace clbench
