// The parts of the C library, other than mathematics, that kernels may call.
#pragma once

#include "intrinsics.h"

extern "C" __device__ int printf(const char* format, ...);

static __WEFT_DEVICE void* malloc(__SIZE_TYPE__ bytes) { return __weft_allocate(bytes); }
static __WEFT_DEVICE void free(void* memory) { __weft_release(memory); }

static __WEFT_DEVICE void* memcpy(void* to, const void* from, __SIZE_TYPE__ bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static __WEFT_DEVICE void* memset(void* to, int byte, __SIZE_TYPE__ bytes) {
  return __builtin_memset(to, byte, bytes);
}

// They tick at the device's clock rate.
static __WEFT_DEVICE long clock() { return __weft_clock(); }
__WEFT_DEVICE long long clock64() { return __weft_clock(); }

// What the C library's `assert` expands to. The last parameter keeps it from clashing with the
// declaration for host and device that CCCL makes under NDEBUG.
static __WEFT_DEVICE __attribute__((noreturn)) void __assert_fail(const char* expression,
                                                                  const char* file, unsigned line,
                                                                  const char* function, int = 0) {
  __weft_assert_failed(expression, file, static_cast<int>(line), function);
  __weft_trap();
}

// The driver's name for it, which libraries call directly.
__WEFT_REPLACEABLE_DEVICE __attribute__((noreturn)) void __assertfail(
    const char* expression, const char* file, unsigned line, const char* function, __SIZE_TYPE__) {
  __assert_fail(expression, file, line, function);
}
