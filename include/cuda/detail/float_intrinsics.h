// Floating-point intrinsics. The compiler's built-in library defines those that are only declared.
#pragma once

#include "intrinsics.h"

#define __WEFT_ROUNDED(letter, Real, mode)            \
  __device__ Real __##letter##add_##mode(Real, Real); \
  __device__ Real __##letter##sub_##mode(Real, Real); \
  __device__ Real __##letter##mul_##mode(Real, Real); \
  __device__ Real __##letter##div_##mode(Real, Real); \
  __device__ Real __##letter##rcp_##mode(Real);       \
  __device__ Real __##letter##sqrt_##mode(Real);      \
  __WEFT_CONVERTED(Real, int, int, mode)              \
  __WEFT_CONVERTED(Real, uint, unsigned, mode)        \
  __WEFT_CONVERTED(Real, ll, long long, mode)         \
  __WEFT_CONVERTED(Real, ull, unsigned long long, mode)
#define __WEFT_CONVERTED(Real, name, Integer, mode)    \
  __device__ Integer __##Real##2##name##_##mode(Real); \
  __device__ Real __##name##2##Real##_##mode(Integer);
#define __WEFT_ROUNDING_MODE(mode)                                    \
  __WEFT_ROUNDED(f, float, mode)                                      \
  __WEFT_ROUNDED(d, double, mode)                                     \
  __device__ float __fmaf_##mode(float, float, float);                \
  __device__ double __fma_##mode(double, double, double);             \
  __device__ float __double2float_##mode(double);                     \
  __WEFT_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) { \
    return __fmaf_##mode(x, y, z);                                    \
  }

extern "C" {
__WEFT_ROUNDING_MODE(rn)
__WEFT_ROUNDING_MODE(rz)
__WEFT_ROUNDING_MODE(ru)
__WEFT_ROUNDING_MODE(rd)

__device__ float __cosf(float);
__device__ float __exp10f(float);
__device__ float __expf(float);
__device__ float __frsqrt_rn(float);
__device__ float __log10f(float);
__device__ float __log2f(float);
__device__ float __logf(float);
__device__ float __powf(float, float);
__device__ float __saturatef(float);
__device__ void __sincosf(float, float*, float*);
__device__ float __sinf(float);
__device__ float __tanf(float);
__device__ float __tanhf(float);
}

__WEFT_DEVICE float __fdividef(float x, float y) { return x / y; }
__WEFT_DEVICE float fdividef(float x, float y) { return x / y; }
__WEFT_DEVICE double fdivide(double x, double y) { return x / y; }

__WEFT_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__WEFT_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__WEFT_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__WEFT_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__WEFT_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__WEFT_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

__WEFT_DEVICE int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}
__WEFT_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
__WEFT_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(
      double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}

// Names from before CUDA 12.
__WEFT_REPLACEABLE_DEVICE float saturate(float x) { return __saturatef(x); }
__WEFT_REPLACEABLE_DEVICE int float_as_int(float x) { return __float_as_int(x); }
__WEFT_REPLACEABLE_DEVICE float int_as_float(int x) { return __int_as_float(x); }
