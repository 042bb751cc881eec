// The GPU's built-ins, run on this CPU with the GPU's approximate instructions at their worst.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numbers>
#include <set>

#include "compiler/builtins/gpu/instructions.hpp"
#include "compiler/builtins/gpu/modelled_program.hpp"
#include "compiler/builtins/math_functions.hpp"
#include "compiler/support/built_program.hpp"
#include "cuda_language/references.hpp"

namespace weft::test {
namespace {

template <class T>
constexpr bool is_float = sizeof(T) == 4;

/// Kernel `fI` evaluates expression I.
template <class T>
std::string source_of(const std::vector<std::string>& expressions, std::string source = {}) {
  source = fmt::format("typedef {0} T;\n#define TO_T convert_{0}\n{1}\n",
                       is_float<T> ? "float" : "double", source);
  for (int index = 0; const std::string& expression : expressions) {
    source += fmt::format(
        "kernel void f{}(global T* xs, global T* ys, global int* ns, global T* out) {{\n"
        "  T x = *xs, y = *ys, t; int n = *ns, k; *out = ({}); }}\n",
        index++, expression);
  }
  return source;
}

#define IS(expression)                                               \
  []([[maybe_unused]] long double x, [[maybe_unused]] long double y, \
     [[maybe_unused]] int n) -> long double { return expression; }

struct Claim {
  std::string expression;
  Reference reference;
  double ulps;
  bool either_zero = false;
  /// The C library's `jnl` and `ynl` are themselves too far off next to their zeros.
  bool spares_zeros = false;
};

template <class T>
class GpuMath : public testing::Test {
 protected:
  void expect_all(const std::vector<Claim>& claims, const std::string& declarations = {}) {
    std::vector<std::string> expressions;
    expressions.reserve(claims.size());
    for (const Claim& claim : claims) expressions.push_back(claim.expression);
    const ModelledProgram program(source_of<T>(expressions, declarations));
    for (int index = 0; const Claim& claim : claims) {
      expect(claim, program, fmt::format("f{}", index++));
    }
  }

  void expect(const Claim& claim, const ModelledProgram& program, const std::string& kernel) {
    std::vector<long double> exact(samples.count);
    for (std::size_t at = 0; at < samples.count; ++at) {
      exact[at] = claim.reference(samples.x[at], samples.y[at], samples.n[at]);
    }
    long double worst = 0;
    std::string where;
    std::vector<T> first;
    for (const Bias bias : {Bias::lowest, Bias::highest}) {
      set_bias(bias);
      const std::vector<T> results = program.tabulate(kernel, samples);
      if (first.empty()) first = results;
      if (first != results) felt_bias.insert(claim.expression);
      for (std::size_t at = 0; at < samples.count; ++at) {
        const long double error = ulp_error(results[at], exact[at], claim.either_zero);
        const bool is_spared = claim.spares_zeros && std::fabs(exact[at]) < 0x1p-12 &&
                               std::fabs(samples.x[at]) > 1 && std::fabs(samples.x[at]) < 2000;
        if (error <= worst || is_spared) continue;
        worst = error;
        where = fmt::format("{} for x = {}, y = {}, n = {}", results[at], samples.x[at],
                            samples.y[at], samples.n[at]);
      }
    }
    RecordProperty(claim.expression, fmt::format("{:.2f}", worst));
    EXPECT_LE(worst, claim.ulps) << claim.expression << " gives " << where;
  }

  /// Replaces the samples with `count` values of x from `make(index)`, and of n from 0 to 149.
  void sample(std::size_t count, auto make) {
    samples.count = count;
    for (std::size_t at = 0; at < count; ++at) {
      samples.x.at(at) = static_cast<T>(make(static_cast<long double>(at)));
      samples.n.at(at) = static_cast<int>(at % 150);
    }
  }

  Samples<T> samples{SAMPLES};
  std::set<std::string> felt_bias;
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(GpuMath, Reals);

TYPED_TEST(GpuMath, FunctionsKeepTheBoundsOfOpenCl) {
  std::vector<Claim> claims;
  for (const auto& [expression, reference, ulps, either_zero] : math_functions()) {
    claims.push_back({expression, reference, ulps, either_zero});
  }
  this->expect_all(claims);
}

/// From the CUDA C++ Programming Guide, for the functions that rest on a math function.
struct CudaBound {
  std::string_view expression;
  int for_float;
  int for_double;
};

constexpr auto cuda_bounds = std::to_array<CudaBound>({
    {"acos(x)", 2, 2},
    {"acosh(x)", 4, 3},
    {"asin(x)", 2, 2},
    {"asinh(x)", 3, 3},
    {"atan(x)", 2, 2},
    {"atan2(x, y)", 3, 2},
    {"atanh(x)", 3, 2},
    {"cbrt(x)", 1, 1},
    {"cos(x)", 2, 2},
    {"cosh(x)", 2, 1},
    {"cospi(x)", 1, 2},
    {"cyl_bessel_i0(x)", 6, 6},
    {"cyl_bessel_i1(x)", 6, 6},
    {"erf(x)", 2, 2},
    {"erfc(x)", 4, 5},
    {"exp(x)", 2, 1},
    {"exp10(x)", 2, 1},
    {"exp2(x)", 2, 1},
    {"expm1(x)", 1, 1},
    {"fmod(x, y)", 0, 0},
    {"hypot(x, y)", 3, 2},
    {"j0(x)", 9, 7},
    {"j1(x)", 9, 7},
    {"jn(3, x)", 9, 7},
    {"lgamma(fabs(x))", 6, 4},
    {"log(x)", 1, 1},
    {"log10(x)", 2, 1},
    {"log1p(x)", 1, 1},
    {"log2(x)", 1, 1},
    {"pow(x, y)", 4, 2},
    {"rcbrt(x)", 1, 1},
    {"remainder(x, y)", 0, 0},
    {"rsqrt(x)", 2, 1},
    {"sin(x)", 2, 2},
    {"sincos(x, &t, &y), t", 2, 2},
    {"sinh(x)", 3, 2},
    {"sinpi(x)", 1, 2},
    {"tan(x)", 4, 2},
    {"tanh(x)", 2, 1},
    {"tgamma(x)", 5, 10},
    {"y0(x)", 9, 7},
    {"y1(x)", 9, 7},
    {"yn(3, x)", 9, 7},
});

/// Declares CUDA's function `name` as `c_name`, since OpenCL C has taken most of the names.
template <class T>
std::string declaration_of(std::string_view call) {
  const std::string_view name = call.substr(0, call.find('('));
  std::string_view parameters = call.find(',') == std::string_view::npos ? "T" : "T, T";
  if (name == "jn" || name == "yn") parameters = "int, T";
  if (name == "sincos") parameters = "T, T*, T*";
  return fmt::format("{0} c_{1}({2}) __asm__(\"{1}{3}\");\n", name == "sincos" ? "void" : "T", name,
                     parameters, is_float<T> ? "f" : "");
}

TYPED_TEST(GpuMath, FunctionsKeepTheBoundsOfCuda) {
  std::vector<Claim> claims;
  std::string declarations;
  for (const auto& [expression, for_float, for_double] : cuda_bounds) {
    declarations += declaration_of<TypeParam>(expression);
    // CUDA counts from the correctly rounded result, which is itself half an ULP off.
    claims.push_back({"c_" + std::string(expression), reference_for(expression),
                      (is_float<TypeParam> ? for_float : for_double) + 0.5, false,
                      expression.find("n(3") == 1});
  }
  this->expect_all(claims, declarations);
}

TYPED_TEST(GpuMath, AnglesNextToQuarterTurnsKeepTheirPrecision) {
  this->sample(4096, [](long double at) {
    // The float and the double that are nearest of all.
    if (at == 0) return is_float<TypeParam> ? 0x1.f37c8ap95L : 0x1.6ac5b262ca1ffp849L;
    return (at < 2048 ? at : std::round(std::exp2(at / 100 - 10))) *
           std::numbers::pi_v<long double> / 2;
  });
  this->expect_all({{"sin(x)", IS(std::sin(x)), 2.5},
                    {"cos(x)", IS(std::cos(x)), 2.5},
                    {"tan(x)", IS(std::tan(x)), 2.5}});
}

TYPED_TEST(GpuMath, WholePowersAndTheirLogarithmsAreExact) {
  this->sample(11, [](long double at) { return at; });
  this->expect_all({{"pow((T)10, x)", IS(std::pow(10, x)), 0},
                    {"pow((T)-3, x)", IS(std::pow(-3, x)), 0},
                    {"exp10(x)", IS(std::pow(10, x)), 0},
                    {"log10(exp10(x))", IS(x), 0},
                    {"log2(pow((T)2, x))", IS(x), 0},
                    {"cbrt(x * x * x)", IS(x), 0},
                    {"tgamma(x + 1)", IS(std::round(std::tgamma(x + 1))), 0}});
}

TYPED_TEST(GpuMath, BesselFunctionsOfHighOrderKeepTheirBounds) {
  this->sample(1500, [](long double at) { return 0.01L + (at * at / 10000); });
  this->expect_all({{"c_jn(n, x)", IS(jnl(n, x)), 7.5}, {"c_yn(n, x)", IS(ynl(n, x)), 7.5}},
                   declaration_of<TypeParam>("jn(n, x)") + declaration_of<TypeParam>("yn(n, x)"));
}

TYPED_TEST(GpuMath, LogarithmOfGammaIsRightForNegativeArguments) {
  // It has zeros from -11 to -2, where CUDA sets no bound.
  this->sample(2000, [](long double at) { return at < 500 ? -at / 250 : -11 - ((at - 500) / 8); });
  this->expect_all({{"lgamma(x)", IS(std::lgamma(x)), 4.5}});
}

TYPED_TEST(GpuMath, ClangsOwnBuiltInsGetTheSameFunctions) {
  const std::string suffix = is_float<TypeParam> ? "f" : "";
  this->expect_all({{"__builtin_elementwise_sin(x)", IS(std::sin(x)), 2.5},
                    {"__builtin_elementwise_pow((V)(1, x), (V)(2, y)).y", IS(std::pow(x, y)), 2.5},
                    {"__builtin_elementwise_fmod(x, y)", IS(std::fmod(x, y)), 0},
                    {"__builtin_powi" + suffix + "(x, n % 9)", IS(std::pow(x, n % 9)), 2.5}},
                   "typedef T V __attribute__((ext_vector_type(2)));");
}

TYPED_TEST(GpuMath, DirectedRoundingGivesTheBitsThatTheCpuGives) {
  const std::string_view real = is_float<TypeParam> ? "float" : "double";
  std::string declarations;
  std::vector<std::string> expressions;
  const auto add = [&](std::string_view result, const std::string& name,
                       std::string_view parameters, std::string_view arguments) {
    declarations += fmt::format("{} {}({});\n", result, name, parameters);
    expressions.push_back(fmt::format("{}({})", name, arguments));
  };
  for (const std::string_view mode : {"rn", "rz", "ru", "rd"}) {
    const auto operation = [&](auto name) { return fmt::format("__{}{}_{}", real[0], name, mode); };
    for (const auto* name : {"add", "sub", "mul", "div"}) add("T", operation(name), "T, T", "x, y");
    for (const auto* name : {"rcp", "sqrt"}) add("T", operation(name), "T", "x");
    add("T", fmt::format("__fma{}_{}", is_float<TypeParam> ? "f" : "", mode), "T, T, T", "x, y, y");
    add("float", fmt::format("__double2float_{}", mode), "double", "x / 3.0");
    for (const auto& [name, type] :
         {std::pair{"int", "int"}, {"uint", "uint"}, {"ll", "long"}, {"ull", "ulong"}}) {
      add(type, fmt::format("__{}2{}_{}", real, name, mode), "T", "x");
      add("T", fmt::format("__{}2{}_{}", name, real, mode), type, "n * 0x123456789abcdefUL");
    }
  }

  const std::string source = source_of<TypeParam>(expressions, declarations);
  const ModelledProgram gpu(source);
  const BuiltProgram cpu(request_for(source));
  Samples<TypeParam> samples(2048);
  for (std::size_t index = 0; index < expressions.size(); ++index) {
    const std::string kernel = fmt::format("f{}", index);
    const std::vector<TypeParam> results = gpu.tabulate(kernel, samples);
    for (std::size_t at = 0; at < samples.count; ++at) {
      TypeParam expected{};
      cpu.run(kernel, {}, {&samples.x[at], &samples.y[at], &samples.n[at], &expected});
      ASSERT_EQ(ulp_error(results[at], expected, false), 0)
          << expressions[index] << " for x = " << samples.x[at] << ", y = " << samples.y[at];
    }
  }
}

TYPED_TEST(GpuMath, PtxNeedsNoLibraryOrLocalMemoryAndDividesExactly) {
  std::vector<std::string> expressions;
  std::string declarations;
  for (const MathFunction& function : math_functions())
    expressions.emplace_back(function.expression);
  for (const CudaBound& bound : cuda_bounds) {
    declarations += declaration_of<TypeParam>(bound.expression);
    expressions.push_back("c_" + std::string(bound.expression));
  }
  image::Request request = request_for(source_of<TypeParam>(expressions, declarations),
                                       "-cl-fp32-correctly-rounded-divide-sqrt");
  request.gpu = image::GpuTarget{};
  const image::Reply reply = compile(request);
  ASSERT_EQ(reply.verdict, image::Verdict::built) << reply.log;
  const std::string ptx = reply.image.gpu.value_or(image::GpuCode{}).ptx;
  EXPECT_NE(ptx.find("div.rn"), std::string::npos);
  for (const char* unwanted : {".extern", ".local", "div.full", "div.approx"}) {
    EXPECT_EQ(ptx.find(unwanted), std::string::npos) << unwanted;
  }
}

using GpuFloatMath = GpuMath<float>;

TEST_F(GpuFloatMath, ApproximateFunctionsAreCloseAndUseTheGpusInstructions) {
  sample(100, [](long double at) { return 0.3L + (at / 250); });
  std::string declarations = R"(
      float __powf(float, float);
      __attribute__((overloadable)) float __fdividef(float x, float y) { return x / y; }
      void __sincosf(float, float*, float*);
  )";
  std::vector<Claim> claims = {{"native_recip(x)", IS(1 / x), 64},
                               {"native_divide(3, x)", IS(3 / x), 64},
                               {"__fdividef(3, x)", IS(3 / x), 64},
                               {"native_powr(x, 2.5f)", IS(std::pow(x, 2.5L)), 64},
                               {"__powf(x, 2.5f)", IS(std::pow(x, 2.5L)), 64},
                               {"__sincosf(x, &y, &t), t", IS(std::cos(x)), 64}};
  const auto add = [&](std::string_view pattern, std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      declarations += fmt::format("float __{}f(float);\n", name);
      claims.push_back({fmt::format(fmt::runtime(pattern), name), reference_for(name + "(x)"), 64});
    }
  };
  add("__{}f(x)", {"cos", "exp", "exp10", "log", "log10", "log2", "sin", "tan"});
  add("half_{}(x)", {"exp", "exp10", "sqrt"});
  add("native_{}((float3)x).z",
      {"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "rsqrt", "sin", "sqrt", "tan"});
  expect_all(claims, declarations);
  // The bias moves nothing but the results of those instructions.
  for (const Claim& claim : claims)
    EXPECT_TRUE(felt_bias.contains(claim.expression)) << claim.expression;
}

TEST_F(GpuFloatMath, FunctionsThatTheCpuWorksOutInDoubleKeepTheirBounds) {
  std::string declarations = R"(
      float rhypotf(float, float), norm3df(float, float, float), rnorm3df(float, float, float);
  )";
  std::vector<Claim> claims = {
      {"rhypotf(x, y)", reference_for("TYPED(rhypot)(x, y)"), 2.5},
      {"norm3df(x, y, x)", reference_for("TYPED(norm3d)(x, y, x)"), 3.5},
      {"rnorm3df(x, y, x)", reference_for("TYPED(rnorm3d)(x, y, x)"), 2.5}};
  using Bound = std::pair<std::string, double>;
  for (const auto& [name, ulps] :
       {Bound{"erfinv", 2.5}, {"erfcinv", 4.5}, {"normcdf", 5.5}, {"normcdfinv", 5.5}}) {
    // In place of the header's template is one that would fail.
    declarations += fmt::format(
        "float {0}f(float) __asm__(\"_Z{1}{0}fILi0EEff\"); float {0}f(float x) {{ return 0; }}\n",
        name, name.size() + 1);
    claims.push_back({name + "f(x)", reference_for(name + "(x)"), ulps});
  }
  expect_all(claims, declarations);
}

TEST_F(GpuFloatMath, AProgramKeepsItsOwnFunctionOfABuiltInsName) {
  expect_all({{"expf(x)", IS(-x), 0}, {"exp(x)", IS(std::exp(x)), 3}},
             "float expf(float x) { return -x; }");
}

TEST(GpuInstructions, FlushDenormalsOnlyIfTheProgramAllowsIt) {
  const std::string source = source_of<float>({"exp2(x)"});
  Samples<float> samples(1);
  samples.x[0] = -140;
  set_bias(Bias::nearest);
  for (const bool flushes : {false, true}) {
    const ModelledProgram program(source, flushes ? "-cl-denorms-are-zero" : "");
    EXPECT_EQ(program.tabulate("f0", samples)[0], flushes ? 0 : 0x1p-140F);
  }
}

}  // namespace
}  // namespace weft::test
