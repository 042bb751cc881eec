/* Half precision, for host and device. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#ifdef __cplusplus
#include "detail/short_real.h"
#include "device_functions.h"
#include "math_functions.h"

#define __CUDA_FP16_TYPES_EXIST__

#define __WEFT_ONE __half
#define __WEFT_TWO __half2
#define __WEFT_ONE_RAW __half_raw
#define __WEFT_TWO_RAW __half2_raw
#define __WEFT_FORMAT __weft::Half
#define __WEFT_NAME(before, after) before##half##after
#define __WEFT_DUPLICATE __half2half2
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __WEFT_HAS_CONVERSIONS 0
#else
#define __WEFT_HAS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __WEFT_HAS_OPERATORS 0
#else
#define __WEFT_HAS_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __WEFT_HAS_PAIR_OPERATORS 0
#else
#define __WEFT_HAS_PAIR_OPERATORS 1
#endif

#include "detail/short_real_api.h"

typedef __half half;
typedef __half2 half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif

#endif
