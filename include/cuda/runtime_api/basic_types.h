/* Error codes, handles, and the macros that the declarations use. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "../host_defines.h"
#include "../vector_types.h"

#define CUDART_CB

#ifdef __cplusplus
#define __WEFT_DEFAULT(value) = value
#define __WEFT_BEGIN_C extern "C" {
#define __WEFT_END_C }
#else
#define __WEFT_DEFAULT(value)
#define __WEFT_BEGIN_C
#define __WEFT_END_C
#endif

/* Each source file chooses what stream 0 means, so a call that uses a stream has two symbols. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __WEFT_PER_THREAD(name) __asm__(#name "_ptsz")
#else
#define __WEFT_PER_THREAD(name)
#endif

enum cudaError {
#define __WEFT_ERROR(name, value) name = value,
#include "errors.def"
#undef __WEFT_ERROR
};
typedef enum cudaError cudaError_t;

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraphDeviceUpdatableNode_st* cudaGraphDeviceNode_t;
typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;

typedef void (*cudaHostFn_t)(void* userData);
