// A long row for each work-item, and then a long column.
#include "case.hpp"

namespace clbench {
namespace {

#include "atax.cl.inc"

constexpr int kSide = 2048;

void describe(Workload& work, Random& random) {
  const auto a = random.reals(kSide * kSide, -1.0f, 1.0f);
  const auto x = random.reals(kSide, -1.0f, 1.0f);
  std::vector<double> t(kSide), y(kSide);
  for (int i = 0; i < kSide * kSide; ++i) t[i / kSide] += double(a[i]) * x[i % kSide];
  for (int i = 0; i < kSide * kSide; ++i) y[i % kSide] += a[i] * t[i / kSide];
  const cl_mem matrix = work.input(a), between = work.scratch(kSide * sizeof(float));
  work.launch("by_rows", {{kSide}, {32}}, kSide, kSide, matrix, work.input(x), between);
  work.launch("by_columns", {{kSide}, {32}}, kSide, kSide, matrix, between,
              work.output(std::vector<float>(y.begin(), y.end()), {.absolute = 2e-2}));
  work.count_operations(4.0 * kSide * kSide);
}

const KernelCase registration("atax", kSource, describe, "application");

}  // namespace
}  // namespace clbench
