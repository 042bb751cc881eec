// Each work-item reads its row three times and writes it once.
#include "case.hpp"

namespace clbench {
namespace {

#include "layer_norm.cl.inc"

constexpr int kRows = 4096, kWidth = 768;

void describe(Workload& work, Random& random) {
  const auto in = random.reals(kRows * kWidth, -1.0f, 3.0f);
  const auto gain = random.reals(kWidth, 0.5f, 1.5f), bias = random.reals(kWidth, -1.0f, 1.0f);
  std::vector<float> out;
  for (const float* x = in.data(); x < in.data() + in.size(); x += kWidth) {
    double mean = 0, variance = 1e-5;
    for (int i = 0; i < kWidth; ++i) mean += double(x[i]) / kWidth;
    for (int i = 0; i < kWidth; ++i) variance += (x[i] - mean) * (x[i] - mean) / kWidth;
    for (int i = 0; i < kWidth; ++i) {
      out.push_back((x[i] - mean) / std::sqrt(variance) * gain[i] + bias[i]);
    }
  }
  work.launch("layer_norm", {{kRows}, {64}}, kRows, kWidth, work.input(in), work.input(gain),
              work.input(bias), work.output(out, {.absolute = 1e-4}));
  work.count_operations(8.0 * kRows * kWidth);
}

const KernelCase registration("layer_norm", kSource, describe, "application");

}  // namespace
}  // namespace clbench
