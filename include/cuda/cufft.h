/* cuFFT, for discrete Fourier transforms. Link with -lcufft. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#ifndef CUFFTAPI
#define CUFFTAPI
#endif

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 3
#define CUFFT_VER_PATCH 3
#define CUFFT_VER_BUILD 83
#define CUFFT_VERSION 11303

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE
} cufftResult;
#define MAX_CUFFT_ERROR 0x15

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

/* The sign of the exponent. Neither direction is normalised. */
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

/* R and C are real and complex floats, and D and Z are real and complex doubles. */
typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c
} cufftType;

typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING

typedef enum cufftProperty_t {
  NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
  NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2
} cufftProperty;

typedef int cufftHandle;
#define CUFFT_PLAN_NULL -1

/* For each way to describe a transform: Plan creates a handle and plans it, MakePlan plans one from
   cufftCreate, and Estimate and GetSize only give the size of the work area. */
#define __WEFT_PLANNERS(form, ...)                                                    \
  cufftResult cufftPlan##form(cufftHandle* plan, __VA_ARGS__);                        \
  cufftResult cufftMakePlan##form(cufftHandle plan, __VA_ARGS__, size_t* work_bytes); \
  cufftResult cufftEstimate##form(__VA_ARGS__, size_t* work_bytes);                   \
  cufftResult cufftGetSize##form(cufftHandle plan, __VA_ARGS__, size_t* work_bytes);

/* Lengths go from the outermost to the innermost. If either extents are null, both arrays have the
   basic layout. */
#define __WEFT_MANY(Int)                                                                     \
  int rank, Int *lengths, Int *in_extents, Int in_stride, Int in_distance, Int *out_extents, \
      Int out_stride, Int out_distance, cufftType type, Int batch

__WEFT_PLANNERS(1d, int length, cufftType type, int batch)
__WEFT_PLANNERS(2d, int rows, int columns, cufftType type)
__WEFT_PLANNERS(3d, int planes, int rows, int columns, cufftType type)
__WEFT_PLANNERS(Many, __WEFT_MANY(int))
cufftResult cufftMakePlanMany64(cufftHandle plan, __WEFT_MANY(long long), size_t* work_bytes);
cufftResult cufftGetSizeMany64(cufftHandle plan, __WEFT_MANY(long long), size_t* work_bytes);

#undef __WEFT_MANY
#undef __WEFT_PLANNERS

cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);

cufftResult cufftGetSize(cufftHandle plan, size_t* work_bytes);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates);
cufftResult cufftSetWorkArea(cufftHandle plan, void* area);

cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value);
cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long* value);
cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property);

/* A transform to real data may overwrite its input, even out of place. */
cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out);

cufftResult cufftGetVersion(int* version);
cufftResult cufftGetProperty(libraryPropertyType property, int* value);

#ifdef __cplusplus
}
#endif

#endif
