// Forms of the arithmetic of half and bfloat16. They are assembly, since with -ftz LLVM would flush
// the denormals of these types too.
#pragma once

#include "compiler/ptx/library/device.cuh"

struct __half {
  unsigned short bits;
};
struct __half2 {
  unsigned bits;
};
struct __nv_bfloat16 {
  unsigned short bits;
};
struct __nv_bfloat162 {
  unsigned bits;
};

// In each, `kind` is the constraint for a register of that Type.
#define BINARY(Type, kind, name, code)                              \
  REPLACEABLE(Type, name, Type a, Type b) {                         \
    Type result;                                                    \
    asm(code : "=" kind(result.bits) : kind(a.bits), kind(b.bits)); \
    return result;                                                  \
  }
#define FUSED(Type, kind, name, instruction)         \
  REPLACEABLE(Type, name, Type a, Type b, Type c) {  \
    Type result;                                     \
    asm(instruction " %0, %1, %2, %3;"               \
        : "=" kind(result.bits)                      \
        : kind(a.bits), kind(b.bits), kind(c.bits)); \
    return result;                                   \
  }
#define ATOMIC_ADD(Type, kind, format)                     \
  REPLACEABLE(Type, atomicAdd, Type* at, Type value) {     \
    Type before;                                           \
    asm volatile("atom.add.noftz." format " %0, [%1], %2;" \
                 : "=" kind(before.bits)                   \
                 : "l"(at), kind(value.bits)               \
                 : "memory");                              \
    return before;                                         \
  }
#define ROUNDED(Type, kind, name, code) \
  BINARY(Type, kind, name, code) BINARY(Type, kind, name##_rn, code)

#define HALF_OPERATION(Type, kind, name, instruction, format)         \
  ROUNDED(Type, kind, name, instruction ".rn." format " %0, %1, %2;") \
  BINARY(Type, kind, name##_sat, instruction ".rn.sat." format " %0, %1, %2;")
#define HALF_ARITHMETIC(Type, kind, n, format)             \
  HALF_OPERATION(Type, kind, __hadd##n, "add", format)     \
  HALF_OPERATION(Type, kind, __hsub##n, "sub", format)     \
  HALF_OPERATION(Type, kind, __hmul##n, "mul", format)     \
  FUSED(Type, kind, __hfma##n, "fma.rn." format)           \
  FUSED(Type, kind, __hfma##n##_sat, "fma.rn.sat." format) \
  ATOMIC_ADD(Type, kind, format)

HALF_ARITHMETIC(__half, "h", , "f16")
HALF_ARITHMETIC(__half2, "r", 2, "f16x2")

namespace __weft {
struct Half {
  static DEVICE unsigned short narrow(float x);
};
DEVICE unsigned short Half::narrow(float x) {
  return __builtin_bit_cast(unsigned short, static_cast<_Float16>(x));
}
}  // namespace __weft

#if __CUDA_ARCH__ >= 800
#define EXTREMES(Type, kind, n, format)                                 \
  BINARY(Type, kind, __hmax##n, "max." format " %0, %1, %2;")           \
  BINARY(Type, kind, __hmin##n, "min." format " %0, %1, %2;")           \
  BINARY(Type, kind, __hmax##n##_nan, "max.NaN." format " %0, %1, %2;") \
  BINARY(Type, kind, __hmin##n##_nan, "min.NaN." format " %0, %1, %2;") \
  FUSED(Type, kind, __hfma##n##_relu, "fma.rn.relu." format)

// Before sm_90 there is only the fused operation. Its constants here are 1, -1 and -0.
#define WITH_CONSTANT(size, format, constant, operands) \
  "{ .reg.b" size " c; mov.b" size " c, 0x" constant "; fma.rn." format " %0, " operands "; }"
#define BRAIN_ARITHMETIC(Type, kind, n, size, format, EACH)                              \
  ROUNDED(Type, kind, __hadd##n, WITH_CONSTANT(size, format, EACH("3f80"), "%1, c, %2")) \
  ROUNDED(Type, kind, __hsub##n, WITH_CONSTANT(size, format, EACH("bf80"), "%2, c, %1")) \
  ROUNDED(Type, kind, __hmul##n, WITH_CONSTANT(size, format, EACH("8000"), "%1, %2, c")) \
  FUSED(Type, kind, __hfma##n, "fma.rn." format)                                         \
  EXTREMES(Type, kind, n, format)
#define ONCE(digits) digits
#define TWICE(digits) digits digits

EXTREMES(__half, "h", , "f16")
EXTREMES(__half2, "r", 2, "f16x2")
BRAIN_ARITHMETIC(__nv_bfloat16, "h", , "16", "bf16", ONCE)
BRAIN_ARITHMETIC(__nv_bfloat162, "r", 2, "32", "bf16x2", TWICE)

namespace __weft {
struct Brain {
  static DEVICE unsigned short narrow(float x);
};
DEVICE unsigned short Brain::narrow(float x) {
  unsigned short bits;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
}  // namespace __weft
#endif

#if __CUDA_ARCH__ >= 900
ATOMIC_ADD(__nv_bfloat16, "h", "bf16")
ATOMIC_ADD(__nv_bfloat162, "r", "bf16x2")
#endif
