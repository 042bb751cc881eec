// For programs that keep a counter of their own, and shape its bits themselves. NVIDIA does not
// document these names, but they are in wide use.
#pragma once

#include "../vector_types.h"
#include "conversions.h"
#include "philox.h"

__WEFT_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  return __weft::random::philox(counter, key.x, key.y);
}

#define __WEFT_FROM_ONE_WORD(Word, Real, suffix)                         \
  __WEFT_RANDOM Real _curand_uniform##suffix(Word bits) {                \
    return __weft::random::to_uniform(bits, __weft::random::As<Real>()); \
  }                                                                      \
  __WEFT_RANDOM Real _curand_normal_icdf##suffix(Word bits) {            \
    return __weft::random::to_normal(bits, __weft::random::As<Real>());  \
  }

__WEFT_FROM_ONE_WORD(unsigned, float, )
__WEFT_FROM_ONE_WORD(unsigned, double, _double)
__WEFT_FROM_ONE_WORD(unsigned long long, float, )
__WEFT_FROM_ONE_WORD(unsigned long long, double, _double)

#undef __WEFT_FROM_ONE_WORD

__WEFT_RANDOM float4 _curand_uniform4(uint4 bits) {
  return {_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z),
          _curand_uniform(bits.w)};
}

__WEFT_RANDOM double _curand_uniform_double_hq(unsigned first, unsigned second) {
  return _curand_uniform_double(__weft::random::join(first, second));
}

__WEFT_RANDOM float2 _curand_box_muller(unsigned radius, unsigned angle) {
  const auto pair = __weft::random::to_normal_pair(_curand_uniform(radius), _curand_uniform(angle));
  return {pair.x, pair.y};
}

__WEFT_RANDOM double2 _curand_box_muller_double(unsigned radius_low, unsigned radius_high,
                                                unsigned angle_low, unsigned angle_high) {
  const auto pair =
      __weft::random::to_normal_pair(_curand_uniform_double_hq(radius_low, radius_high),
                                     _curand_uniform_double_hq(angle_low, angle_high));
  return {pair.x, pair.y};
}
