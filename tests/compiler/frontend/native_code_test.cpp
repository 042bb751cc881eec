#include <gmock/gmock.h>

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
  for (const auto& [target, symbol] : {std::pair{CpuTarget::sse2, "Sleef_cinz_atanf4_u35sse2"},
                                       {CpuTarget::sse4, "Sleef_cinz_atanf4_u35sse4"},
                                       {CpuTarget::avx2, "Sleef_finz_atanf8_u35avx2"},
                                       {CpuTarget::avx512, "Sleef_finz_atanf16_u35avx512f"},
                                       {CpuTarget::neon, "Sleef_finz_atanf4_u35advsimd"}}) {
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

TEST(NativeCode, LineTablesAreKeptOnlyOnRequest) {
  EXPECT_THAT(build_for(CpuTarget::sse2, "x + 1").image.native.value().shared_object,
              Not(HasSubstr(".debug_line")));
  EXPECT_THAT(build_for(CpuTarget::sse2, "x + 1", "-g").image.native.value().shared_object,
              HasSubstr(".debug_line"));
}

}  // namespace
}  // namespace weft::test
