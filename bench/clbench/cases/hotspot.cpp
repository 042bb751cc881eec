// Overlapping tiles, clamped local indices, and guards that change in a loop of barriers.
#include "case.hpp"

namespace clbench {
namespace {

#include "hotspot.cl.inc"

constexpr int kSide = 1500, kSteps = 2, kTile = 16, kInner = kTile - 2 * kSteps;
constexpr int kItems = (kSide + kInner - 1) / kInner * kTile;
constexpr float kRate = 0.1f;

void describe(Workload& work, Random& random) {
  const auto power = random.reals(kSide * kSide, 0.0f, 1.0f);
  const auto before = random.reals(kSide * kSide, 0.0f, 1.0f);
  auto after = before;
  for (int step = 0; step < kSteps; ++step) {
    const auto heat = after;
    const auto at = [&](int x, int y) {
      return heat[std::clamp(y, 0, kSide - 1) * kSide + std::clamp(x, 0, kSide - 1)];
    };
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        const float around = at(x, y - 1) + at(x, y + 1) + at(x - 1, y) + at(x + 1, y);
        after[y * kSide + x] += kRate * (power[y * kSide + x] + around - 4 * at(x, y));
      }
    }
  }
  work.launch("hotspot", {{kItems, kItems}, {kTile, kTile}}, kSide, kSteps, kRate,
              work.input(power), work.input(before), work.output(after, {.absolute = 2e-6}));
  work.count_operations(8.0 * kSteps * kSide * kSide);
}

const KernelCase registration("hotspot", kSource, describe, "application");

}  // namespace
}  // namespace clbench
