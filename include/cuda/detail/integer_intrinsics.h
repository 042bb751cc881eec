// Integer intrinsics.
#pragma once

#include "../vector_types.h"
#include "intrinsics.h"

__WEFT_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__WEFT_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
__WEFT_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
__WEFT_DEVICE int __clzll(long long x) {
  return __builtin_clzg(static_cast<unsigned long long>(x), 64);
}
__WEFT_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__WEFT_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__WEFT_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__WEFT_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

namespace __weft {

// The position of the set bit that has `rank` others below it, if there is one.
__WEFT_DEVICE unsigned bit_of_rank(unsigned bits, unsigned rank) {
  unsigned position = 0;
#pragma unroll
  for (unsigned step = 16; step > 0; step /= 2) {
    const unsigned below = bits & ((1U << (position + step)) - 1);
    position += static_cast<unsigned>(__popc(below)) <= rank ? step : 0;
  }
  return position;
}

// Part `index` of a word that is cut into Parts.
template <class Part>
__WEFT_DEVICE unsigned part_of(unsigned word, unsigned index) {
  return static_cast<Part>(word >> (index * 8 * sizeof(Part)));
}

}  // namespace __weft

// Counting from `base`, upwards or downwards, the position of set bit number |offset|.
__WEFT_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  const unsigned from_base = ~0U << (base & 31);
  if (offset == 0) return (mask >> (base & 31) & 1) != 0 ? base : ~0U;
  const unsigned bits = mask & (offset > 0 ? from_base : ~(from_base << 1));
  const unsigned count = __popc(bits);
  const unsigned rank = offset > 0 ? offset - 1 : count + offset;
  return rank < count ? __weft::bit_of_rank(bits, rank) : ~0U;
}

__WEFT_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (unsigned byte = 0; byte < 4; ++byte) {
    const unsigned choice = selector >> (4 * byte);
    result |= __weft::part_of<unsigned char>((choice & 4) != 0 ? y : x, choice & 3) << (8 * byte);
  }
  return result;
}

__WEFT_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
__WEFT_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
__WEFT_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__WEFT_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

__WEFT_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__WEFT_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__WEFT_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__WEFT_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

__WEFT_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return (x > y ? x - y : y - x) + z;
}
__WEFT_DEVICE unsigned __sad(int x, int y, unsigned z) {
  return (x > y ? 0U + x - y : 0U + y - x) + z;
}

__WEFT_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__WEFT_DEVICE int __mul24(int x, int y) {
  return static_cast<unsigned>(static_cast<int>(x * 256U) >> 8) * (static_cast<int>(y * 256U) >> 8);
}
__WEFT_DEVICE int __mulhi(int x, int y) { return static_cast<long long>(x) * y >> 32; }
__WEFT_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return static_cast<unsigned long long>(x) * y >> 32;
}

// In halves, since no vector unit has a product of 128 bits.
__WEFT_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  const unsigned long long x_low = x & ~0U, y_low = y & ~0U;
  const unsigned long long first = (x >> 32) * y_low + (x_low * y_low >> 32);
  const unsigned long long second = x_low * (y >> 32) + (first & ~0U);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}
__WEFT_DEVICE long long __mul64hi(long long x, long long y) {
  return __umul64hi(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

#define __WEFT_DOT_PRODUCTS(Word, Short, Byte, Shorts, Bytes)              \
  __WEFT_REPLACEABLE_DEVICE Word __dp4a(Word a, Word b, Word c) {          \
    unsigned sum = c;                                                      \
    _Pragma("unroll") for (unsigned i = 0; i < 4; ++i) {                   \
      sum += __weft::part_of<Byte>(a, i) * __weft::part_of<Byte>(b, i);    \
    }                                                                      \
    return sum;                                                            \
  }                                                                        \
  __WEFT_REPLACEABLE_DEVICE Word __dp2a_lo(Word a, Word b, Word c) {       \
    return __weft::part_of<Short>(a, 0) * __weft::part_of<Byte>(b, 0) +    \
           __weft::part_of<Short>(a, 1) * __weft::part_of<Byte>(b, 1) + c; \
  }                                                                        \
  __WEFT_REPLACEABLE_DEVICE Word __dp2a_hi(Word a, Word b, Word c) {       \
    return __dp2a_lo(a, b >> 16, c);                                       \
  }                                                                        \
  __WEFT_DOT_PRODUCT_OF_VECTORS(__dp4a, Word, Bytes, Bytes)                \
  __WEFT_DOT_PRODUCT_OF_VECTORS(__dp2a_lo, Word, Shorts, Bytes)            \
  __WEFT_DOT_PRODUCT_OF_VECTORS(__dp2a_hi, Word, Shorts, Bytes)
#define __WEFT_DOT_PRODUCT_OF_VECTORS(name, Word, First, Second)              \
  __WEFT_REPLACEABLE_DEVICE Word name(First a, Second b, Word c) {            \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), c); \
  }

__WEFT_DOT_PRODUCTS(int, short, signed char, short2, char4)
__WEFT_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4)

__host__ __device__ __WEFT_INLINE unsigned short __nv_bswap16(unsigned short x) {
  return __builtin_bswap16(x);
}
__host__ __device__ __WEFT_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__host__ __device__ __WEFT_INLINE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}
