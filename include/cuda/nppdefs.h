/* NPP's types. */
#ifndef NV_NPPIDEFS_H
#define NV_NPPIDEFS_H

#include <stdlib.h>

#include "cuda_runtime.h"

typedef enum {
#define __WEFT_STATUS(name, value) name = value,
#include "detail/npp_statuses.def"
#undef __WEFT_STATUS
  NPP_SUCCESS = NPP_NO_ERROR
} NppStatus;

typedef struct {
  int major, minor, build;
} NppLibraryVersion;

/* The number of bits, then unsigned, signed or floating, and then c if it is complex. */
typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned Npp32u;
typedef int Npp32s;
typedef unsigned long long Npp64u;
typedef long long Npp64s;
typedef float Npp32f;
typedef double Npp64f;

#define __WEFT_NPP_COMPLEX(part) \
  typedef struct {               \
    Npp##part re, im;            \
  } Npp##part##c;
__WEFT_NPP_COMPLEX(8u)
__WEFT_NPP_COMPLEX(16u)
__WEFT_NPP_COMPLEX(16s)
__WEFT_NPP_COMPLEX(32u)
__WEFT_NPP_COMPLEX(32s)
__WEFT_NPP_COMPLEX(32f)
__WEFT_NPP_COMPLEX(64s)
__WEFT_NPP_COMPLEX(64f)
#undef __WEFT_NPP_COMPLEX

#define NPP_MIN_8U 0
#define NPP_MAX_8U 0xff
#define NPP_MIN_16U 0
#define NPP_MAX_16U 0xffff
#define NPP_MIN_32U 0
#define NPP_MAX_32U 0xffffffffU
#define NPP_MIN_64U 0
#define NPP_MAX_64U 0xffffffffffffffffULL
#define NPP_MIN_8S (-NPP_MAX_8S - 1)
#define NPP_MAX_8S 0x7f
#define NPP_MIN_16S (-NPP_MAX_16S - 1)
#define NPP_MAX_16S 0x7fff
#define NPP_MIN_32S (-NPP_MAX_32S - 1)
#define NPP_MAX_32S 0x7fffffff
#define NPP_MIN_64S (-NPP_MAX_64S - 1)
#define NPP_MAX_64S 0x7fffffffffffffffLL
#define NPP_MINABS_32F __FLT_MIN__
#define NPP_MAXABS_32F __FLT_MAX__
#define NPP_MINABS_64F __DBL_MIN__
#define NPP_MAXABS_64F __DBL_MAX__

typedef struct {
  int x, y;
} NppiPoint;

typedef struct {
  int width, height;
} NppiSize;

typedef struct {
  int x, y, width, height;
} NppiRect;

/* On the CPU, only the stream is read. */
typedef struct {
  cudaStream_t hStream;
  int nCudaDeviceId;
  int nMultiProcessorCount;
  int nMaxThreadsPerMultiProcessor;
  int nMaxThreadsPerBlock;
  size_t nSharedMemPerBlock;
  int nCudaDevAttrComputeCapabilityMajor;
  int nCudaDevAttrComputeCapabilityMinor;
  unsigned nStreamFlags;
  int nReserved0;
} NppStreamContext;

#endif
