/* cuFFT's plans for any type of element, on one device. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cufftXtWorkAreaPolicy_t {
  CUFFT_WORKAREA_MINIMAL,
  CUFFT_WORKAREA_USER,
  CUFFT_WORKAREA_PERFORMANCE
} cufftXtWorkAreaPolicy;

/* The three types have one precision, and that of the execution is complex. */
cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* lengths,
                                long long* in_extents, long long in_stride, long long in_distance,
                                cudaDataType in_type, long long* out_extents, long long out_stride,
                                long long out_distance, cudaDataType out_type, long long batch,
                                size_t* work_bytes, cudaDataType execution_type);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* lengths,
                               long long* in_extents, long long in_stride, long long in_distance,
                               cudaDataType in_type, long long* out_extents, long long out_stride,
                               long long out_distance, cudaDataType out_type, long long batch,
                               size_t* work_bytes, cudaDataType execution_type);

/* Only a transform between complex arrays heeds the direction. */
cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy,
                                     size_t* work_bytes);

#ifdef __cplusplus
}
#endif

#endif
