/* Short vectors such as float4, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define __WEFT_VECTOR(name, alignment, members) \
  typedef struct __align__(alignment) name {    \
    members;                                    \
  } name;
#define __WEFT_MEMBERS_2(Element) Element x, y
#define __WEFT_MEMBERS_3(Element) Element x, y, z
#define __WEFT_MEMBERS_4(Element) Element x, y, z, w

/* A vector of two or four is aligned to its size, up to 16 bytes. */
#define __WEFT_VECTORS(name, Element)                                    \
  __WEFT_VECTOR(name##1, sizeof(Element), Element x)                     \
  __WEFT_VECTOR(name##2, 2 * sizeof(Element), __WEFT_MEMBERS_2(Element)) \
  __WEFT_VECTOR(name##3, sizeof(Element), __WEFT_MEMBERS_3(Element))     \
  __WEFT_VECTOR(name##4, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16, __WEFT_MEMBERS_4(Element))

#define __WEFT_WIDE_VECTORS(name, Element)                  \
  __WEFT_VECTORS(name, Element)                             \
  __WEFT_VECTOR(name##4_16a, 16, __WEFT_MEMBERS_4(Element)) \
  __WEFT_VECTOR(name##4_32a, 32, __WEFT_MEMBERS_4(Element))

#define __WEFT_EACH_VECTOR_FAMILY(NARROW, WIDE) \
  NARROW(char, signed char)                     \
  NARROW(uchar, unsigned char)                  \
  NARROW(short, short)                          \
  NARROW(ushort, unsigned short)                \
  NARROW(int, int)                              \
  NARROW(uint, unsigned int)                    \
  NARROW(float, float)                          \
  WIDE(long, long)                              \
  WIDE(ulong, unsigned long)                    \
  WIDE(longlong, long long)                     \
  WIDE(ulonglong, unsigned long long)           \
  WIDE(double, double)

__WEFT_EACH_VECTOR_FAMILY(__WEFT_VECTORS, __WEFT_WIDE_VECTORS)

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __WEFT_CONSTEXPR constexpr
#else
#define __WEFT_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ __WEFT_CONSTEXPR dim3(unsigned int nx = 1, unsigned int ny = 1,
                                            unsigned int nz = 1)
      : x(nx), y(ny), z(nz) {}
  __host__ __device__ __WEFT_CONSTEXPR dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
} dim3;

#endif
