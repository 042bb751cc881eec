// A flat id that is taken apart, indices from tables, and divisions.
#include "case.hpp"

namespace clbench {
namespace {

#include "despeckle.cl.inc"

constexpr int kRows = 1502, kColumns = 1458, kCells = kRows * kColumns;
constexpr float kNoise = 0.02f;

std::vector<int> neighbours(int count, int step) {
  std::vector<int> table;
  for (int i = 0; i < count; ++i) table.push_back(std::clamp(i + step, 0, count - 1));
  return table;
}

void describe(Workload& work, Random& random) {
  const auto picture = random.reals(kCells, 1.0f, 2.0f);
  const auto above = neighbours(kRows, -1), below = neighbours(kRows, 1);
  const auto left = neighbours(kColumns, -1), right = neighbours(kColumns, 1);
  std::vector<float> conductances;
  for (int cell = 0; cell < kCells; ++cell) {
    const int row = cell % kRows, column = cell / kRows;
    double gradient = 0, laplacian = 0;
    for (const int other : {above[row] + kRows * column, below[row] + kRows * column,
                            row + kRows * left[column], row + kRows * right[column]}) {
      const double slope = double(picture[other]) / picture[cell] - 1;
      gradient += slope * slope;
      laplacian += slope;
    }
    const double variation =
        (gradient / 2 - laplacian * laplacian / 16) / std::pow(1 + laplacian / 4, 2);
    conductances.push_back(std::min(1.0, 1 / (1 + (variation - kNoise) / (kNoise * (1 + kNoise)))));
  }
  work.launch("conductance", {{kCells}, {256}}, kRows, kCells, kNoise, work.input(above),
              work.input(below), work.input(left), work.input(right), work.input(picture),
              work.output(conductances, {.absolute = 1e-4}));
  work.count_operations(32.0 * kCells);
}

const KernelCase registration("despeckle", kSource, describe, "application");

}  // namespace
}  // namespace clbench
