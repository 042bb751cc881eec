// What Clang calls for the products and quotients inside std::complex.
#pragma once

#include "c_math.h"

// A product comes here only if it is NaN. The quotient is Smith's, which avoids needless overflow.
#define __WEFT_COMPLEX_ARITHMETIC(Real, multiply, divide)                               \
  extern "C" __device__ inline _Complex Real multiply(Real a, Real b, Real c, Real d) { \
    return __builtin_complex(a * c - b * d, a * d + b * c);                             \
  }                                                                                     \
  extern "C" __device__ inline _Complex Real divide(Real a, Real b, Real c, Real d) {   \
    if (c == 0 && d == 0) return __builtin_complex(a / c, b / c);                       \
    if (__builtin_fabs(c) >= __builtin_fabs(d)) {                                       \
      const Real ratio = d / c, scale = c + d * ratio;                                  \
      return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);       \
    }                                                                                   \
    const Real ratio = c / d, scale = d + c * ratio;                                    \
    return __builtin_complex((a * ratio + b) / scale, (b * ratio - a) / scale);         \
  }

__WEFT_COMPLEX_ARITHMETIC(float, __mulsc3, __divsc3)
__WEFT_COMPLEX_ARITHMETIC(double, __muldc3, __divdc3)
