// Usage: ceilings BYTES...
// Prints the machine's operations a second, and then the bytes a second for each size of data.
#include <omp.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

namespace {

#if defined(__AVX512F__)
constexpr std::size_t vector_bytes = 64;
#elif defined(__AVX__)
constexpr std::size_t vector_bytes = 32;
#else
constexpr std::size_t vector_bytes = 16;
#endif
using Vector = float __attribute__((vector_size(vector_bytes)));

/// Enough independent sums to hide the latency of each unit.
constexpr int chains = 12;
constexpr std::size_t huge_page = 2 << 20;

volatile float unknown = 0.5F;
thread_local volatile float kept = 0;

/// `work` runs on every thread. The best of many tries counts.
double least_seconds(auto work) {
  double least = 1e9;
  for (int round = 0; round < 30; ++round) {
    const double start = omp_get_wtime();
#pragma omp parallel
    {
      Vector sums[chains];
      for (Vector& sum : sums) sum = Vector{} + unknown;
      work(sums);
      Vector total{};
      for (const Vector& sum : sums) total += sum;
      for (std::size_t i = 0; i < vector_bytes / sizeof(float); ++i) kept = total[i];
    }
    least = std::min(least, omp_get_wtime() - start);
  }
  return least;
}

double operations_a_second() {
  constexpr int trips = 1'000'000;
  const double seconds = least_seconds([](Vector* sums) {
    const Vector factor = Vector{} + unknown;
    for (int trip = 0; trip < trips; ++trip) {
#pragma GCC unroll 12
      for (int i = 0; i < chains; ++i) sums[i] = (sums[i] * factor) + factor;
    }
  });
  return 2.0 * trips * chains * (vector_bytes / sizeof(float)) * omp_get_max_threads() / seconds;
}

/// Each thread reads several streams, which keeps more lines in flight than one does.
double bytes_a_second(std::size_t bytes) {
  constexpr int streams = 4;
  const std::size_t length = (bytes / vector_bytes / streams) + 1;
  const std::size_t room = ((length * streams * vector_bytes / huge_page) + 1) * huge_page;
  const std::unique_ptr<Vector[], void (*)(void*)> data(
      static_cast<Vector*>(std::aligned_alloc(huge_page, room)), std::free);
  madvise(data.get(), room, MADV_HUGEPAGE);
  std::fill_n(data.get(), length * streams, Vector{} + unknown);
  return static_cast<double>(bytes) / least_seconds([&](Vector* sums) {
#pragma omp for schedule(static) nowait
           for (std::size_t at = 0; at < length; ++at) {
#pragma GCC unroll 4
             for (int i = 0; i < streams; ++i) sums[i] += data[(i * length) + at];
           }
         });
}

}  // namespace

int main(int argc, char** argv) {
  std::printf("%g\n", operations_a_second());
  for (int i = 1; i < argc; ++i) std::printf("%g\n", bytes_a_second(std::stoull(argv[i])));
}
