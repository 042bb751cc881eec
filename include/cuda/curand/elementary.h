// The functions that the distributions need, on just the arguments that they meet. With no calls
// and no special cases, they vectorise in kernels and in the library alike.
#pragma once

#include "../detail/system_math.h"
#include "../host_defines.h"

#define __WEFT_RANDOM __host__ __device__ inline __attribute__((always_inline))

#if defined(__CUDACC__) || defined(__clang__)
#define __WEFT_UNROLL _Pragma("unroll")
#else
#define __WEFT_UNROLL
#endif

namespace __weft {
namespace random {

template <class Real>
struct Pair {
  Real x, y;
};

/// The constant term comes first.
template <class Real>
__WEFT_RANDOM Real polynomial(Real, double constant) {
  return static_cast<Real>(constant);
}
template <class Real, class... Higher>
__WEFT_RANDOM Real polynomial(Real x, double constant, double linear, Higher... higher) {
  return static_cast<Real>(constant) + x * polynomial(x, linear, higher...);
}

__WEFT_RANDOM float square_root(float x) { return sqrtf(x); }
__WEFT_RANDOM double square_root(double x) { return sqrt(x); }

/// Each series is Taylor's, in the square of its argument, and as long as the type needs.
template <class Real>
struct Format;

template <>
struct Format<float> {
  using Bits = int;
  static constexpr int fraction_bits = 23;

  static __WEFT_RANDOM float atanh_series(float square) {
    return polynomial(square, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9);
  }
  static __WEFT_RANDOM float sine_series(float square) {
    return polynomial(square, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880);
  }
  static __WEFT_RANDOM float cosine_series(float square) {
    return polynomial(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320);
  }
};

template <>
struct Format<double> {
  using Bits = long long;
  static constexpr int fraction_bits = 52;

  static __WEFT_RANDOM double atanh_series(double square) {
    return polynomial(square, 1, 1. / 3, 1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17,
                      1. / 19);
  }
  static __WEFT_RANDOM double sine_series(double square) {
    return polynomial(square, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800,
                      1. / 6227020800, -1. / 1307674368000);
  }
  static __WEFT_RANDOM double cosine_series(double square) {
    return polynomial(square, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800,
                      1. / 479001600, -1. / 87178291200, 1. / 20922789888000);
  }
};

/// For a positive, finite and normal x.
template <class Real>
__WEFT_RANDOM Real logarithm(Real x) {
  using Bits = typename Format<Real>::Bits;
  const Bits unit = Bits(1) << Format<Real>::fraction_bits;
  const Bits bits = __builtin_bit_cast(Bits, x);
  // x is 2^exponent times a number within a factor of root 2 of 1.
  const Bits excess = bits - __builtin_bit_cast(Bits, Real(0.7071067811865476));
  const int exponent = static_cast<int>(excess >> Format<Real>::fraction_bits);
  const Real near_one = __builtin_bit_cast(Real, bits - (excess & -unit));
  const Real ratio = (near_one - 1) / (near_one + 1);
  return Real(exponent) * Real(0.6931471805599453) +
         2 * ratio * Format<Real>::atanh_series(ratio * ratio);
}

/// For an angle from 0 to 1 turn.
template <class Real>
__WEFT_RANDOM Pair<Real> sine_and_cosine(Real turns) {
  const int quarters = static_cast<int>(4 * turns + Real(0.5));
  const Real rest = (4 * turns - Real(quarters)) * Real(1.5707963267948966);
  const Real sine = rest * Format<Real>::sine_series(rest * rest);
  const Real cosine = Format<Real>::cosine_series(rest * rest);
  const Real x = quarters & 1 ? cosine : sine;
  const Real y = quarters & 1 ? -sine : cosine;
  return {quarters & 2 ? -x : x, quarters & 2 ? -y : y};
}

// The two that follow give how many deviations from the mean a normal distribution has a tail of
// that area, up to a half. They are Wichura's algorithm AS 241, from Applied Statistics 37 (1988).

/// For an area of 2^-36 or more.
__WEFT_RANDOM float start_of_tail(float area) {
  const float middle = 0.5f - area;
  if (middle <= 0.425f) {
    const float r = 0.180625f - middle * middle;
    return middle * polynomial(r, 3.3871327179, 50.434271938, 159.29113202, 59.109374720) /
           polynomial(r, 1, 17.895169469, 78.757757664, 67.187563600);
  }
  const float r = square_root(-logarithm(area)) - 1.6f;
  return polynomial(r, 1.4234372777, 2.7568153900, 1.3067284816, 0.17023821103) /
         polynomial(r, 1, 0.73700164250, 0.12021132975);
}

__WEFT_RANDOM double start_of_tail(double area) {
  const double middle = 0.5 - area;
  if (middle <= 0.425) {
    const double r = 0.180625 - middle * middle;
    return middle *
           polynomial(r, 3.3871328727963666080, 133.14166789178437745, 1971.5909503065514427,
                      13731.693765509461125, 45921.953931549871457, 67265.770927008700853,
                      33430.575583588128105, 2509.0809287301226727) /
           polynomial(r, 1, 42.313330701600911252, 687.18700749205790830, 5394.1960214247511077,
                      21213.794301586595867, 39307.895800092710610, 28729.085735721942674,
                      5226.4952788528545610);
  }
  const double root = square_root(-logarithm(area));
  if (root <= 5) {
    const double r = root - 1.6;
    return polynomial(r, 1.42343711074968357734, 4.63033784615654529590, 5.76949722146069140550,
                      3.64784832476320460504, 1.27045825245236838258, 0.241780725177450611770,
                      2.27238449892691845833e-2, 7.74545014278341407640e-4) /
           polynomial(r, 1, 2.05319162663775882187, 1.67638483018380384940, 0.689767334985100004550,
                      0.148103976427480074590, 1.51986665636164571966e-2, 5.47593808499534494600e-4,
                      1.05075007164441684324e-9);
  }
  const double r = root - 5;
  return polynomial(r, 6.65790464350110377720, 5.46378491116411436990, 1.78482653991729133580,
                    0.296560571828504891230, 2.65321895265761230930e-2, 1.24266094738807843860e-3,
                    2.71155556874348757815e-5, 2.01033439929228813265e-7) /
         polynomial(r, 1, 0.599832206555887937690, 0.136929880922735805310,
                    1.48753612908506148525e-2, 7.86869131145613259100e-4, 1.84631831751005468180e-5,
                    1.42151175831644588870e-7, 2.04426310338993978564e-15);
}

}  // namespace random
}  // namespace __weft
