// Short rows, one for each work-item, that are read again and again.
#include "case.hpp"

namespace clbench {
namespace {

#include "kmeans.cl.inc"

constexpr int kPoints = 100'000, kCentres = 12, kFeatures = 34;

void describe(Workload& work, Random& random) {
  const auto point = random.reals(kPoints * kFeatures, 0.0f, 1.0f);
  const auto centre = random.reals(kCentres * kFeatures, 0.0f, 1.0f);
  std::vector<int> nearest;
  for (int p = 0; p < kPoints; ++p) {
    double distances[kCentres] = {};
    for (int i = 0; i < kCentres * kFeatures; ++i) {
      const double difference = point[p * kFeatures + i % kFeatures] - centre[i];
      distances[i / kFeatures] += difference * difference;
    }
    nearest.push_back(int(std::ranges::min_element(distances) - distances));
  }
  work.launch("kmeans", {{kPoints}, {256}}, kPoints, kCentres, kFeatures, work.input(point),
              work.input(centre), work.output(nearest, {.outliers = 1e-4}));
  work.count_operations(3.0 * kPoints * kCentres * kFeatures);
}

const KernelCase registration("kmeans", kSource, describe, "application");

}  // namespace
}  // namespace clbench
