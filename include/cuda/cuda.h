/* The CUDA driver API, for C and C++. Programs test for this guard by name. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#define CUDA_VERSION 12080

#include "driver_api/basic_types.h"
#include "driver_api/graph_types.h"
#include "driver_api/launch_types.h"
#include "driver_api/memory_types.h"
#include "driver_api/texture_types.h"

/* Each source file chooses what stream 0 means, so a call that uses a stream has two symbols. */
#define __WEFT_SYMBOL_none(name)
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __WEFT_SYMBOL_ptsz(name) __asm__(name "_ptsz")
#define __WEFT_SYMBOL_ptds(name) __asm__(name "_ptds")
#else
#define __WEFT_SYMBOL_ptsz(name)
#define __WEFT_SYMBOL_ptds(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define __WEFT_CALL(name, version, since, twin, ...) \
  CUresult name##version(__VA_ARGS__) __WEFT_SYMBOL_##twin(#name #version);
#include "driver_api/calls.def"
#undef __WEFT_CALL

#ifdef __cplusplus
}
#endif

/* The library itself knows each function by its symbol. */
#ifndef __WEFT_PLAIN_SYMBOLS
#include "driver_api/missing.h"
#include "driver_api/versioned_names.h"

#ifdef __cplusplus
extern "C++" {
/* As in CUDA 13. */
inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned int flags,
                            CUdevice device) {
  return cuCtxCreate_v4(context, parameters, flags, device);
}
}
#endif
#endif

#endif
