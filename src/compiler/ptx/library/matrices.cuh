// Products of tiles on tensor cores. Lanes hold fragments just as `mma.sync` wants them.
#pragma once

#include "compiler/ptx/library/device.cuh"

struct __half;
struct __nv_bfloat16;
namespace nvcuda::wmma::precision {
struct tf32;
}

namespace __weft {

DEVICE bool multiplies_by_tiles() { return true; }

template <class Element, int rows>
DEVICE void multiply_tiles(const void* a, const void* b, void* sums);

/// A lane's registers for a product of 16 rows. If there are only 8, the others are 0.
template <int rows, int halves_of_k, class Number>
struct Registers {
  DEVICE Registers(const void* of_a, const void* of_b, const void* sums) {
    for (int half = 0; half < halves_of_k; ++half) {
      __builtin_memcpy(&a[2 * half], static_cast<const unsigned*>(of_a) + (half * rows / 8),
                       rows / 2);
    }
    __builtin_memcpy(b, of_b, halves_of_k * sizeof(unsigned));
    __builtin_memcpy(c, sums, rows);
  }

  unsigned a[4] = {}, b[2] = {};
  Number c[4] = {};
};

#define PRODUCT_OF(rows, Element, halves_of_k, Number, ...)                             \
  template <>                                                                           \
  DEVICE void multiply_tiles<Element, rows>(const void* a, const void* b, void* sums) { \
    Registers<rows, halves_of_k, Number> r(a, b, sums);                                 \
    __VA_ARGS__;                                                                        \
    __builtin_memcpy(sums, r.c, rows);                                                  \
  }
#define PRODUCTS(...) PRODUCT_OF(8, __VA_ARGS__) PRODUCT_OF(16, __VA_ARGS__)

// With four registers of A and two of B, or with half as many, from the half of k given.
#define WHOLE_STEP(shape_and_types)                                     \
  asm volatile("mma.sync.aligned." shape_and_types                      \
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "        \
               "{%0, %1, %2, %3};"                                      \
               : "+f"(r.c[0]), "+f"(r.c[1]), "+f"(r.c[2]), "+f"(r.c[3]) \
               : "r"(r.a[0]), "r"(r.a[1]), "r"(r.a[2]), "r"(r.a[3]), "r"(r.b[0]), "r"(r.b[1]))
#define HALF_STEP(shape_and_types, kind, half)                          \
  asm volatile("mma.sync.aligned." shape_and_types                      \
               " {%0, %1, %2, %3}, {%4, %5}, {%6}, "                    \
               "{%0, %1, %2, %3};"                                      \
               : kind(r.c[0]), kind(r.c[1]), kind(r.c[2]), kind(r.c[3]) \
               : "r"(r.a[2 * half]), "r"(r.a[(2 * half) + 1]), "r"(r.b[half]))
// For the upper or the lower 8 rows.
#define BYTE_STEP(types, part)                                                              \
  asm volatile("mma.sync.aligned.m8n8k16.row.col." types " {%0, %1}, {%2}, {%3}, {%0, %1};" \
               : "+r"(r.c[2 * part]), "+r"(r.c[(2 * part) + 1])                             \
               : "r"(r.a[part]), "r"(r.b[0]))

#if __CUDA_ARCH__ >= 750
PRODUCT_OF(8, signed char, 1, int, BYTE_STEP("s32.s8.s8.s32", 0))
PRODUCT_OF(8, unsigned char, 1, int, BYTE_STEP("s32.u8.u8.s32", 0))
#endif

#if __CUDA_ARCH__ >= 800
PRODUCTS(__half, 2, float, WHOLE_STEP("m16n8k16.row.col.f32.f16.f16.f32"))
PRODUCTS(__nv_bfloat16, 2, float, WHOLE_STEP("m16n8k16.row.col.f32.bf16.bf16.f32"))
PRODUCT_OF(16, nvcuda::wmma::precision::tf32, 2, float,
           WHOLE_STEP("m16n8k8.row.col.f32.tf32.tf32.f32"))
PRODUCT_OF(16, signed char, 1, int, HALF_STEP("m16n8k16.row.col.s32.s8.s8.s32", "+r", 0))
PRODUCT_OF(16, unsigned char, 1, int, HALF_STEP("m16n8k16.row.col.s32.u8.u8.s32", "+r", 0))

template <>
DEVICE void multiply_tiles<double, 8>(const void* a, const void* b, void* sums) {
  auto* c = static_cast<double*>(sums);
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(c[0]), "+d"(c[1])
               : "d"(*static_cast<const double*>(a)), "d"(*static_cast<const double*>(b)));
}
#elif __CUDA_ARCH__ >= 750
PRODUCTS(__half, 2, float, HALF_STEP("m16n8k8.row.col.f32.f16.f16.f32", "+f", 0);
         HALF_STEP("m16n8k8.row.col.f32.f16.f16.f32", "+f", 1))
PRODUCT_OF(16, signed char, 1, int, BYTE_STEP("s32.s8.s8.s32", 0); BYTE_STEP("s32.s8.s8.s32", 1))
PRODUCT_OF(16, unsigned char, 1, int, BYTE_STEP("s32.u8.u8.s32", 0); BYTE_STEP("s32.u8.u8.s32", 1))
#endif

}  // namespace __weft
