#include <complex>
#include <iomanip>

#include "compiler/builtins/samples.hpp"
#include "cuda_language/kernels.cuh"
#include "cuda_language/references.hpp"
#include "support/device.hpp"

namespace weft::test {
namespace {

template <class T>
struct Arguments {
  const T *x, *y;
  const int* n;
};

template <class T>
class Accuracy {
 public:
  explicit Accuracy(std::size_t count) : samples_(count) {}

  [[nodiscard]] Arguments<T> arguments() const { return {x_.data(), y_.data(), n_.data()}; }
  [[nodiscard]] std::size_t count() const { return samples_.count; }

  /// CUDA counts ULPs from the correctly rounded result, which is itself half an ULP off.
  void expect_within(int ulps, std::string_view expression, const std::vector<T>& results) const {
    const Reference reference = reference_for(expression);
    const bool either_zero = expression.starts_with("fm") || expression.starts_with("tgamma");
    long double worst = 0;
    std::size_t at = 0;
    for (std::size_t index = 0; index < count(); ++index) {
      const long double error =
          ulp_error(results[index], reference(x_[index], y_[index], n_[index]), either_zero);
      if (error > worst) worst = error, at = index;
    }
    EXPECT_LE(worst, ulps + 0.5L) << std::setprecision(17) << expression << " gives " << results[at]
                                  << " for x = " << x_[at] << ", y = " << y_[at]
                                  << ", n = " << n_[at];
  }

 private:
  Samples<T> samples_;
  Managed<T> x_{samples_.x};
  Managed<T> y_{samples_.y};
  Managed<int> n_{samples_.n};
};

template <class T, class Function>
std::vector<T> tabulate_on_host(std::size_t count, Function function) {
  std::vector<T> results(count);
  for (std::size_t index = 0; index < count; ++index) results[index] = function(index);
  return results;
}

template <class T, class ForFloat, class ForDouble>
__device__ auto by_type(ForFloat for_float, ForDouble for_double) {
  if constexpr (sizeof(T) == 4) {
    return for_float;
  } else {
    return for_double;
  }
}
#define TYPED(name) \
  by_type<T>([](auto... all) { return name##f(all...); }, [](auto... all) { return name(all...); })

#define EVALUATE(side, ...)                                  \
  [in = accuracy.arguments()] side(std::size_t index) -> T { \
    [[maybe_unused]] T x = in.x[index], y = in.y[index], t;  \
    [[maybe_unused]] int n = in.n[index], k;                 \
    return (__VA_ARGS__);                                    \
  }
#define ON_DEVICE(for_float, for_double, ...)                                   \
  accuracy.expect_within(sizeof(T) == 4 ? for_float : for_double, #__VA_ARGS__, \
                         tabulate<T>(accuracy.count(), EVALUATE(__device__, __VA_ARGS__)))
#define ON_BOTH(for_float, for_double, ...)                                     \
  ON_DEVICE(for_float, for_double, __VA_ARGS__);                                \
  accuracy.expect_within(sizeof(T) == 4 ? for_float : for_double, #__VA_ARGS__, \
                         tabulate_on_host<T>(accuracy.count(), EVALUATE(__host__, __VA_ARGS__)))

/// The bounds are those of the CUDA C++ Programming Guide, for float and for double.
template <class T>
void expect_documented_bounds(std::size_t count) {
  const Accuracy<T> accuracy(count);
  ON_DEVICE(2, 2, acos(x));
  ON_DEVICE(4, 3, acosh(x));
  ON_DEVICE(2, 2, asin(x));
  ON_DEVICE(3, 3, asinh(x));
  ON_DEVICE(2, 2, atan(x));
  ON_DEVICE(3, 2, atan2(x, y));
  ON_DEVICE(3, 2, atanh(x));
  ON_DEVICE(1, 1, cbrt(x));
  ON_DEVICE(0, 0, ceil(x));
  ON_DEVICE(0, 0, copysign(x, y));
  ON_DEVICE(2, 2, cos(x));
  ON_DEVICE(2, 1, cosh(x));
  ON_BOTH(1, 2, cospi(x));
  ON_DEVICE(6, 6, cyl_bessel_i0(x));
  ON_DEVICE(6, 6, cyl_bessel_i1(x));
  ON_DEVICE(2, 2, erf(x));
  ON_DEVICE(4, 5, erfc(x));
  ON_BOTH(4, 6, erfcinv(x));
  ON_BOTH(4, 4, erfcx(x));
  ON_BOTH(2, 5, erfinv(x));
  ON_DEVICE(2, 1, exp(x));
  ON_DEVICE(2, 1, exp10(x));
  ON_DEVICE(2, 1, exp2(x));
  ON_DEVICE(1, 1, expm1(x));
  ON_DEVICE(0, 0, fdim(x, y));
  ON_DEVICE(0, 0, floor(x));
  ON_DEVICE(0, 0, fma(x, x, y));
  ON_DEVICE(0, 0, fmax(x, y));
  ON_DEVICE(0, 0, fmin(x, y));
  ON_DEVICE(0, 0, fmod(x, y));
  ON_DEVICE(0, 0, frexp(x, &k));
  ON_DEVICE(3, 2, hypot(x, y));
  ON_DEVICE(9, 7, j0(x));
  ON_DEVICE(9, 7, j1(x));
  ON_DEVICE(9, 7, jn(3, x));
  ON_DEVICE(0, 0, ldexp(x, n));
  ON_DEVICE(6, 4, lgamma(fabs(x)));
  ON_DEVICE(1, 1, log(x));
  ON_DEVICE(2, 1, log10(x));
  ON_DEVICE(1, 1, log1p(x));
  ON_DEVICE(1, 1, log2(x));
  ON_DEVICE(0, 0, logb(x));
  ON_DEVICE(0, 0, modf(x, &t));
  ON_DEVICE(0, 0, nearbyint(x));
  ON_BOTH(5, 5, normcdf(x));
  ON_BOTH(5, 8, normcdfinv(x));
  ON_DEVICE(4, 2, pow(x, y));
  ON_BOTH(1, 1, rcbrt(x));
  ON_DEVICE(0, 0, remainder(x, y));
  ON_DEVICE(0, 0, remquo(x, y, &k));
  ON_DEVICE(0, 0, rint(x));
  ON_DEVICE(0, 0, round(x));
  ON_BOTH(2, 1, rsqrt(x));
  ON_DEVICE(0, 0, scalbln(x, n * 3L));
  ON_DEVICE(0, 0, scalbn(x, n));
  ON_DEVICE(2, 2, sin(x));
  ON_DEVICE(2, 2, sincos(x, &t, &y), t);
  ON_BOTH(1, 2, sincospi(x, &y, &t), t);
  ON_DEVICE(3, 2, sinh(x));
  ON_BOTH(1, 2, sinpi(x));
  ON_DEVICE(0, 0, sqrt(x));
  ON_DEVICE(4, 2, tan(x));
  ON_DEVICE(2, 1, tanh(x));
  ON_DEVICE(5, 10, tgamma(x));
  ON_DEVICE(0, 0, trunc(x));
  ON_DEVICE(9, 7, y0(x));
  ON_DEVICE(9, 7, y1(x));
  ON_DEVICE(9, 7, yn(3, x));
  ON_DEVICE(0, 0, TYPED(norm)(1, &x));
  ON_DEVICE(3, 2, TYPED(norm3d)(x, y, x));
  ON_DEVICE(3, 2, TYPED(norm4d)(x, y, y, y));
  ON_DEVICE(2, 1, TYPED(rhypot)(x, y));
  ON_DEVICE(1, 1, TYPED(rnorm)(1, &x));
  ON_DEVICE(2, 1, TYPED(rnorm3d)(x, y, x));
  ON_DEVICE(2, 1, TYPED(rnorm4d)(x, y, y, y));
}

TEST(Math, FloatFunctionsKeepTheirBounds) { expect_documented_bounds<float>(1 << 13); }
TEST(Math, DoubleFunctionsKeepTheirBounds) { expect_documented_bounds<double>(1 << 13); }

// `make test-long` enables this.
TEST(Math, DISABLED_FunctionsKeepTheirBoundsOnDenseSamples) {
  expect_documented_bounds<float>(1 << 18);
  expect_documented_bounds<double>(1 << 18);
}

template <class T>
__host__ __device__ bool half_turns_are_exact(T odd) {
  T sine, cosine;
  sincospi((odd - 2) / 2, &sine, &cosine);
  return sinpi(odd) == 0 && cospi(odd) == -1 && cospi(odd * 0x1p60f) == 1 &&
         sinpi(odd * 0x1p60f) == 0 && signbit(sinpi(-odd)) && sine == 1 && cosine == 0;
}

TEST(Math, HalfTurnsAreExactForHugeArguments) {
  EXPECT_TRUE(half_turns_are_exact(0x1p24f - 1));
  EXPECT_TRUE(half_turns_are_exact(0x1p53 - 1));
  check(1, 32, [](unsigned rank) {
    REQUIRE(half_turns_are_exact(0x1p24f - 1 - 4 * rank));
    REQUIRE(half_turns_are_exact(0x1p53 - 1 - 4 * rank));
  });
}

TEST(Math, IntegerResultsAndNeighboursAreExact) {
  check(1, 1, [](unsigned zero) {
    const float tiny = __uint_as_float(zero + 1);
    REQUIRE(nextafterf(zero, 1) == tiny && nextafterf(-tiny, 1) == 0 &&
            nextafter(1.0 + zero, 0.0) == 1 - 0x1p-53);
    REQUIRE(ilogbf(tiny) == -149 && ilogb(zero / 0.0) == INT_MIN && tiny + tiny > tiny);
    REQUIRE(lroundf(zero - 2.5f) == -3 && lrintf(zero - 2.5f) == -2 &&
            llround(zero + 1e30) == LLONG_MAX);
    REQUIRE(isnan(nanf("")) && isinf(1.0f / zero) && __isnanf(zero / 0.0f) &&
            !isfinite(1.0 / zero));
    REQUIRE(abs(zero - 3L) == 3 && std::abs(zero - 3.5f) == 3.5f && min(-1, zero + 2) == 2 &&
            max(NAN, 1.0f + zero) == 1);
  });
}

TEST(Math, FastIntrinsicsAreClose) {
  // A GPU's tangent divides by a cosine with an absolute error, and its tanh has only 11 bits.
  const double bound = on_cpu() ? 1e-6 : 4e-6;
  const double bound_of_tanh = on_cpu() ? 1e-6 : 0x1p-11;
  check(1, 64, [=](unsigned rank) {
    const float x = 0.1f + rank / 50.0f;
    const auto is_near = [=](float a, double b) {
      return fabs(a - b) <= bound * fmax(1.0, fabs(b));
    };
    const double wide = x;
    REQUIRE(is_near(__sinf(x), sin(wide)) && is_near(__cosf(x), cos(wide)) &&
            is_near(__tanf(x), tan(wide)));
    REQUIRE(is_near(__expf(x), exp(wide)) && is_near(__exp10f(x), exp10(wide)) &&
            fabs(__tanhf(x) - tanh(wide)) <= bound_of_tanh);
    REQUIRE(is_near(__logf(x), log(wide)) && is_near(__log2f(x), log2(wide)) &&
            is_near(__log10f(x), log10(wide)));
    REQUIRE(is_near(__powf(x, 2.5f), pow(wide, 2.5)) && is_near(__fdividef(1, x), 1 / wide));
    REQUIRE(__frsqrt_rn(x) == static_cast<float>(1 / sqrt(wide)));
    REQUIRE(__saturatef(x) == fminf(x, 1) && __saturatef(-x) == 0 && __saturatef(x * NAN) == 0);
  });
}

TEST(Math, StandardComplexNumbersAndAlgorithmsWork) {
  check(1, 32, [](unsigned rank) {
    const std::complex<double> z(3 + rank, -4);
    REQUIRE(abs(exp(log(z)) / z - 1.0) < 1e-14 && abs(sqrt(z) * sqrt(z) - z) < 1e-13);
    const std::complex<float> huge(3e30f, 4e30f + rank);
    REQUIRE(abs(huge / huge - 1.0f) < 1e-6f &&
            std::clamp(rank, 3U, 5U) == std::min(std::max(rank, 3U), 5U));
  });
}

}  // namespace
}  // namespace weft::test
