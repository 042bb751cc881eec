/* make_float4 and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __WEFT_MAKER(name, parameters, ...)                           \
  static __inline__ __host__ __device__ name make_##name parameters { \
    name vector = {__VA_ARGS__};                                      \
    return vector;                                                    \
  }
#define __WEFT_MAKER_4(name, Element) \
  __WEFT_MAKER(name, (Element x, Element y, Element z, Element w), x, y, z, w)

#define __WEFT_MAKERS(name, Element)                                \
  __WEFT_MAKER(name##1, (Element x), x)                             \
  __WEFT_MAKER(name##2, (Element x, Element y), x, y)               \
  __WEFT_MAKER(name##3, (Element x, Element y, Element z), x, y, z) \
  __WEFT_MAKER_4(name##4, Element)

#define __WEFT_WIDE_MAKERS(name, Element) \
  __WEFT_MAKERS(name, Element)            \
  __WEFT_MAKER_4(name##4_16a, Element)    \
  __WEFT_MAKER_4(name##4_32a, Element)

__WEFT_EACH_VECTOR_FAMILY(__WEFT_MAKERS, __WEFT_WIDE_MAKERS)

#endif
