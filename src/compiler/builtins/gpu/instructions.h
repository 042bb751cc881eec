// The GPU's approximate instructions. Those named `flushed_` take denormals for zero, and are one
// instruction where the others are about four.

#pragma once

#include "../opencl/overloads.h"

#define NVVM(name) __asm__("llvm.nvvm." name)

PURE float rough_exp2(float) NVVM("ex2.approx.f32");
PURE float rough_log2(float) NVVM("lg2.approx.f");
PURE float rough_rsqrt(float) NVVM("rsqrt.approx.f");
PURE float rough_sin(float) NVVM("sin.approx.f");
PURE float rough_cos(float) NVVM("cos.approx.f");
PURE float rough_sqrt(float) NVVM("sqrt.approx.f");
PURE float rough_divide(float, float) NVVM("div.approx.f");

PURE float flushed_exp2(float) NVVM("ex2.approx.ftz.f32");
PURE float flushed_log2(float) NVVM("lg2.approx.ftz.f");
PURE float flushed_sqrt(float) NVVM("sqrt.approx.ftz.f");
BUILTIN PURE float flushed_rsqrt(float) NVVM("rsqrt.approx.ftz.f");
BUILTIN PURE float flushed_reciprocal(float) NVVM("rcp.approx.ftz.f");

// These see and give only the upper 32 bits.
BUILTIN PURE double flushed_rsqrt(double) NVVM("rsqrt.approx.ftz.d");
BUILTIN PURE double flushed_reciprocal(double) NVVM("rcp.approx.ftz.d");
