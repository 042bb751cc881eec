// Checks the float functions that Weft computes itself, on every argument that is not trivial.
// The reference is the double function, which comes from SLEEF.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cfloat>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

struct Sweep {
  const char* expression;
  float from;
  float to;
  double ulps;
};

constexpr const char* source = R"(
    #define X as_float(*first + (uint)get_global_id(0))
    kernel void evaluate(global uint* first, global float* out) { out[get_global_id(0)] = F(X); }
    kernel void refer(global uint* first, global double* out) { out[get_global_id(0)] = F((double)X); }
    kernel void compare(global float* actuals, global double* exacts, global float* worst) {
      const size_t i = get_global_id(0);
      const double exact = exacts[i];
      const long exponent = max(as_long(exact) >> 52 & 0x7ff, 1023L - 126);
      const double per_ulp = as_double((2 * 1023 + 23 - exponent) << 52);
      const float error = fabs(actuals[i] - exact) * per_ulp;
      worst[i] = fmax(worst[i], actuals[i] == (float)exact ? 0 : isnan(error) ? INFINITY : error);
    })";

constexpr std::uint32_t chunk = 8192;

struct Candidate {
  image::CpuTarget target;
  BuiltProgram program;
  std::vector<float> worst = std::vector<float>(chunk);
};

class EveryFloat : public testing::TestWithParam<Sweep> {};

TEST_P(EveryFloat, IsWithinItsBound) {
  const Sweep& sweep = GetParam();
  image::Request request = request_for(source, fmt::format("-DF(x)={}", sweep.expression));
  const BuiltProgram judge(request);
  std::vector<Candidate> candidates;
  for (const image::CpuTarget target : runnable_targets()) {
    request.target = target;
    // sse2 computes as sse4 does, but slowly.
    if (target != image::CpuTarget::sse2) candidates.push_back({target, BuiltProgram(request)});
  }

  std::vector<double> exact(chunk);
  std::vector<float> actual(chunk);
  const auto last = std::bit_cast<std::uint32_t>(sweep.to);
  for (auto first = std::bit_cast<std::uint32_t>(sweep.from); first <= last; first += chunk) {
    judge.run("refer", row_of(chunk), {&first, exact.data()});
    for (Candidate& candidate : candidates) {
      candidate.program.run("evaluate", row_of(chunk), {&first, actual.data()});
      judge.run("compare", row_of(chunk), {actual.data(), exact.data(), candidate.worst.data()});
    }
  }
  for (const auto& [target, program, errors] : candidates) {
    const float worst = std::ranges::max(errors);
    fmt::print("{} on {}: {:.2f} ULP\n", sweep.expression, name_of(target), worst);
    EXPECT_LE(worst, sweep.ulps);
  }
}

INSTANTIATE_TEST_SUITE_P(
    , EveryFloat,
    testing::Values(Sweep{"exp(x)", 0x1p-30F, 256, 3}, Sweep{"exp(-x)", 0x1p-30F, 256, 3},
                    Sweep{"exp2(x)", 0x1p-30F, 256, 3}, Sweep{"exp2(-x)", 0x1p-30F, 256, 3},
                    Sweep{"exp10(x)", 0x1p-30F, 256, 3}, Sweep{"exp10(-x)", 0x1p-30F, 256, 3},
                    Sweep{"log(x)", 0, FLT_MAX, 3}, Sweep{"log2(x)", 0, FLT_MAX, 3},
                    Sweep{"log10(x)", 0, FLT_MAX, 3}, Sweep{"rsqrt(x)", 0, FLT_MAX, 2},
                    Sweep{"sin(x)", 0x1p-15F, 0x1p17F, 4}, Sweep{"cos(x)", 0x1p-30F, 0x1p17F, 4},
                    Sweep{"tanh(x)", 0x1p-30F, 16, 5},
                    // Errors in the logarithm count most in the largest and smallest powers.
                    Sweep{"pow(x,0*x+250.5f)", 0.5F, 2, 16},
                    Sweep{"pow(x,0*x-0.75f)", 0x1p-8F, 0x1p8F, 16}));

}  // namespace
}  // namespace weft::test
