// A GPU multiplies matrices tile by tile. A CPU would not, but it can check the way that tiles are
// cut from fragments, and the shuffles that stand in where there is no tensor core.

#include <mma.h>

#include "compiler/cuda_model/words.cuh"

namespace weft::test {
namespace {

namespace wmma = nvcuda::wmma;

__host__ __device__ int left(unsigned row, unsigned step) { return mix(row * 64 + step) % 7; }
__host__ __device__ int right(unsigned step, unsigned column) {
  return mix(step * 99 + column) % 11;
}

template <int m, int n, int k, class Element, class Number>
__global__ void multiply_by_tiles(unsigned* out) {
  wmma::fragment<wmma::matrix_a, m, n, k, Element, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, m, n, k, Element, wmma::row_major> b;
  for (int i = 0; i < a.num_elements; ++i) a.x[i] = left(a.__cell(i).row, a.__cell(i).column);
  for (int i = 0; i < b.num_elements; ++i) b.x[i] = right(b.__cell(i).row, b.__cell(i).column);
  wmma::fragment<wmma::accumulator, m, n, k, Number> sums;
  wmma::fill_fragment(sums, 1);
  __weft::add_product_by_tiles<m, n, k>(sums.x, a, b);
  for (int i = 0; i < sums.num_elements; ++i) out[sums.__cell(i).index(n, true)] = sums.x[i];
}

template <int m, int n, int k, class Element, class Number>
void expect_product() {
  EXPECT_EQ(words_after(
                m * n,
                [](unsigned* out) { multiply_by_tiles<m, n, k, Element, Number><<<1, 32>>>(out); }),
            words_of(m * n,
                     [](unsigned at) {
                       unsigned sum = 1;
                       for (int step = 0; step < k; ++step)
                         sum += left(at / n, step) * right(step, at % n);
                       return sum;
                     }))
      << m << 'x' << n << 'x' << k;
}

TEST(Tiles, MakeUpTheProductInEveryShape) {
  expect_product<16, 16, 16, half, float>();
  expect_product<32, 8, 16, nv_bfloat16, float>();
  expect_product<8, 32, 16, signed char, int>();
  expect_product<16, 16, 8, wmma::precision::tf32, float>();
  expect_product<8, 8, 4, double, double>();
}

}  // namespace
}  // namespace weft::test
