// The functions that trade accuracy for speed: OpenCL's native_ and half_, and CUDA's intrinsics.

#include "../opencl/real.h"
#include "instructions.h"

#define UNARY(name, expression)                      \
  BUILTIN float name(float x) { return expression; } \
  UNARY_VECTORS(name)
#define BINARY(name, expression)                              \
  BUILTIN float name(float x, float y) { return expression; } \
  BINARY_VECTORS(name, float)

#define LOG2_OF_10 3.32192809f
#define LOG10_OF_2 0.301029996f

UNARY(native_cos, rough_cos(x))
UNARY(native_exp, flushed_exp2(x* M_LOG2E_F))
UNARY(native_exp10, flushed_exp2(x* LOG2_OF_10))
UNARY(native_exp2, flushed_exp2(x))
UNARY(native_log, flushed_log2(x) * M_LN2_F)
UNARY(native_log10, flushed_log2(x) * LOG10_OF_2)
UNARY(native_log2, flushed_log2(x))
UNARY(native_recip, flushed_reciprocal(x))
UNARY(native_rsqrt, flushed_rsqrt(x))
UNARY(native_sin, rough_sin(x))
UNARY(native_sqrt, flushed_sqrt(x))
UNARY(native_tan, rough_sin(x) * flushed_reciprocal(rough_cos(x)))
BINARY(native_divide, flushed_reciprocal(y) * x)
BINARY(native_powr, flushed_exp2(flushed_log2(x) * y))

// The other half_ functions stay precise. Near their zeros, the instructions miss OpenCL's bound.
UNARY(half_exp, rough_exp2(x* M_LOG2E_F))
UNARY(half_exp10, rough_exp2(x* LOG2_OF_10))
UNARY(half_sqrt, rough_sqrt(x))

float __cosf(float x) { return rough_cos(x); }
float __exp10f(float x) { return rough_exp2(x * LOG2_OF_10); }
float __expf(float x) { return rough_exp2(x * M_LOG2E_F); }
float __log10f(float x) { return rough_log2(x) * LOG10_OF_2; }
float __log2f(float x) { return rough_log2(x); }
float __logf(float x) { return rough_log2(x) * M_LN2_F; }
float __powf(float x, float y) { return rough_exp2(rough_log2(x) * y); }
float __sinf(float x) { return rough_sin(x); }
float __tanf(float x) { return rough_divide(rough_sin(x), rough_cos(x)); }

void __sincosf(float x, private float* sine, private float* cosine) {
  *sine = rough_sin(x);
  *cosine = rough_cos(x);
}

// A header defines this one, so it has a C++ name.
BUILTIN float __fdividef(float x, float y) { return rough_divide(x, y); }

PURE float saturated(float) NVVM("saturate.f");
float __saturatef(float x) { return saturated(x); }
