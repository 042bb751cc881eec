// Prints the bandwidth of a triad, of copies and of a fill, in GB/s of bytes read and written.

#include "measure.cuh"

namespace {

constexpr unsigned threads = 256;

__global__ void count_up(double* values) {
  const std::size_t i = (blockIdx.x * std::size_t{blockDim.x}) + threadIdx.x;
  values[i] = static_cast<double>(i);
}

__global__ void triad(double* a, const double* b, const double* c, double scale, std::size_t n) {
  const std::size_t i = (blockIdx.x * std::size_t{blockDim.x}) + threadIdx.x;
  if (i < n) a[i] = b[i] + (scale * c[i]);
}

/// Whether elements from all over are `factor` times their index.
bool holds_multiples(const double* values, std::size_t n, double factor) {
  for (std::size_t i = n - 1; i > 0; i = i / 3 * 2) {
    double value = -1;
    CHECK(cudaMemcpy(&value, values + i, sizeof value, cudaMemcpyDefault));
    if (value != factor * static_cast<double>(i)) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const std::size_t n = std::size_t{1} << (wants_small(argc, argv) ? 21 : 27);
  const std::size_t bytes = n * sizeof(double);
  double* a = nullptr;
  double* b = nullptr;
  double* c = nullptr;
  for (double** array : {&a, &b, &c}) CHECK(cudaMalloc(array, bytes));
  for (double* array : {b, c}) count_up<<<n / threads, threads>>>(array);

  const auto measure = [&](const char* name, std::size_t moved, auto enqueue, auto is_right) {
    const double milliseconds = milliseconds_by_events(enqueue);
    report(name, static_cast<double>(moved) / 1e6 / milliseconds, is_right());
  };
  const auto copy = [](double* to, const double* from, std::size_t size) {
    return [=] { CHECK(cudaMemcpyAsync(to, from, size, cudaMemcpyDefault)); };
  };
  const auto holds = [](const double* values, std::size_t count, double factor) {
    return [=] { return holds_multiples(values, count, factor); };
  };
  const auto launch_triad = [&] { triad<<<n / threads, threads>>>(a, b, c, 2, n); };
  measure("triad", 3 * bytes, launch_triad, holds(a, n, 3));
  measure("copy", 2 * bytes, copy(a, b, bytes), holds(a, n, 1));
  measure("fill", bytes, [&] { CHECK(cudaMemsetAsync(a, 0, bytes)); }, holds(a, n, 0));

  double* pinned = nullptr;
  CHECK(cudaMallocHost(&pinned, bytes / 16));
  measure("to pinned", bytes / 16, copy(pinned, b, bytes / 16), holds(pinned, n / 16, 1));
  measure("from pinned", bytes / 16, copy(a, pinned, bytes / 16), holds(a, n / 16, 1));
}
