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
    kernel void k(global uint* range, global double* worst) {
      double largest = 0;
      for (uint bits = range[0] + get_global_id(0); bits <= range[1]; bits += get_global_size(0)) {
        const float x = as_float(bits);
        const double exact = F((double)x);
        const float actual = F(x);
        const double power = as_double(as_ulong(exact) & 0x7ff0000000000000);
        const double error = fabs(actual - exact) / (fmax(power, 0x1p-126) * 0x1p-23);
        largest = fmax(largest, actual == (float)exact ? 0 : isnan(error) ? INFINITY : error);
      }
      worst[get_global_id(0)] = largest;
    })";

class EveryFloat : public testing::TestWithParam<Sweep> {};

TEST_P(EveryFloat, IsWithinItsBound) {
  const Sweep& sweep = GetParam();
  for (const image::CpuTarget target : runnable_targets()) {
    if (target == image::CpuTarget::sse2) continue;  // It computes as sse4 does, but slowly.
    image::Request request = request_for(source, fmt::format("-DF(x)={}", sweep.expression));
    request.target = target;
    const std::array range = {std::bit_cast<std::uint32_t>(sweep.from),
                              std::bit_cast<std::uint32_t>(sweep.to)};
    std::array<double, 64> worst{};
    BuiltProgram(request).run("k", row_of(worst.size()), {range.data(), worst.data()});
    fmt::print("{} on {}: {:.2f} ULP\n", sweep.expression, name_of(target),
               std::ranges::max(worst));
    EXPECT_LE(std::ranges::max(worst), sweep.ulps);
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
                    Sweep{"pow(x,250.5f)", 0.5F, 2, 16},
                    Sweep{"pow(x,-0.75f)", 0x1p-8F, 0x1p8F, 16}));

}  // namespace
}  // namespace weft::test
