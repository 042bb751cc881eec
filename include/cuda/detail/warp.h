// Warp functions: barrier, vote, match, shuffle and reduce.
#pragma once

#include "lanes.h"

__WEFT_DEVICE unsigned __activemask() { return __weft_warp_active(); }
__WEFT_DEVICE void __syncwarp(unsigned mask = __weft::all_lanes) { __weft_warp_barrier(mask); }

__WEFT_DEVICE unsigned __ballot_sync(unsigned mask, int vote) {
  return __weft_warp_ballot(mask, vote);
}
__WEFT_DEVICE int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
__WEFT_DEVICE int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
__WEFT_DEVICE int __uni_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, vote) == 0 || __all_sync(mask, vote);
}

// The forms without a mask, from before compute capability 7.0, take the lanes that are here.
__WEFT_REPLACEABLE_DEVICE unsigned __ballot(int vote) {
  return __ballot_sync(__activemask(), vote);
}
__WEFT_REPLACEABLE_DEVICE int __any(int vote) { return __any_sync(__activemask(), vote); }
__WEFT_REPLACEABLE_DEVICE int __all(int vote) { return __all_sync(__activemask(), vote); }

#define __WEFT_SHUFFLE(name, Value, Selector, route)                                           \
  __WEFT_REPLACEABLE_DEVICE Value name##_sync(unsigned mask, Value value, Selector selector,   \
                                              int width = warpSize) {                          \
    return __weft::shuffle<__weft::Route::route>(mask, value, selector, width);                \
  }                                                                                            \
  __WEFT_REPLACEABLE_DEVICE Value name(Value value, Selector selector, int width = warpSize) { \
    return name##_sync(__activemask(), value, selector, width);                                \
  }
#define __WEFT_SHUFFLES(Value)                       \
  __WEFT_SHUFFLE(__shfl, Value, int, at)             \
  __WEFT_SHUFFLE(__shfl_up, Value, unsigned, up)     \
  __WEFT_SHUFFLE(__shfl_down, Value, unsigned, down) \
  __WEFT_SHUFFLE(__shfl_xor, Value, int, across)

#define __WEFT_WARP_FUNCTIONS(Value)                                                             \
  __WEFT_SHUFFLES(Value)                                                                         \
  __WEFT_REPLACEABLE_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {              \
    return __weft::match(mask, value);                                                           \
  }                                                                                              \
  __WEFT_REPLACEABLE_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* agreed) { \
    const unsigned same = __weft::match(mask, value);                                            \
    *agreed = same == __ballot_sync(mask, 1);                                                    \
    return *agreed ? same : 0;                                                                   \
  }

__WEFT_WARP_FUNCTIONS(int)
__WEFT_WARP_FUNCTIONS(unsigned)
__WEFT_WARP_FUNCTIONS(long)
__WEFT_WARP_FUNCTIONS(unsigned long)
__WEFT_WARP_FUNCTIONS(long long)
__WEFT_WARP_FUNCTIONS(unsigned long long)
__WEFT_WARP_FUNCTIONS(float)
__WEFT_WARP_FUNCTIONS(double)

// The ballot leaves out the lanes of `mask` that have exited or never existed.
#define __WEFT_REDUCTION(name, Value, combination)                                      \
  __WEFT_REPLACEABLE_DEVICE Value __reduce_##name##_sync(unsigned mask, Value value) {  \
    return __weft::reduce_lanes(__ballot_sync(mask, 1), value,                          \
                                [](Value a, Value b) -> Value { return combination; }); \
  }

__WEFT_REDUCTION(add, int, 0U + a + b)
__WEFT_REDUCTION(add, unsigned, a + b)
__WEFT_REDUCTION(min, int, b < a ? b : a)
__WEFT_REDUCTION(min, unsigned, b < a ? b : a)
__WEFT_REDUCTION(max, int, b > a ? b : a)
__WEFT_REDUCTION(max, unsigned, b > a ? b : a)
__WEFT_REDUCTION(and, unsigned, a& b)
__WEFT_REDUCTION(or, unsigned, a | b)
__WEFT_REDUCTION(xor, unsigned, a ^ b)
