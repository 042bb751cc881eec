#include <cstddef>

void openmp_triad(double* a, const double* b, const double* c, double scale, std::size_t n) {
#pragma omp parallel for simd
  for (std::size_t i = 0; i < n; ++i) a[i] = b[i] + scale * c[i];
}
