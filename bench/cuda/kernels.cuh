// Kernels of clbench, as they would be written in CUDA.
#pragma once

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = a * x[i] + y[i];
}

constexpr int tile_side = 16;

__global__ void sgemm(int n, const float* a, const float* b, float* c) {
  __shared__ float a_tile[tile_side][tile_side];
  __shared__ float b_tile[tile_side][tile_side];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int col = blockIdx.x * tile_side + tx;
  const int row = blockIdx.y * tile_side + ty;

  float sum = 0.0f;
  for (int base = 0; base < n; base += tile_side) {
    a_tile[ty][tx] = a[row * n + base + tx];
    b_tile[ty][tx] = b[(base + ty) * n + col];
    __syncthreads();
    for (int k = 0; k < tile_side; k++) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

__global__ void reduction(unsigned n, const float* values, float* sums) {
  extern __shared__ float partial[];
  const unsigned tid = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x * 2 + tid;

  float sum = i < n ? values[i] : 0.0f;
  if (i + blockDim.x < n) sum += values[i + blockDim.x];
  partial[tid] = sum;
  __syncthreads();

  for (unsigned gap = blockDim.x / 2; gap > 0; gap >>= 1) {
    if (tid < gap) partial[tid] += partial[tid + gap];
    __syncthreads();
  }
  if (tid == 0) sums[blockIdx.x] = partial[0];
}

__global__ void stencil(int nx, int ny, int nz, float centre, float side, const float* in,
                        float* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= nx || y >= ny || z >= nz) return;

  const int plane = nx * ny;
  const int i = z * plane + y * nx + x;
  if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1) {
    out[i] = in[i];
    return;
  }
  out[i] = centre * in[i] +
           side * (in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane]);
}

__global__ void nbody(int n, float softening, const float4* bodies, float4* acceleration) {
  extern __shared__ float4 tile[];
  const int gid = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[gid];

  float3 sum = {0.0f, 0.0f, 0.0f};
  for (int base = 0; base < n; base += blockDim.x) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < static_cast<int>(blockDim.x); j++) {
      const float4 other = tile[j];
      const float dx = other.x - self.x;
      const float dy = other.y - self.y;
      const float dz = other.z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other.w * inverse * inverse * inverse;
      sum.x += dx * pull;
      sum.y += dy * pull;
      sum.z += dz * pull;
    }
    __syncthreads();
  }
  acceleration[gid] = make_float4(sum.x, sum.y, sum.z, 0.0f);
}

__device__ float normal_cdf(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  const float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * expf(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

__global__ void black_scholes(int n, float rate, float volatility, const float* spots,
                              const float* strikes, const float* years, float* calls, float* puts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float spot = spots[i];
  const float strike = strikes[i];
  const float t = years[i];

  const float spread = volatility * sqrtf(t);
  const float d1 = (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * t) / spread;
  const float n1 = normal_cdf(d1);
  const float n2 = normal_cdf(d1 - spread);
  const float discounted = strike * expf(-rate * t);
  calls[i] = spot * n1 - discounted * n2;
  puts[i] = discounted * (1.0f - n2) - spot * (1.0f - n1);
}

__global__ void mandelbrot(int width, int height, float left, float top, float pitch, int limit,
                           int* counts) {
  const int px = blockIdx.x * blockDim.x + threadIdx.x;
  const int py = blockIdx.y * blockDim.y + threadIdx.y;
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
}

constexpr int bin_count = 256;

__global__ void histogram(int n, const unsigned* words, unsigned* bins) {
  __shared__ unsigned counts[bin_count];
  for (int b = threadIdx.x; b < bin_count; b += blockDim.x) counts[b] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const unsigned word = words[i];
    atomicAdd(&counts[word & 255], 1);
    atomicAdd(&counts[(word >> 8) & 255], 1);
    atomicAdd(&counts[(word >> 16) & 255], 1);
    atomicAdd(&counts[word >> 24], 1);
  }
  __syncthreads();

  for (int b = threadIdx.x; b < bin_count; b += blockDim.x) atomicAdd(&bins[b], counts[b]);
}
