/* Brain floating point, the upper half of a float, for host and device. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#ifdef __cplusplus
#include "cuda_fp16.h"

#define __CUDA_BF16_TYPES_EXIST__

#define __WEFT_ONE __nv_bfloat16
#define __WEFT_TWO __nv_bfloat162
#define __WEFT_ONE_RAW __nv_bfloat16_raw
#define __WEFT_TWO_RAW __nv_bfloat162_raw
#define __WEFT_FORMAT __weft::Brain
#define __WEFT_NAME(before, after) before##bfloat16##after
#define __WEFT_DUPLICATE __bfloat162bfloat162
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __WEFT_HAS_CONVERSIONS 0
#else
#define __WEFT_HAS_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WEFT_HAS_OPERATORS 0
#else
#define __WEFT_HAS_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WEFT_HAS_PAIR_OPERATORS 0
#else
#define __WEFT_HAS_PAIR_OPERATORS 1
#endif

#include "detail/short_real_api.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif

#endif
