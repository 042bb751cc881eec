// A local tile that is written by rows and read by columns.
#include "case.hpp"

namespace clbench {
namespace {

#include "transpose.cl.inc"

constexpr int kWidth = 2400, kHeight = 2000;

void describe(Workload& work, Random& random) {
  const auto in = random.reals(kWidth * kHeight, 0.0f, 1.0f);
  std::vector<float> out(in.size());
  for (int i = 0; i < kWidth * kHeight; ++i) out[i % kWidth * kHeight + i / kWidth] = in[i];
  work.launch("transpose", {{kWidth, kHeight}, {16, 16}}, kWidth, kHeight, work.input(in),
              work.output(out));
}

const KernelCase registration("transpose", kSource, describe, "application");

}  // namespace
}  // namespace clbench
