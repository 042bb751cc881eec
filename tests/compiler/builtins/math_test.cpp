#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "compiler/builtins/math_functions.hpp"
#include "compiler/builtins/samples.hpp"
#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using image::CpuTarget;

/// Kernel `fI` applies function number I to scalars, or to vectors of `length`.
std::string source_of(std::string_view type, unsigned length) {
  std::string source = length == 1 ? "#define LOAD(p) p[get_global_id(0)]\n"
                                     "#define STORE(v, p) LOAD(p) = v\n"
                                   : fmt::format(
                                         "#define LOAD(p) vload{0}(get_global_id(0), p)\n"
                                         "#define STORE(v, p) vstore{0}(v, get_global_id(0), p)\n",
                                         length);
  source += fmt::format(
      "#define TO_T convert_{0}{1}\ntypedef {0} S; typedef {0}{1} T; typedef int{1} I;\n", type,
      length == 1 ? "" : std::to_string(length));
  for (int index = 0; const MathFunction& function : math_functions()) {
    source += fmt::format(
        "kernel void f{}(global S* xs, global S* ys, global int* ns, global S* out) {{\n"
        "  T x = LOAD(xs), y = LOAD(ys), t; I n = LOAD(ns), k; STORE(({}), out); }}\n",
        index++, function.expression);
  }
  return source;
}

template <class T>
class Math : public testing::Test {
 protected:
  using Results = std::vector<std::vector<T>>;

  Results evaluate(CpuTarget target, unsigned lanes, unsigned length = 1) {
    image::Request request = request_for(source_of(sizeof(T) == 4 ? "float" : "double", length));
    request.target = target;
    request.lanes = lanes;
    const BuiltProgram program(request);
    Results results(math_functions().size(), std::vector<T>(samples.count));
    for (std::size_t index = 0; index < results.size(); ++index) {
      program.run(fmt::format("f{}", index), row_of(samples.count / length),
                  {samples.x.data(), samples.y.data(), samples.n.data(), results[index].data()});
    }
    return results;
  }

  /// Reports the first few samples of each function that `is_right` rejects.
  void check(const Results& results, auto is_right) {
    for (std::size_t index = 0; index < results.size(); ++index) {
      for (std::size_t at = 0, faults = 0; at < samples.count && faults < 3; ++at) {
        if (is_right(index, at)) continue;
        ++faults;
        const MathFunction& function = math_functions()[index];
        ADD_FAILURE() << fmt::format("{} gives {} for x = {}, y = {}, n = {}; exactly it is {}",
                                     function.expression, results[index][at], samples.x[at],
                                     samples.y[at], samples.n[at], exact(function, at));
      }
    }
  }

  void expect_within_bounds(const Results& results) {
    check(results, [&](std::size_t index, std::size_t at) {
      const MathFunction& function = math_functions()[index];
      return ulp_error(results[index][at], exact(function, at), function.either_zero) <=
             function.ulps;
    });
  }

  void expect_same_bits(const Results& results, const Results& expected) {
    check(results, [&](std::size_t index, std::size_t at) {
      const T a = results[index][at];
      const T b = expected[index][at];
      return (std::isnan(a) && std::isnan(b)) || (a == b && (math_functions()[index].either_zero ||
                                                             std::signbit(a) == std::signbit(b)));
    });
  }

  long double exact(const MathFunction& function, std::size_t at) {
    return function.reference(samples.x[at], samples.y[at], samples.n[at]);
  }

  Samples<T> samples;
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Math, Reals);

TYPED_TEST(Math, EveryFunctionIsWithinItsBoundOnEveryTarget) {
  for (const CpuTarget target : runnable_targets()) {
    SCOPED_TRACE(name_of(target));
    this->expect_within_bounds(this->evaluate(target, 1));
  }
}

TYPED_TEST(Math, WideningChangesNoBit) {
  const CpuTarget target = image::host_cpu_target();
  this->expect_same_bits(this->evaluate(target, 32), this->evaluate(target, 1));
}

TYPED_TEST(Math, VectorOverloadsAreWithinTheSameBounds) {
  this->expect_within_bounds(this->evaluate(image::host_cpu_target(), 1, 3));
}

TEST(Sine, NeverExceedsOne) {
  std::vector<float> sines(1 << 14);
  BuiltProgram(request_for(R"(
      kernel void k(global float* out) {
        out[get_global_id(0)] = sin(M_PI_2_F + ((int)get_global_id(0) - 8192) * FLT_EPSILON);
      })"))
      .run("k", row_of(sines.size()), {sines.data()});
  EXPECT_EQ(std::ranges::max(sines), 1);
}

TEST(Power, OfTheLargestDoubleToOneIsFinite) {
  std::array numbers{Limits<double>::max(), 1.0};
  BuiltProgram(request_for("kernel void k(global double* x) { x[1] = pow(x[0], x[1]); }"))
      .run("k", {}, {numbers.data()});
  EXPECT_EQ(numbers[1], numbers[0]);
}

TEST(Gamma, KeepsItsDigitsJustAboveUnderflow) {
  std::array numbers{-0x1.17f4p+5F, 0.0F};
  BuiltProgram(request_for("kernel void k(global float* x) { x[1] = tgamma(x[0]); }"))
      .run("k", {}, {numbers.data()});
  EXPECT_FLOAT_EQ(numbers[1], std::tgamma(double{numbers[0]}));
}

TEST(Geometry, LengthsAndDirectionsSurviveExtremeScales) {
  const BuiltProgram program(request_for(R"(
      kernel void k(global float* in, global float* out) {
        const float3 v = vload3(0, in);
        vstore4((float4)(normalize(v), length(v)), 0, out);
      })"));
  const auto expect = [&](std::array<float, 3> in, std::array<float, 4> expected) {
    std::array<float, 4> out{};
    program.run("k", {}, {in.data(), out.data()});
    EXPECT_THAT(out, testing::Pointwise(testing::FloatEq(), expected));
  };
  for (const float scale : {1.0F, 0x1p125F, 0x1p-70F, 0x1p-149F}) {
    expect({3 * scale, 0, -4 * scale}, {0.6F, 0, -0.8F, 5 * scale});
  }
  expect({0x1p66F, 0x1.234568p-50F, 0}, {1, 0x1.234568p-116F, 0, 0x1p66F});
  expect({0, 0, 0}, {0, 0, 0, 0});
  expect({1, -INFINITY, 2}, {0, -1, 0, INFINITY});
}

}  // namespace
}  // namespace weft::test
