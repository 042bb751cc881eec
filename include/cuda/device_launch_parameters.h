/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/intrinsics.h"

#define __WEFT_COORDINATES(name, intrinsic)                         \
  struct __weft_##name {                                            \
    __declspec(property(get = get_x)) unsigned x;                   \
    __declspec(property(get = get_y)) unsigned y;                   \
    __declspec(property(get = get_z)) unsigned z;                   \
    static __WEFT_DEVICE unsigned get_x() { return intrinsic(0); }  \
    static __WEFT_DEVICE unsigned get_y() { return intrinsic(1); }  \
    static __WEFT_DEVICE unsigned get_z() { return intrinsic(2); }  \
    __WEFT_DEVICE operator uint3() const { return uint3{x, y, z}; } \
    __WEFT_DEVICE operator dim3() const { return dim3(x, y, z); }   \
  };                                                                \
  static constexpr __weft_##name name{};

__WEFT_COORDINATES(threadIdx, __weft_local_id)
__WEFT_COORDINATES(blockIdx, __weft_group_id)
__WEFT_COORDINATES(blockDim, __weft_local_size)
__WEFT_COORDINATES(gridDim, __weft_group_count)

static constexpr int warpSize = 32;
#endif

#endif
