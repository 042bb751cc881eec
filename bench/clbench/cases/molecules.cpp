// Gathers of float4, and a branch that depends on them.
#include "case.hpp"

namespace clbench {
namespace {

#include "molecules.cl.inc"

constexpr int kSide = 36, kAtoms = kSide * kSide * kSide, kListed = 96, kReach = 3;
// Atoms stray so little from a lattice that none is near the cutoff.
constexpr float kCutoff = 12.5f, kStray = 0.02f;

void describe(Workload& work, Random& random) {
  std::vector<float> positions, forces(4 * kAtoms);
  for (int atom = 0; atom < kAtoms; ++atom) {
    for (const int site : {atom % kSide, atom / kSide % kSide, atom / kSide / kSide, 0}) {
      positions.push_back(site + random.real(-kStray, kStray));
    }
  }
  std::vector<int> neighbours;
  for (int i = 0; i < kListed * kAtoms; ++i) {
    const int atom = i % kAtoms;
    int other = atom;
    while (other == atom) {
      for (const int step : {1, kSide, kSide * kSide}) {
        other = (other + kAtoms + step * (random.below(2 * kReach + 1) - kReach)) % kAtoms;
      }
    }
    neighbours.push_back(other);
    const auto apart = [&](int axis) {
      return double(positions[4 * atom + axis]) - positions[4 * other + axis];
    };
    const double r2 = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2);
    for (int axis = 0; axis < 3 && r2 < kCutoff; ++axis) {
      const double sixth = 1 / (r2 * r2 * r2);
      forces[4 * atom + axis] += apart(axis) * sixth / r2 * (1.5 * sixth - 2);
    }
  }
  work.launch("molecules", {{kAtoms}, {128}}, kAtoms, kListed, kCutoff, work.input(positions),
              work.input(neighbours), work.output(forces, {.absolute = 1e-4}));
  work.count_operations(22.0 * kListed * kAtoms);
}

const KernelCase registration("molecules", kSource, describe, "application");

}  // namespace
}  // namespace clbench
