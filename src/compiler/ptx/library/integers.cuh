// Forms of the intrinsics on integers.
#pragma once

#include "compiler/ptx/library/device.cuh"

// The instruction would take the fourth bit of a choice to ask for the byte's sign.
DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __nvvm_prmt(x, y, selector & 0x7777);
}

DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __nvvm_mulhi_ull(x, y);
}

#define DOT_PRODUCT(Word, name, instruction)                                  \
  REPLACEABLE(Word, name, Word a, Word b, Word c) {                           \
    Word sum;                                                                 \
    asm(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c)); \
    return sum;                                                               \
  }
DOT_PRODUCT(int, __dp4a, "dp4a.s32.s32")
DOT_PRODUCT(int, __dp2a_lo, "dp2a.lo.s32.s32")
DOT_PRODUCT(int, __dp2a_hi, "dp2a.hi.s32.s32")
DOT_PRODUCT(unsigned, __dp4a, "dp4a.u32.u32")
DOT_PRODUCT(unsigned, __dp2a_lo, "dp2a.lo.u32.u32")
DOT_PRODUCT(unsigned, __dp2a_hi, "dp2a.hi.u32.u32")
