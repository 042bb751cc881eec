// CUDA's functions have plain C names, which include/cuda declares. Most rest on OpenCL C's.

#pragma once

#include "../opencl/real.h"

#if REAL_BITS == 32
#define BY_TYPE(for_float, for_double) for_float
#else
#define BY_TYPE(for_float, for_double) for_double
#endif

// Defines `name` for double or `name##f` for float. Here, either is called `c_##name`.
#define C_MATH(Result, name, ...)                               \
  Result c_##name(__VA_ARGS__) __asm__(#name BY_TYPE("f", "")); \
  Result c_##name(__VA_ARGS__)

#define fma(...) __builtin_elementwise_fma(__VA_ARGS__)
#define sqrt(...) __builtin_elementwise_sqrt(__VA_ARGS__)
