#include "compiler/builtins/gpu/instructions.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string>

// The bounds are those of the PTX manual, but for rsqrt's, which is the CUDA guide's for rsqrtf.

namespace weft::test {
namespace {

Bias current_bias = Bias::nearest;

double ulp_of(double x) { return std::ldexp(1.0, std::clamp(std::ilogb(x), -126, 127) - 23); }

/// The float furthest from `exact` in the direction of the bias, up to `bound` away.
float off_by(double exact, double bound) {
  const auto nearest = static_cast<float>(exact);
  if (nearest == 0 || !std::isfinite(nearest)) return nearest;
  const auto furthest = static_cast<float>(exact + (static_cast<int>(current_bias) * bound));
  return std::fabs(furthest - exact) > bound ? std::nextafter(furthest, nearest) : furthest;
}

float off_by_ulps(double exact, double ulps) { return off_by(exact, ulps * ulp_of(exact)); }

/// Over the primary range, the bound is an absolute 2^-22.5. The whole part of x only sets the
/// exponent, so the model never passes the powers of two on either side.
float binary_exponential(float x) {
  const double exact = std::exp2(double{x});
  const float result = x >= 0 && x < 1
                           ? off_by(exact, std::exp2(-22.5))
                           : off_by(static_cast<float>(exact), 2 * ulp_of(exact * (1 - 0x1p-52)));
  return std::clamp(result, std::exp2(std::floor(x)), std::exp2(std::ceil(x)));
}

float binary_logarithm(float x) {
  const double exact = std::log2(double{x});
  return off_by(exact, 0x1p-22 * std::max(1.0, std::fabs(exact)));
}

float sine(float x) { return off_by(std::sin(double{x}), std::exp2(-20.5)); }
float cosine(float x) { return off_by(std::cos(double{x}), std::exp2(-20.5)); }
float reciprocal(float x) { return off_by_ulps(1.0 / x, 1); }
float reciprocal_root(float x) { return off_by_ulps(1 / std::sqrt(double{x}), 2); }
float root(float x) { return off_by(std::sqrt(double{x}), std::sqrt(double{x}) * 0x1p-23); }
float divide(float x, float y) { return off_by_ulps(double{x} / y, 2); }
float saturate(float x) { return x > 0 ? std::min(x, 1.0F) : 0; }

template <class T>
T flushed(T x) {
  return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T{0}, x) : x;
}

template <float Instruction(float)>
float flushing(float x) {
  return flushed(Instruction(flushed(x)));
}

double upper_half(double x) {
  return flushed(std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) >> 32 << 32));
}

/// These see and give only the upper half of a double.
double coarse(double x) { return upper_half(x * (1 + (static_cast<int>(current_bias) * 0x1p-22))); }
double coarse_reciprocal(double x) { return coarse(1 / upper_half(x)); }
double coarse_reciprocal_root(double x) { return coarse(1 / std::sqrt(upper_half(x))); }

std::uint32_t high_product32(std::uint32_t x, std::uint32_t y) {
  return std::uint64_t{x} * y >> 32;
}
std::uint64_t high_product64(std::uint64_t x, std::uint64_t y) { return __uint128_t{x} * y >> 64; }

/// The call is through a volatile pointer, so that the work is done while the mode is set.
template <int Mode, auto Operation, class Result, class... Operands>
Result rounding(Operands... operands) {
  Result (*const volatile operation)(Operands...) = [](Operands... copies) {
    return static_cast<Result>(Operation(copies...));
  };
  std::fesetround(Mode);
  const Result result = operation(operands...);
  std::fesetround(FE_TONEAREST);
  return result;
}

template <class Integer, class Real>
Integer to_integer(Real x) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(x))
    return sizeof(x) + sizeof(Integer) == 8 ? 0 : Integer{1} << (8 * sizeof(Integer) - 1);
  const long double whole = std::nearbyint(x);
  if (whole >= Limits::max()) return Limits::max();
  return whole <= Limits::min() ? Limits::min() : static_cast<Integer>(whole);
}

using Models = std::map<std::string, void*, std::less<>>;

template <class Function>
void* address(Function* function) {
  return reinterpret_cast<void*>(function);
}

/// By way of long double, as x86's usual way from an unsigned 0 gives -0 when rounding down.
constexpr auto same = [](auto x) {
  const volatile long double wide = x;
  return +wide;
};

template <int Mode, class T>
void add_rounding(Models& models, const std::string& mode, const std::string& type) {
  const std::string suffix = '.' + mode + '.' + type;
  constexpr auto sum = [](T x, T y) { return x + y; };
  constexpr auto product = [](T x, T y) { return x * y; };
  constexpr auto quotient = [](T x, T y) { return x / y; };
  constexpr auto inverse = [](T x) { return 1 / x; };
  constexpr auto square_root = [](T x) { return std::sqrt(x); };
  constexpr auto fused = [](T x, T y, T z) { return std::fma(x, y, z); };
  models["add" + suffix] = address(&rounding<Mode, +sum, T, T, T>);
  models["mul" + suffix] = address(&rounding<Mode, +product, T, T, T>);
  models["div" + suffix] = address(&rounding<Mode, +quotient, T, T, T>);
  models["rcp" + suffix] = address(&rounding<Mode, +inverse, T, T>);
  models["sqrt" + suffix] = address(&rounding<Mode, +square_root, T, T>);
  models["fma" + suffix] = address(&rounding<Mode, +fused, T, T, T, T>);

  const auto add_conversions = [&]<class Integer>(Integer, const std::string& integer) {
    models[type + '2' + integer + '.' + mode] =
        address(&rounding<Mode, to_integer<Integer, T>, Integer, T>);
    models[integer + '2' + type + '.' + mode] = address(&rounding<Mode, same, T, Integer>);
  };
  add_conversions(std::int32_t{}, "i");
  add_conversions(std::uint32_t{}, "ui");
  add_conversions(std::int64_t{}, "ll");
  add_conversions(std::uint64_t{}, "ull");
}

template <int Mode>
void add_mode(Models& models, const std::string& mode) {
  add_rounding<Mode, float>(models, mode, "f");
  add_rounding<Mode, double>(models, mode, "d");
  models["d2f." + mode] = address(&rounding<Mode, same, float, double>);
}

Models all_models() {
  Models models = {
      {"cos.approx.f", address(cosine)},
      {"div.approx.f", address(divide)},
      {"ex2.approx.f32", address(binary_exponential)},
      {"ex2.approx.ftz.f32", address(flushing<binary_exponential>)},
      {"lg2.approx.f", address(binary_logarithm)},
      {"lg2.approx.ftz.f", address(flushing<binary_logarithm>)},
      {"mulhi.ui", address(high_product32)},
      {"mulhi.ull", address(high_product64)},
      {"rcp.approx.ftz.d", address(coarse_reciprocal)},
      {"rcp.approx.ftz.f", address(flushing<reciprocal>)},
      {"rsqrt.approx.f", address(reciprocal_root)},
      {"rsqrt.approx.ftz.d", address(coarse_reciprocal_root)},
      {"rsqrt.approx.ftz.f", address(flushing<reciprocal_root>)},
      {"saturate.f", address(saturate)},
      {"sin.approx.f", address(sine)},
      {"sqrt.approx.f", address(root)},
      {"sqrt.approx.ftz.f", address(flushing<root>)},
  };
  add_mode<FE_TONEAREST>(models, "rn");
  add_mode<FE_TOWARDZERO>(models, "rz");
  add_mode<FE_UPWARD>(models, "rp");
  add_mode<FE_DOWNWARD>(models, "rm");
  return models;
}

}  // namespace

void set_bias(Bias bias) { current_bias = bias; }

void* model_of(std::string_view name) {
  static const Models models = all_models();
  return models.at(std::string(name));
}

}  // namespace weft::test
