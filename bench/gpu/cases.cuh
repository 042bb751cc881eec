// Problems for the kernels of bench/cuda, large enough to fill a GPU, with their answers.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "../cuda/kernels.cuh"

struct Shape {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
};

/// The argument that is checked. It starts as zeros.
template <class T>
struct Result {
  /// Holds elements from all over, and the last, against the answer.
  [[nodiscard]] bool is_right(const std::vector<T>& found) const {
    constexpr std::size_t samples = 512;
    int wrong = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const std::size_t at = count - 1 - (sample * 2'654'435'761U % count);
      const double wanted = answer(at);
      wrong += !(std::abs(found[at] - wanted) <= tolerance * std::max(1.0, std::abs(wanted)));
    }
    return wrong <= outliers;
  }

  std::size_t count;
  std::function<double(std::size_t)> answer;
  double tolerance = 1e-4;
  int outliers = 0;
};

template <class T = float>
std::vector<T> random_values(std::size_t count, double least, double most) {
  static std::uint64_t state = 1;
  std::vector<T> values(count);
  for (T& value : values) {
    state = (state * 6'364'136'223'846'793'005U) + 1;
    value = static_cast<T>(least +
                           ((most - least) * 0x1p-32 * static_cast<std::uint32_t>(state >> 32)));
  }
  return values;
}

inline unsigned blocks_for(unsigned items, unsigned block) { return (items + block - 1) / block; }

// Each case calls `run(name, kernel, shape, arguments...)`, where a vector stands for a buffer.

void run_black_scholes(auto& run, int n) {
  const auto spots = random_values(n, 5, 30);
  const auto strikes = random_values(n, 1, 100);
  const auto years = random_values(n, 0.25, 10);
  const auto call = [&](std::size_t i) {
    const auto cdf = [](double d) { return std::erfc(-d / std::sqrt(2.0)) / 2; };
    const double spread = 0.3 * std::sqrt(years[i]);
    const double d = (std::log(spots[i] / strikes[i]) + (0.075 * years[i])) / spread;
    return (spots[i] * cdf(d)) - (strikes[i] * std::exp(-0.03 * years[i]) * cdf(d - spread));
  };
  run("black_scholes", black_scholes, {blocks_for(n, 128), 128}, n, 0.03F, 0.3F, spots, strikes,
      years, Result<float>{spots.size(), call}, std::vector<float>(n));
}

void run_histogram(auto& run, int n) {
  const auto words = random_values<unsigned>(n, 0, ~0U);
  std::vector<unsigned> bins(bin_count);
  for (const unsigned word : words) {
    for (int shift = 0; shift < 32; shift += 8) ++bins[(word >> shift) & 255];
  }
  run("histogram", histogram, {blocks_for(n, 256 * 64), 256}, n, words,
      Result<unsigned>{bins.size(), [&](std::size_t i) { return bins[i]; }, 0});
}

void run_mandelbrot(auto& run, int width) {
  const int height = width / 4 * 3;
  const float pitch = 3.0F / static_cast<float>(width);
  const auto escape = [&](std::size_t i) {
    const std::size_t row = i / width;
    const double cx = -2.1F + (static_cast<double>(i % width) * pitch);
    const double cy = -1.125F + (static_cast<double>(row) * pitch);
    int count = 0;
    for (double x = 0, y = 0; count < 256 && (x * x) + (y * y) <= 4; ++count) {
      const double next = (x * x) - (y * y) + cx;
      y = (2 * x * y) + cy;
      x = next;
    }
    return count;
  };
  // Rounding moves a few points on the fractal's edge.
  run("mandelbrot", mandelbrot, {{blocks_for(width, 16), blocks_for(height, 16)}, {16, 16}}, width,
      height, -2.1F, -1.125F, pitch, 256,
      Result<int>{std::size_t{1} * width * height, escape, 0, 10});
}

void run_nbody(auto& run, int n) {
  const auto bodies = random_values(4 * n, 0, 1);
  const auto pull = [&](std::size_t i) {
    const std::size_t axis = i % 4;
    const float* const self = &bodies[i - axis];
    double sum = 0;
    for (const float* other = bodies.data(); axis < 3 && other <= &bodies.back(); other += 4) {
      double square = 0.01;
      for (int each = 0; each < 3; ++each) square += std::pow(other[each] - self[each], 2);
      sum += (other[axis] - self[axis]) * other[3] / (square * std::sqrt(square));
    }
    return sum;
  };
  // Near the middle, large pulls cancel.
  run("nbody", nbody, {blocks_for(n, 128), 128, 128 * sizeof(float4)}, n, 0.01F, bodies,
      Result<float>{bodies.size(), pull, 2e-3, 2});
}

void run_reduction(auto& run, unsigned n) {
  const auto values = random_values(n, 0.5, 1.5);
  const auto sum_of_block = [&](std::size_t block) {
    double sum = 0;
    for (std::size_t i = 512 * block; i < 512 * (block + 1) && i < n; ++i) sum += values[i];
    return sum;
  };
  run("reduction", reduction, {blocks_for(n, 512), 256, 256 * sizeof(float)}, n, values,
      Result<float>{blocks_for(n, 512), sum_of_block});
}

void run_saxpy(auto& run, int n) {
  const auto x = random_values(n, -1, 1);
  run("saxpy", saxpy, {blocks_for(n, 256), 256}, n, 1.5F, x,
      Result<float>{x.size(), [&](std::size_t i) { return 1.5 * x[i]; }});
}

void run_sgemm(auto& run, int n) {
  const auto a = random_values(n * n, -1, 1);
  const auto b = random_values(n * n, -1, 1);
  const auto product = [&](std::size_t i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[(i / n * n) + k] * b[(k * n) + (i % n)];
    return sum;
  };
  const unsigned tiles = n / tile_side;
  run("sgemm", sgemm, {{tiles, tiles}, {tile_side, tile_side}}, n, a, b,
      Result<float>{a.size(), product, 1e-3});
}

void run_stencil(auto& run, int side) {
  const auto in = random_values(side * side * side, 0, 1);
  const auto smoothed = [&](std::size_t i) -> double {
    double around = 0;
    for (const int stride : {1, side, side * side}) {
      const int position = static_cast<int>(i) / stride % side;
      if (position == 0 || position == side - 1) return in[i];
      around += in[i - stride] + in[i + stride];
    }
    return (0.4 * in[i]) + (0.1 * around);
  };
  const dim3 grid(blocks_for(side, 32), blocks_for(side, 4), blocks_for(side, 2));
  run("stencil", stencil, {grid, {32, 4, 2}}, side, side, side, 0.4F, 0.1F, in,
      Result<float>{in.size(), smoothed});
}

void run_every_case(auto run, bool is_small) {
  run_black_scholes(run, is_small ? 200'003 : 32'000'003);
  run_histogram(run, is_small ? 300'017 : 64'000'017);
  run_mandelbrot(run, is_small ? 400 : 8000);
  run_nbody(run, is_small ? 1024 : 65536);
  run_reduction(run, is_small ? 800'021 : 96'000'021);
  run_saxpy(run, is_small ? 1'000'057 : 64'000'057);
  run_sgemm(run, is_small ? 256 : 2048);
  run_stencil(run, is_small ? 90 : 420);
}
