#include "sycl_kernels.hpp"

#include <sycl/sycl.hpp>

namespace in_sycl {
namespace {

/// `make_kernel` is given the handler, for local memory.
template <int Dimensions>
void submit(const Range& range, auto make_kernel) {
  static sycl::queue queue(sycl::property::queue::in_order{});
  sycl::range<Dimensions> global;
  sycl::range<Dimensions> local;
  for (int i = 0; i < Dimensions; ++i) {
    global[Dimensions - 1 - i] = range.global[i];
    local[Dimensions - 1 - i] = range.local[i];
  }
  queue.submit([&](sycl::handler& handler) {
    handler.parallel_for(sycl::nd_range(global, local), make_kernel(handler));
  });
  queue.wait_and_throw();
}

template <int Dimensions>
void launch(const Range& range, auto kernel) {
  submit<Dimensions>(range, [&](sycl::handler&) { return kernel; });
}

float normal_cdf(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * sycl::fabs(d));
  const float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * sycl::exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

template <sycl::memory_scope Scope, sycl::access::address_space Space>
using Counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope, Space>;
using LocalCounter =
    Counter<sycl::memory_scope::work_group, sycl::access::address_space::local_space>;
using GlobalCounter =
    Counter<sycl::memory_scope::device, sycl::access::address_space::global_space>;

}  // namespace

void saxpy(const Range& range, int n, float a, const float* x, float* y) {
  launch<1>(range, [=](sycl::nd_item<1> item) {
    const int i = item.get_global_id(0);
    if (i >= n) return;
    y[i] = a * x[i] + y[i];
  });
}

void sgemm(const Range& range, int n, const float* a, const float* b, float* c) {
  constexpr int side = 16;
  submit<2>(range, [=](sycl::handler& handler) {
    const sycl::local_accessor<float, 2> a_tile({side, side}, handler);
    const sycl::local_accessor<float, 2> b_tile({side, side}, handler);
    return [=](sycl::nd_item<2> item) {
      const int tx = item.get_local_id(1);
      const int ty = item.get_local_id(0);
      const int col = item.get_global_id(1);
      const int row = item.get_global_id(0);

      float sum = 0.0f;
      for (int base = 0; base < n; base += side) {
        a_tile[ty][tx] = a[row * n + base + tx];
        b_tile[ty][tx] = b[(base + ty) * n + col];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < side; k++) sum += a_tile[ty][k] * b_tile[k][tx];
        sycl::group_barrier(item.get_group());
      }
      c[row * n + col] = sum;
    };
  });
}

void reduction(const Range& range, unsigned n, const float* values, float* sums) {
  submit<1>(range, [=](sycl::handler& handler) {
    const sycl::local_accessor<float> partial(range.local[0], handler);
    return [=](sycl::nd_item<1> item) {
      const unsigned tid = item.get_local_id(0);
      const unsigned size = item.get_local_range(0);
      const unsigned i = item.get_group(0) * size * 2 + tid;

      float sum = i < n ? values[i] : 0.0f;
      if (i + size < n) sum += values[i + size];
      partial[tid] = sum;
      sycl::group_barrier(item.get_group());

      for (unsigned gap = size / 2; gap > 0; gap >>= 1) {
        if (tid < gap) partial[tid] += partial[tid + gap];
        sycl::group_barrier(item.get_group());
      }
      if (tid == 0) sums[item.get_group(0)] = partial[0];
    };
  });
}

void stencil(const Range& range, int nx, int ny, int nz, float centre, float side, const float* in,
             float* out) {
  launch<3>(range, [=](sycl::nd_item<3> item) {
    const int x = item.get_global_id(2);
    const int y = item.get_global_id(1);
    const int z = item.get_global_id(0);
    if (x >= nx || y >= ny || z >= nz) return;

    const int plane = nx * ny;
    const int i = z * plane + y * nx + x;
    if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1) {
      out[i] = in[i];
      return;
    }
    out[i] = centre * in[i] + side * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] +
                                      in[i - plane] + in[i + plane]);
  });
}

void nbody(const Range& range, int n, float softening, const void* positions, void* results) {
  const auto* bodies = static_cast<const sycl::float4*>(positions);
  auto* acceleration = static_cast<sycl::float4*>(results);
  submit<1>(range, [=](sycl::handler& handler) {
    const sycl::local_accessor<sycl::float4> tile(range.local[0], handler);
    return [=](sycl::nd_item<1> item) {
      const int gid = item.get_global_id(0);
      const int lid = item.get_local_id(0);
      const int size = item.get_local_range(0);
      const sycl::float4 self = bodies[gid];

      sycl::float4 sum(0.0f);
      for (int base = 0; base < n; base += size) {
        tile[lid] = bodies[base + lid];
        sycl::group_barrier(item.get_group());
        for (int j = 0; j < size; j++) {
          const sycl::float4 other = tile[j];
          const float dx = other.x() - self.x();
          const float dy = other.y() - self.y();
          const float dz = other.z() - self.z();
          const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
          const float pull = other.w() * inverse * inverse * inverse;
          sum.x() += dx * pull;
          sum.y() += dy * pull;
          sum.z() += dz * pull;
        }
        sycl::group_barrier(item.get_group());
      }
      acceleration[gid] = sum;
    };
  });
}

void black_scholes(const Range& range, int n, float rate, float volatility, const float* spots,
                   const float* strikes, const float* years, float* calls, float* puts) {
  launch<1>(range, [=](sycl::nd_item<1> item) {
    const int i = item.get_global_id(0);
    if (i >= n) return;
    const float spot = spots[i];
    const float strike = strikes[i];
    const float t = years[i];

    const float spread = volatility * sycl::sqrt(t);
    const float d1 =
        (sycl::log(spot / strike) + (rate + 0.5f * volatility * volatility) * t) / spread;
    const float n1 = normal_cdf(d1);
    const float n2 = normal_cdf(d1 - spread);
    const float discounted = strike * sycl::exp(-rate * t);
    calls[i] = spot * n1 - discounted * n2;
    puts[i] = discounted * (1.0f - n2) - spot * (1.0f - n1);
  });
}

void mandelbrot(const Range& range, int width, int height, float left, float top, float pitch,
                int limit, int* counts) {
  launch<2>(range, [=](sycl::nd_item<2> item) {
    const int px = item.get_global_id(1);
    const int py = item.get_global_id(0);
    if (px >= width || py >= height) return;

    const float cx = left + px * pitch;
    const float cy = top + py * pitch;
    float x = 0.0f;
    float y = 0.0f;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.0f) {
      const float next = x * x - y * y + cx;
      y = 2.0f * x * y + cy;
      x = next;
      count++;
    }
    counts[py * width + px] = count;
  });
}

void histogram(const Range& range, int n, const unsigned* words, unsigned* bins) {
  constexpr int bin_count = 256;
  submit<1>(range, [=](sycl::handler& handler) {
    const sycl::local_accessor<unsigned> counts(bin_count, handler);
    return [=](sycl::nd_item<1> item) {
      const int lid = item.get_local_id(0);
      const int size = item.get_local_range(0);
      for (int b = lid; b < bin_count; b += size) counts[b] = 0;
      sycl::group_barrier(item.get_group());

      for (int i = item.get_global_id(0); i < n; i += item.get_global_range(0)) {
        const unsigned word = words[i];
        LocalCounter(counts[word & 255]).fetch_add(1);
        LocalCounter(counts[(word >> 8) & 255]).fetch_add(1);
        LocalCounter(counts[(word >> 16) & 255]).fetch_add(1);
        LocalCounter(counts[word >> 24]).fetch_add(1);
      }
      sycl::group_barrier(item.get_group());

      for (int b = lid; b < bin_count; b += size) GlobalCounter(bins[b]).fetch_add(counts[b]);
    };
  });
}

}  // namespace in_sycl
