/* Results, handles, and the types of devices and contexts. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "context_constants.h"
#include "device_attributes.h"

#ifndef CUDAAPI
#define CUDAAPI
#endif
#define CUDA_CB

typedef enum cudaError_enum {
#define __WEFT_RESULT(name, value) name = value,
#include "results.def"
#undef __WEFT_RESULT
} CUresult;

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef unsigned long long CUdeviceptr, CUdeviceptr_v2;
typedef int CUdevice, CUdevice_v1;

#define CU_DEVICE_CPU ((CUdevice)(-1))
#define CU_DEVICE_INVALID ((CUdevice)(-2))

/* The runtime API's handles are of the same types. */
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUlib_st* CUlibrary;
typedef struct CUlinkState_st* CUlinkState;
typedef struct CUfunc_st* CUfunction;
typedef struct CUkern_st* CUkernel;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUmemPoolHandle_st* CUmemoryPool;
typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphNode_st* CUgraphNode;
typedef struct CUgraphExec_st* CUgraphExec;
typedef struct CUuserObject_st* CUuserObject;

typedef struct CUarray_st* CUarray;

/* No call makes one of these. */
typedef struct CUgreenCtx_st* CUgreenCtx;
typedef struct CUgraphDeviceUpdatableNode_st* CUgraphDeviceNode;

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
#endif

typedef struct CUdevprop_st {
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int sharedMemPerBlock, totalConstantMemory;
  int SIMDWidth, memPitch, regsPerBlock, clockRate, textureAlign;
} CUdevprop;

typedef struct CUexecAffinityParam_st {
  CUexecAffinityType type;
  union {
    struct {
      unsigned int val;
    } smCount;
  } param;
} CUexecAffinityParam;

typedef struct CUctxCreateParams_st {
  CUexecAffinityParam* execAffinityParams;
  int numExecAffinityParams;
  struct CUctxCigParam_st* cigParams;
} CUctxCreateParams;
