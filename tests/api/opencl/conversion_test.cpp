// Conversions in each rounding mode, against those of the host's processor.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numeric>

#include "api/opencl/fixture.hpp"

namespace weft::test {
namespace {

/// It holds every value of every OpenCL type exactly.
using Real = long double;

constexpr std::array suffixes = {"_rte", "_rtz", "_rtp", "_rtn"};
constexpr std::array roundings = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

template <class To>
To converted(Real x, int rounding) {
  using Limits = std::numeric_limits<To>;
  const volatile Real in = Limits::is_integer && std::isnan(x) ? 0 : x;
  volatile To out{};  // So that the conversion happens while the mode is set.
  std::fesetround(rounding);
  out = static_cast<To>(
      Limits::is_integer ? std::clamp<Real>(std::nearbyint(in), Limits::min(), Limits::max()) : in);
  std::fesetround(FE_TONEAREST);
  return out;
}

/// Values on and around the powers of two where some type rounds, saturates or overflows.
template <class T>
std::vector<T> edges() {
  std::vector<T> values = {0, std::numeric_limits<T>::quiet_NaN()};
  for (const int exponent :
       {-150, -149, -25, -24, -14, -1, 0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 128, 1024}) {
    for (const Real factor : {1.0L, 1.5L, 1 + 0x1p-11L, 1 + 0x1p-11L + 0x1p-40L, 1 - 0x1p-12L,
                              1 + 0x1p-24L, 1 - 0x1p-53L}) {
      for (const Real step : {-1.0L, -0.5L, 0.0L, 1.0L}) {
        const Real value = std::ldexp(factor, exponent) + step;
        values.push_back(converted<T>(value, FE_TONEAREST));
        values.push_back(converted<T>(-value, FE_TONEAREST));
      }
    }
  }
  return values;
}

template <class T>
std::string name_of() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
  constexpr std::array names = {"char", "short", "int", "long"};
  return std::string(std::is_signed_v<T> ? "" : "u") + names.at(std::countr_zero(sizeof(T)));
}

bool same(Real a, Real b) { return a == b || (std::isnan(a) && std::isnan(b)); }

Real value_of_half(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10) & 31;
  const unsigned fraction = bits & 1023;
  Real magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

Real rounded_to_half(Real x, int rounding) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int last_place = std::max(std::ilogb(x), -14) - 10;
  const Real rounded =
      std::ldexp(converted<int>(std::ldexp(x, -last_place), rounding) * 1.0L, last_place);
  if (std::fabs(rounded) <= 65504) return rounded;
  const bool outwards = rounding == FE_TONEAREST || rounding == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
  return std::copysign(outwards ? INFINITY : 65504, x);
}

class Conversions : public OpenCl {
 protected:
  /// Kernel `to_TYPE` runs `statement` in each mode, whose suffix takes the place of its {}.
  template <class From>
  static std::string kernel_for(const std::string& type, const std::string& statement) {
    std::string source = fmt::format(
        "kernel void to_{0}(global {1}* in, global {0}* out) {{\n"
        "  {1} x = in[get_global_id(0)]; size_t at = 4 * get_global_id(0);\n",
        type, name_of<From>());
    for (const char* suffix : suffixes) source += fmt::format(fmt::runtime(statement), suffix);
    return source + "}\n";
  }

  template <class From, class Stored>
  void expect_in_each_mode(cl_program program, const std::string& type, auto decode, auto model) {
    const std::vector<From> in = edges<From>();
    cl_mem buffer = buffer_of(std::vector<Stored>(4 * in.size()));
    ASSERT_OK(
        launch(kernel_of(program, ("to_" + type).c_str()), in.size(), 0, buffer_of(in), buffer));
    const std::vector<Stored> out = download<Stored>(buffer);
    for (std::size_t at = 0; at < out.size(); ++at) {
      const Real x = in[at / 4];
      ASSERT_PRED2(same, decode(out[at]), model(x, roundings.at(at % 4)))
          << fmt::format("{} {} to {}{}", name_of<From>(), x, type, suffixes.at(at % 4));
    }
  }

  template <class From, class... Targets>
  void expect_from() {
    cl_program program =
        build((kernel_for<From>(name_of<Targets>(),
                                "out[at++] = convert_" + name_of<Targets>() +
                                    (std::is_integral_v<Targets> ? "_sat" : "") + "{}(x);") +
               ...));
    (expect_in_each_mode<From, Targets>(program, name_of<Targets>(), std::identity(),
                                        converted<Targets>),
     ...);
  }

  template <class... Types>
  void expect_every_pair() {
    (expect_from<Types, Types...>(), ...);
  }

  template <class From>
  void expect_half_stores() {
    cl_program program = build(kernel_for<From>("half", "vstore_half{}(x, at++, out);"));
    expect_in_each_mode<From, cl_ushort>(program, "half", value_of_half, rounded_to_half);
  }
};

TEST_F(Conversions, EveryPairOfTypesRoundsAndSaturates) {
  expect_every_pair<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                    std::uint32_t, std::int64_t, std::uint64_t, float, double>();
}

TEST_F(Conversions, HalvesAreStoredInEveryMode) {
  expect_half_stores<float>();
  expect_half_stores<double>();
}

TEST_F(Conversions, EveryHalfLoads) {
  std::vector<std::uint16_t> in(1 << 16);
  std::iota(in.begin(), in.end(), 0);
  cl_mem buffer = buffer_of(std::vector<float>(in.size()));
  cl_kernel kernel = kernel_of(build(R"(
    kernel void k(global half* in, global float* out) {
      out[get_global_id(0)] = vload_half(get_global_id(0), in);
    })"));

  ASSERT_OK(launch(kernel, in.size(), 0, buffer_of(in), buffer));

  const std::vector<float> out = download<float>(buffer);
  for (const std::uint16_t bits : in) ASSERT_PRED2(same, out[bits], value_of_half(bits));
}

}  // namespace
}  // namespace weft::test
