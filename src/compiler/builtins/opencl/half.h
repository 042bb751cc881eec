// What the sources for cl_khr_fp16 share.

#pragma once

#include "overloads.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define AS(Type, x) __builtin_astype(x, Type)

// `widen` and `narrow` go between half and float. Both leave integers alone.
HELPER float widen(half x) { return x; }
HELPER half narrow(float x) { return x; }
#define VECTOR_WIDTHS(unused, N)                                                    \
  HELPER float##N widen(half##N x) { return __builtin_convertvector(x, float##N); } \
  HELPER half##N narrow(float##N x) { return __builtin_convertvector(x, half##N); }
EACH_VECTOR(VECTOR_WIDTHS, )
#define INTEGER_WIDTHS(unused, N)             \
  HELPER int##N widen(int##N x) { return x; } \
  HELPER int##N narrow(int##N x) { return x; }
EACH_LENGTH(INTEGER_WIDTHS, )
