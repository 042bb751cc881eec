#include <gmock/gmock.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numeric>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

/// It holds every value of every OpenCL type exactly.
using Real = long double;

struct Mode {
  std::string_view suffix;
  int rounding;
};

constexpr auto modes = std::to_array<Mode>(
    {{"_rte", FE_TONEAREST}, {"_rtz", FE_TOWARDZERO}, {"_rtp", FE_UPWARD}, {"_rtn", FE_DOWNWARD}});

/// Rounds to a multiple of the last place of a type with that many digits and that least exponent.
Real round_to(Real x, int digits, int min_exponent, int rounding) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int last_place = std::max(std::ilogb(x), min_exponent) + 1 - digits;
  std::fesetround(rounding);
  const Real whole = std::nearbyint(std::ldexp(x, -last_place));
  std::fesetround(FE_TONEAREST);
  return std::ldexp(whole, last_place);
}

Real overflowed(Real x, Real rounded, Real largest, int rounding) {
  if (!std::isfinite(x) || std::fabs(rounded) <= largest) return rounded;
  const bool outwards = rounding == FE_TONEAREST || rounding == (x > 0 ? FE_UPWARD : FE_DOWNWARD);
  return std::copysign(outwards ? INFINITY : largest, x);
}

template <class To>
Real converted(Real x, int rounding) {
  using Limits = std::numeric_limits<To>;
  if constexpr (Limits::is_integer) {
    if (std::isnan(x)) return 0;
    return std::clamp<Real>(round_to(x, 65, 64, rounding), Limits::min(), Limits::max());
  } else {
    return overflowed(x, round_to(x, Limits::digits, Limits::min_exponent - 1, rounding),
                      Limits::max(), rounding);
  }
}

/// Values on and around the powers of two, where conversions round, saturate and overflow.
template <class T>
std::vector<T> edges() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0, Limits::max(), Limits::lowest(), Limits::infinity(),
                           Limits::quiet_NaN()};
  for (const int exponent : {-160, -150, -149, -130, -26, -25, -24, -15, -14, -1, 0,  1,  7,
                             8,    11,   15,   16,   24,  25,  31,  32,  53,  54, 63, 64, 128}) {
    for (const Real factor : {1.0L, 1.5L, 1 + 0x1p-11L, 1 + 0x3p-11L, 1 + 0x1p-11L + 0x1p-40L,
                              1 - 0x1p-12L, 1 - 0x1p-24L, 1 + 0x1p-24L, 1 - 0x1p-53L}) {
      for (const Real step : {-1.0L, -0.5L, 0.0L, 1.0L}) {
        const Real value = std::ldexp(factor, exponent) + step;
        values.push_back(static_cast<T>(converted<T>(value, FE_TOWARDZERO)));
        values.push_back(static_cast<T>(converted<T>(-value, FE_TOWARDZERO)));
      }
    }
  }
  return values;
}

bool same(Real a, Real b) { return a == b || (std::isnan(a) && std::isnan(b)); }

template <class T>
std::string name_of_type() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
  const char* name = sizeof(T) == 1   ? "char"
                     : sizeof(T) == 2 ? "short"
                     : sizeof(T) == 4 ? "int"
                                      : "long";
  return std::string(std::is_signed_v<T> ? "" : "u") + name;
}

/// Kernel `to_TYPE` writes the conversion of each input in each mode.
template <class From, class To>
std::string kernel_for() {
  std::string source = fmt::format(
      "kernel void to_{0}(global {1}* in, global {0}* out) {{\n"
      "  size_t i = get_global_id(0); out += 4 * i;\n",
      name_of_type<To>(), name_of_type<From>());
  for (const Mode& mode : modes) {
    source += fmt::format("  *out++ = convert_{}{}{}(in[i]);\n", name_of_type<To>(),
                          std::is_integral_v<To> ? "_sat" : "", mode.suffix);
  }
  return source + "}\n";
}

template <class From, class To>
void check_conversion(const BuiltProgram& program) {
  const std::vector<From> in = edges<From>();
  std::vector<To> out(in.size() * modes.size());
  program.run("to_" + name_of_type<To>(), row_of(in.size()), {in.data(), out.data()});
  for (std::size_t at = 0; at < out.size(); ++at) {
    const Real x = in[at / modes.size()];
    const Mode& mode = modes.at(at % modes.size());
    ASSERT_PRED2(same, out[at], converted<To>(x, mode.rounding))
        << fmt::format("{} {} to {}{}", name_of_type<From>(), x, name_of_type<To>(), mode.suffix);
  }
}

template <class... Types>
void check_every_pair() {
  const auto check_from = []<class From>(From) {
    const BuiltProgram program(request_for((kernel_for<From, Types>() + ...)));
    (check_conversion<From, Types>(program), ...);
  };
  (check_from(Types{}), ...);
}

TEST(Conversion, EveryPairOfTypesRoundsAndSaturates) {
  check_every_pair<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                   std::uint32_t, std::int64_t, std::uint64_t, float, double>();
}

Real value_of_half(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10) & 31;
  const unsigned fraction = bits & 1023;
  Real magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 == 0 ? magnitude : -magnitude;
}

TEST(Half, EveryValueLoadsOnEveryTarget) {
  std::vector<std::uint16_t> in(1 << 16);
  std::iota(in.begin(), in.end(), 0);
  for (const image::CpuTarget target : runnable_targets()) {
    image::Request request = request_for(
        "kernel void k(global half* in, global float* out) {"
        "  out[get_global_id(0)] = vload_half(get_global_id(0), in); }");
    request.target = target;
    std::vector<float> out(in.size());
    BuiltProgram(request).run("k", row_of(in.size()), {in.data(), out.data()});
    for (const std::uint16_t bits : in) ASSERT_PRED2(same, out[bits], value_of_half(bits));
  }
}

template <class From>
void check_half_stores(image::CpuTarget target) {
  std::string source = fmt::format(
      "kernel void k(global {}* in, global half* out) {{\n"
      "  size_t i = get_global_id(0), at = 4 * i;\n",
      name_of_type<From>());
  for (const Mode& mode : modes)
    source += fmt::format("vstore_half{}(in[i], at++, out);", mode.suffix);
  image::Request request = request_for(source + "}");
  request.target = target;
  const std::vector<From> in = edges<From>();
  std::vector<std::uint16_t> out(in.size() * modes.size());
  BuiltProgram(request).run("k", row_of(in.size()), {in.data(), out.data()});
  for (std::size_t at = 0; at < out.size(); ++at) {
    const Real x = in[at / modes.size()];
    const auto& [suffix, rounding] = modes.at(at % modes.size());
    ASSERT_PRED2(same, value_of_half(out[at]),
                 overflowed(x, round_to(x, 11, -14, rounding), 65504, rounding))
        << fmt::format("{} {} to half{} on {}", name_of_type<From>(), x, suffix, name_of(target));
  }
}

TEST(Half, StoresRoundInEveryModeOnEveryTarget) {
  for (const image::CpuTarget target : runnable_targets()) {
    check_half_stores<float>(target);
    check_half_stores<double>(target);
  }
}

}  // namespace
}  // namespace weft::test
