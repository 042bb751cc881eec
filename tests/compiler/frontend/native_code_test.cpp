#include <gmock/gmock.h>

#include <bit>
#include <cfloat>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using image::CpuTarget;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

image::Reply build_for(CpuTarget target, const std::string& expression,
                       const std::string& options = {}) {
  image::Request request = request_for(
      "kernel void k(global float* p) { float x = p[get_global_id(0)]; p[get_global_id(0)] = " +
          expression + "; }",
      options);
  request.target = target;
  request.listing = image::Listing::assembly;
  image::Reply reply = compile(request);
  EXPECT_EQ(reply.log, "");
  return reply;
}

TEST(NativeCode, EachTargetCallsSleefAtItsFullWidth) {
  for (const auto& [target, symbol] : {std::pair{CpuTarget::sse2, "Sleef_cinz_atanf4_u10sse2"},
                                       {CpuTarget::sse4, "Sleef_cinz_atanf4_u10sse4"},
                                       {CpuTarget::avx2, "Sleef_finz_atanf8_u10avx2"},
                                       {CpuTarget::avx512, "Sleef_finz_atanf16_u10avx512f"},
                                       {CpuTarget::neon, "Sleef_finz_atanf4_u10advsimd"}}) {
    const image::Reply reply = build_for(target, "atan(x)");
    EXPECT_THAT(reply.listing, HasSubstr(symbol));
    EXPECT_THAT(reply.image.native.value().shared_object, HasSubstr("libsleef.so.3"));
  }
}

TEST(NativeCode, HotMathLoadsNoLibrary) {
  const image::Reply reply = build_for(CpuTarget::avx512, "exp(x) + log(x) + tanh(x) + rsqrt(x)");
  EXPECT_THAT(reply.listing, AllOf(HasSubstr("zmm"), Not(HasSubstr("Sleef"))));
  EXPECT_THAT(reply.image.native.value().shared_object, Not(HasSubstr("libsleef")));
}

TEST(NativeCode, ASmallConstantPowerIsAProduct) {
  EXPECT_THAT(build_for(CpuTarget::sse2, "pow(x, 2) + pown(x, 3) + pow((float2)x, 4.0f).y").listing,
              Not(HasSubstr("Sleef")));
  EXPECT_THAT(build_for(CpuTarget::sse2, "pow(x, 2.5f)").listing, HasSubstr("Sleef"));
}

TEST(NativeCode, DenormalsAreFlushedOnlyOnRequestAndOnlyInTheKernel) {
  const auto half_of_smallest_normal = [](const char* options) {
    float x = FLT_MIN;
    BuiltProgram(request_for("kernel void k(global float* x) { *x /= 2; }", options))
        .run("k", {}, {&x});
    return std::bit_cast<std::uint32_t>(x);
  };
  EXPECT_EQ(half_of_smallest_normal("-cl-denorms-are-zero"), 0);
  EXPECT_EQ(half_of_smallest_normal(""), 0x400000);
  EXPECT_THAT(build_for(CpuTarget::neon, "x / 2", "-cl-denorms-are-zero").listing,
              HasSubstr("FPCR"));
}

TEST(NativeCode, ManyKernelsKeepTheirOrderAndShareConstants) {
  constexpr int count = 50;
  std::string source = "constant int table[] = {100, 200};\n";
  for (int i = 0; i < count; ++i) {
    source += fmt::format("kernel void k{0}(global int* r) {{ *r = table[*r] + {0}; }}\n", i);
  }
  const BuiltProgram program(request_for(source));
  for (int i = 0; i < count; ++i) {
    int result = 1;
    program.run(fmt::format("k{}", i), {}, {&result});
    EXPECT_EQ(result, 200 + i);
  }
}

TEST(NativeCode, LineTablesAreKeptOnlyOnRequest) {
  EXPECT_THAT(build_for(CpuTarget::sse2, "x + 1").image.native.value().shared_object,
              Not(HasSubstr(".debug_line")));
  EXPECT_THAT(build_for(CpuTarget::sse2, "x + 1", "-g").image.native.value().shared_object,
              HasSubstr(".debug_line"));
}

}  // namespace
}  // namespace weft::test
