// Kernels of clbench, as they would be written in SYCL. Each function launches one, and waits.
#pragma once

#include <array>
#include <cstddef>

namespace in_sycl {

/// In work-items, with x first.
struct Range {
  std::array<std::size_t, 3> global;
  std::array<std::size_t, 3> local;
};

void saxpy(const Range& range, int n, float a, const float* x, float* y);
void sgemm(const Range& range, int n, const float* a, const float* b, float* c);
void reduction(const Range& range, unsigned n, const float* values, float* sums);
void stencil(const Range& range, int nx, int ny, int nz, float centre, float side, const float* in,
             float* out);
void nbody(const Range& range, int n, float softening, const void* positions, void* results);
void black_scholes(const Range& range, int n, float rate, float volatility, const float* spots,
                   const float* strikes, const float* years, float* calls, float* puts);
void mandelbrot(const Range& range, int width, int height, float left, float top, float pitch,
                int limit, int* counts);
void histogram(const Range& range, int n, const unsigned* words, unsigned* bins);

}  // namespace in_sycl
