// A product of rows with rows, which adds up in global memory.
#include "case.hpp"

namespace clbench {
namespace {

#include "syrk.cl.inc"

constexpr int kN = 384, kM = 400;
constexpr float kAlpha = 1.5f, kBeta = 0.5f;

void describe(Workload& work, Random& random) {
  const auto a = random.reals(kN * kM, -1.0f, 1.0f);
  const auto c = random.reals(kN * kN, -1.0f, 1.0f);
  std::vector<float> result;
  for (int i = 0; i < kN * kN; ++i) {
    double sum = 0;
    for (int k = 0; k < kM; ++k) sum += double(a[i / kN * kM + k]) * a[i % kN * kM + k];
    result.push_back(kAlpha * sum + kBeta * c[i]);
  }
  work.launch("syrk", {{kN, kN}, {32, 8}}, kN, kM, kAlpha, kBeta, work.input(a),
              work.updated(c, result, {.absolute = 1e-3}));
  work.count_operations(2.0 * kN * kN * kM);
}

const KernelCase registration("syrk", kSource, describe, "application");

}  // namespace
}  // namespace clbench
