// A thread's asynchronous copies. Each is done at once, so there is nothing to wait for.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/intrinsics.h"

// The last `zeros` of the `bytes` are cleared instead.
__WEFT_DEVICE void __pipeline_memcpy_async(void* to, const void* from, __SIZE_TYPE__ bytes,
                                           __SIZE_TYPE__ zeros = 0) {
  __builtin_memcpy(to, from, bytes - zeros);
  __builtin_memset(static_cast<char*>(to) + (bytes - zeros), 0, zeros);
}
__WEFT_DEVICE void __pipeline_commit() {}
__WEFT_DEVICE void __pipeline_wait_prior(__SIZE_TYPE__) {}
#endif

#endif
