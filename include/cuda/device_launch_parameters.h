/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if defined(__CUDACC__) && defined(__CUDA__)
// The compiler gives each thread its own values.
extern const __device__ uint3 threadIdx __asm__("__weft_threadIdx");
extern const __device__ uint3 blockIdx __asm__("__weft_blockIdx");
extern const __device__ dim3 blockDim __asm__("__weft_blockDim");
extern const __device__ dim3 gridDim __asm__("__weft_gridDim");

static constexpr int warpSize = 32;
#endif

#endif
