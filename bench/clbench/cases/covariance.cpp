// A triangular loop in few work-items, with sums in global memory that lie far apart.
#include "case.hpp"

namespace clbench {
namespace {

#include "covariance.cl.inc"

constexpr int kM = 512, kN = 300;

void describe(Workload& work, Random& random) {
  const auto data = random.reals(kN * kM, -1.0f, 1.0f);
  std::vector<float> result;
  for (int first = 0; first < kM; ++first) {
    double sums[kM] = {};
    for (int i = 0; i < kN * kM; ++i) sums[i % kM] += double(data[i / kM * kM + first]) * data[i];
    result.insert(result.end(), sums, sums + kM);
  }
  work.launch("covariance", {{kM}, {64}}, kM, kN, work.input(data),
              work.output(result, {.absolute = 1e-3}));
  work.count_operations(1.0 * kM * kM * kN);
}

const KernelCase registration("covariance", kSource, describe, "application");

}  // namespace
}  // namespace clbench
