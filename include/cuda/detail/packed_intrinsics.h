// Intrinsics on two or four small integers packed in a word, and the three-way extremes. The
// compiler's built-in library defines them.
#pragma once

#include "intrinsics.h"

#define __WEFT_PACKED_UNARY(name) __device__ unsigned name##2(unsigned), name##4(unsigned);
#define __WEFT_PACKED(name) \
  __device__ unsigned name##2(unsigned, unsigned), name##4(unsigned, unsigned);
#define __WEFT_PACKED_BY_SIGN(name) __WEFT_PACKED(name##s) __WEFT_PACKED(name##u)
#define __WEFT_PACKED_COMPARISONS(name) \
  __WEFT_PACKED(name##eq)               \
  __WEFT_PACKED(name##ne)               \
  __WEFT_PACKED_BY_SIGN(name##ge)       \
  __WEFT_PACKED_BY_SIGN(name##gt)       \
  __WEFT_PACKED_BY_SIGN(name##le)       \
  __WEFT_PACKED_BY_SIGN(name##lt)

#define __WEFT_THREE_WAY(name)                                              \
  __device__ int name##_s32(int, int, int), name##_s32_relu(int, int, int); \
  __device__ unsigned name##_u32(unsigned, unsigned, unsigned);             \
  __device__ unsigned name##_s16x2(unsigned, unsigned, unsigned);           \
  __device__ unsigned name##_s16x2_relu(unsigned, unsigned, unsigned);      \
  __device__ unsigned name##_u16x2(unsigned, unsigned, unsigned);
#define __WEFT_PACKED_EXTREMES(extreme)                                         \
  __WEFT_PACKED_BY_SIGN(__v##extreme)                                           \
  __WEFT_THREE_WAY(__vi##extreme##3)                                            \
  __WEFT_THREE_WAY(__viadd##extreme)                                            \
  __device__ int __vi##extreme##_s32_relu(int, int);                            \
  __device__ unsigned __vi##extreme##_s16x2_relu(unsigned, unsigned);           \
  __device__ int __vib##extreme##_s32(int, int, bool*);                         \
  __device__ unsigned __vib##extreme##_u32(unsigned, unsigned, bool*);          \
  __device__ unsigned __vib##extreme##_s16x2(unsigned, unsigned, bool*, bool*); \
  __device__ unsigned __vib##extreme##_u16x2(unsigned, unsigned, bool*, bool*);

extern "C" {
__WEFT_PACKED_UNARY(__vabs)
__WEFT_PACKED_UNARY(__vabsss)
__WEFT_PACKED_UNARY(__vneg)
__WEFT_PACKED_UNARY(__vnegss)
__WEFT_PACKED(__vadd)
__WEFT_PACKED(__vaddss)
__WEFT_PACKED(__vaddus)
__WEFT_PACKED(__vhaddu)
__WEFT_PACKED(__vsub)
__WEFT_PACKED(__vsubss)
__WEFT_PACKED(__vsubus)
__WEFT_PACKED_BY_SIGN(__vabsdiff)
__WEFT_PACKED_BY_SIGN(__vavg)
__WEFT_PACKED_BY_SIGN(__vsad)
__WEFT_PACKED_COMPARISONS(__vcmp)
__WEFT_PACKED_COMPARISONS(__vset)
__WEFT_PACKED_EXTREMES(max)
__WEFT_PACKED_EXTREMES(min)
}
