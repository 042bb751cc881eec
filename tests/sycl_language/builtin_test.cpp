#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <functional>

#include "sycl_language/claims.hpp"

namespace weft::test {
namespace {

using sycl::float2;
using sycl::float3;
using sycl::int2;

/// Each function that a kernel finds by its mangled name, and the host elsewhere.
template <class T>
auto library_results(T x) {
  namespace s = sycl;
  const T y = x + 1;
  int whole = 0;
  return std::array{s::acos(x),
                    s::acosh(y),
                    s::acospi(x),
                    s::asin(x),
                    s::asinh(x),
                    s::asinpi(x),
                    s::atan(x),
                    s::atanh(x),
                    s::atanpi(x),
                    s::cbrt(x),
                    s::cos(x),
                    s::cosh(x),
                    s::cospi(y),
                    s::erf(x),
                    s::erfc(x),
                    s::exp(x),
                    s::exp10(x),
                    s::exp2(x),
                    s::expm1(x),
                    s::lgamma(x),
                    s::log(x),
                    s::log10(x),
                    s::log1p(x),
                    s::log2(x),
                    s::logb(x),
                    s::rsqrt(x),
                    s::sin(x),
                    s::sinh(x),
                    s::sinpi(y),
                    s::tan(x),
                    s::tanh(x),
                    s::tanpi(x),
                    s::tgamma(x),
                    s::atan2(x, y),
                    s::atan2pi(x, y),
                    s::fmod(y, x),
                    s::hypot(x, y),
                    s::pow(x, y),
                    s::powr(x, y),
                    s::remainder(y, x),
                    s::ldexp(x, 5),
                    s::pown(-x, 5),
                    s::rootn(-x, 5),
                    T(s::ilogb(x)),
                    s::frexp(x, &whole),
                    T(whole),
                    s::remquo(-100 * y, x, &whole),
                    T(whole)};
}

auto native_results(float x) {
  namespace n = sycl::native;
  return std::array{n::cos(x),
                    n::exp(x),
                    n::exp10(x),
                    n::exp2(x),
                    n::log(x),
                    n::log10(x),
                    n::log2(x),
                    n::recip(x),
                    n::rsqrt(x),
                    n::sin(x),
                    n::sqrt(x),
                    n::tan(x),
                    n::divide(3, x),
                    n::powr(x, 3),
                    sycl::half_precision::divide(3, x),
                    sycl::half_precision::recip(x)};
}

template <class T, class Function>
void expect_agreement(T x, double tolerance, Function function) {
  const auto expected = function(x);
  const SharedArray<T> results(expected.size(), x);
  queue().single_task([function, to = results.data()] {
    const auto values = function(to[0]);
    for (std::size_t at = 0; at < values.size(); ++at) to[at] = values[at];
  });
  const std::vector<T> found = results.values();
  for (std::size_t at = 0; at < found.size(); ++at) {
    EXPECT_NEAR(found[at], expected[at], tolerance * std::abs(expected[at])) << "function " << at;
  }
}

TEST(Math, AgreesBetweenKernelsAndTheHost) {
  expect_agreement(0.3F, 2e-6, [](float x) { return library_results(x); });
  expect_agreement(0.3, 4e-15, [](double x) { return library_results(x); });
  expect_agreement(0.3F, 1e-4, [](float x) { return native_results(x); });
}

TEST(Math, KeepsItsSpecialCases) {
  expect_everywhere([](Claims& claim, int one) {
    const float unit = one;
    claim(sycl::sinpi(unit * 1e6F) == 0 && sycl::signbit(sycl::sinpi(-unit)));
    claim(sycl::cospi(unit * 2.5F) == 0 && sycl::tanpi(unit * 1.5F) == -INFINITY);
    claim(sycl::isnan(sycl::powr(-unit, 2)) && sycl::isnan(sycl::rootn(-unit, 2)));
    claim(sycl::round(unit * 2.5F) == 3 && sycl::rint(unit * 2.5F) == 2);
    claim(sycl::fmax(sycl::nan(0U), unit) == 1 && sycl::maxmag(unit, -2) == -2);
    claim(sycl::nextafter(unit - 1, -1) == -0x1p-149F && sycl::fdim(unit, 3) == 0);
    float2 whole;
    claim(same(sycl::modf(float2(unit * -2.5F, INFINITY), &whole), float2(-0.5F, 0)));
    claim(same(whole, float2(-2, INFINITY)));
    int2 sign;
    sycl::lgamma_r(float2(-0.5F, -1.5F) * unit, sycl::private_ptr<int2>(&sign));
    claim(same(sign, int2(-1, 1)));
  });
}

TEST(IntegerFunctions, NeitherOverflowNorWiden) {
  expect_everywhere([](Claims& claim, int one) {
    const long big = one * LONG_MAX;
    const auto byte = static_cast<signed char>(-127 * one);
    claim(sycl::add_sat(big, 1L) == big && sycl::sub_sat(-big, 5L) == LONG_MIN);
    claim(sycl::sub_sat(1U * one, 2U) == 0 && sycl::add_sat(byte, byte) == -128);
    claim(sycl::hadd(big, big - 1) == big - 1 && sycl::rhadd(big, big - 1) == big);
    claim(sycl::mul_hi(big, -4L) == -2 && sycl::mad_hi(~0U * one, ~0U, 1U) == ~0U);
    claim(sycl::mad_sat(big, 2L, -big) == big && sycl::mad_sat(big, -2L, 7L) == LONG_MIN);
    claim(sycl::mad_sat(-3 * one, 4, 5) == -7 && sycl::mad_sat(~0U, 1U * one, 1U) == ~0U);
    claim(sycl::clz(byte) == 0 && sycl::clz(big) == 1 && sycl::ctz(short(one - 1)) == 16);
    claim(sycl::popcount(byte) == 2 && sycl::rotate(byte, byte) == 3);
    claim(sycl::upsample(byte, sycl::uchar{2}) == -127 * 256 + 2);
    claim(sycl::abs(byte) == 127 && sycl::abs_diff(-one, 4) == 5 && sycl::mad24(one, 2, 3) == 5);
    claim(same(sycl::clamp(int2(-one, 9), 0, 5), int2(0, 5)));
  });
}

TEST(Geometry, SurvivesSquaresThatDoNotFit) {
  expect_everywhere([](Claims& claim, int one) {
    const float3 x(one, 0, 0);
    claim(same(sycl::cross(x, float3(0, 1, 0)), float3(0, 0, 1)) && sycl::dot(x + 1, x + 2) == 10);
    claim(sycl::length(float2(3, 4) * 0x1p100F * one) == 5 * 0x1p100F);
    claim(sycl::distance(sycl::mdouble2(3, 4) * 0x1p-900 * one, sycl::mdouble2()) == 5 * 0x1p-900);
    claim(sycl::length(sycl::half2(300, 400) * one) == 500);
    claim(sycl::fast_distance(sycl::normalize(float3(INFINITY, one, 0)), x) < 1e-6F);
    claim(same(sycl::normalize(x * 0), float3(0)));
  });
}

TEST(CommonAndRelationalFunctions, FollowTheFormOfTheirArguments) {
  expect_everywhere([](Claims& claim, int one) {
    const float2 v(one, NAN);
    claim(same(sycl::isnan(v), int2(0, -1)) && same(sycl::sign(-v), float2(-1, 0)));
    claim(same(sycl::isless(sycl::mdouble2(one, 3), sycl::mdouble2(2)), sycl::mbool2(true, false)));
    claim(same(sycl::select(int2(1), int2(2), int2(one, -one)), int2(1, 2)));
    claim(sycl::select(1, 2, one == 1) == 2 && sycl::bitselect(v.x(), -2.0F, -0.0F) == -1);
    claim(sycl::any(int2(-one, 1)) == 1 && sycl::all(int2(-one, 1)) == 0);
    claim(sycl::mix(2.0F, 4.0F, v.x() / 4) == 2.5F && sycl::smoothstep(0.0F, 2.0F, v.x()) == 0.5F);
    claim(same(sycl::step(2.0F, float2(one, 2)), float2(0, 1)));
    claim(sycl::fabs(sycl::degrees(sycl::radians(90.0 * one)) - 90) < 1e-13);
  });
}

// Arguments convert, and template parameters come in the specification's order.
static_assert(std::is_same_v<
              decltype(sycl::exp(std::declval<std::reference_wrapper<sycl::half>>())), sycl::half>);
static_assert(std::is_same_v<decltype(sycl::frexp<int*>(1.0F, nullptr)), float>);
static_assert(std::is_same_v<decltype(sycl::frexp<float2, int2*>(float2(), nullptr)), float2>);
static_assert(std::is_same_v<decltype(sycl::step<float2>(1.0F, float2())), float2>);

template <class T>
const char* clamp(T /*x*/, T /*low*/, T /*high*/) {
  return "the program's";
}

TEST(BuiltIns, GiveWayToTheProgramsOwnTemplates) {
  EXPECT_STREQ(clamp<sycl::half>(sycl::half(2), 0, 1), "the program's");
}

TEST(BuiltIns, LiveBesideTheStandardLibrary) {
  expect_everywhere([](Claims& claim, int one) {
    using namespace std;
    using namespace sycl;
    const float four = 4 * one;
    claim(sqrt(four) == 2 && sqrt(4 * one) == 2 && ::sqrt(4.0 * one) == 2 && pow(four, 2) == 16);
    claim(max(one, 2) == 2 && abs(-one) == 1 && min(four, 1.0F) == 1 && !isnan(four));
    claim(same(min(int2(one, 4), int2(2, 3)), int2(1, 3)) && sqrt(half(four)) == 2);
    claim(sycl::max<float>(four, 0) == 4 && sycl::fmax(four, 0.0) == 4);
  });
}

}  // namespace
}  // namespace weft::test
