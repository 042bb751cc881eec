// It only has to compile: in an old dialect, under common macros, and with half kept apart from
// float as machine-learning frameworks ask.

#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF2_OPERATORS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define M 16
#define N 16
#define K 16
#define T float
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_pipeline.h>
#include <device_atomic_functions.h>
#include <math_constants.h>
#include <mma.h>

static_assert(!std::is_convertible<half, float>::value, "the conversions were turned off");

__device__ half operator+(const half& a, const half& b) { return __hadd(a, b); }

__global__ void sum(half* values) {
  namespace cg = cooperative_groups;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  values[threadIdx.x] = cg::inclusive_scan(warp, values[threadIdx.x]);
}
