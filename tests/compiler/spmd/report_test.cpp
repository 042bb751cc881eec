#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using testing::HasSubstr;

image::Reply report_on(const std::string& source, image::CpuTarget target,
                       std::uint32_t lanes = 0) {
  image::Request request = request_for(source, "-gline-tables-only");
  request.target = target;
  request.lanes = lanes;
  request.report = true;
  return compile(request);
}

TEST(Report, GivesTheWidthOfEachTarget) {
  using enum image::CpuTarget;
  const std::string source = "kernel void k(global float* a) { a[get_global_id(0)] *= 2; }";

  EXPECT_EQ(report_on(source, sse2).report, "k: 4 lanes\n");
  EXPECT_EQ(report_on(source, avx2).report, "k: 8 lanes\n");
  EXPECT_EQ(report_on(source, avx512).report, "k: 16 lanes\n");
  EXPECT_EQ(report_on(source, neon).report, "k: 4 lanes\n");
  EXPECT_EQ(report_on(source, sve256).report, "k: 8 lanes\n");
  EXPECT_EQ(report_on(source, sve512).report, "k: 16 lanes\n");
}

TEST(Report, AHintOfWhatToExpectCostsNothing) {
  const char* source = R"(kernel void k(global float* a) {
      if (__builtin_expect(a[get_global_id(0)] > 0, 1)) a[get_global_id(0)] = 1; })";

  EXPECT_EQ(report_on(source, image::CpuTarget::avx2, 8).report, "k: 8 lanes\n");
}

TEST(Report, NamesTheLineOfEachSlowAccess) {
  const image::Reply reply = report_on(R"(int fetch(global int* a, int i) { return a[i]; }
      kernel void k(global int* a, global int* b, int n) {
        int i = get_global_id(0), x = fetch(a, b[i]);
        x += a[min(i, n)];
        barrier(CLK_LOCAL_MEM_FENCE);
        b[i * n] = x;
        atomic_inc(a + x);
      })",
                                       image::CpuTarget::avx2, 8);

  EXPECT_EQ(reply.report,
            "k: 8 lanes; between its barriers: 8, 8\n"
            "  test.cl:1: gather\n"
            "  test.cl:4: gather, unless a test finds the addresses in step\n"
            "  test.cl:6: scatter\n"
            "  test.cl:7: atomic, lane by lane\n");
}

TEST(Report, AWalkAlongEachRowIsTransposed) {
  const char* source = R"(kernel void k(global float* a, global float* sums, int n) {
      int i = get_global_id(0);
      for (int j = 0; j < n; j++) sums[i] += a[i * n + j]; })";

  EXPECT_EQ(report_on(source, image::CpuTarget::avx2).report,
            "k: 8 lanes\n  test.cl:3: transposing load\n");
}

TEST(Report, AWalkThatMayBeReorderedFillsVectorsByItself) {
  const char* source = R"(kernel void k(global char* a, global int* sums, int n) {
      int i = get_global_id(0), sum = 0;
      for (int j = 0; j < n; j++) sum += a[i * n + j] * a[j];
      sums[i] = sum; })";

  EXPECT_THAT(report_on(source, image::CpuTarget::avx512).report, HasSubstr("k: 1 lane\n"));
}

TEST(Report, ALongChainOfStraightCodeIsInterleaved) {
  const char* source =
      "kernel void k(global float* a) { a += get_global_id(0); *a = exp(log(*a) + sin(exp(*a))); }";

  EXPECT_EQ(report_on(source, image::CpuTarget::avx2).report, "k: 16 lanes\n");
}

TEST(Report, WhatFollowsALoopWithABarrierHardlyCountsTowardsItsWidth) {
  const char* source = R"(kernel void k(global int* out, int n) {
      local int a[1024];
      int i = get_local_id(0);
      for (int trip = 0; trip < 1000; trip++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        a[16 * i + trip] = a[16 * i + n] + a[15 * i + trip];
      }
      for (int j = 0; j < n; j++) out[j * n + i] = a[j + i]; })";

  EXPECT_THAT(report_on(source, image::CpuTarget::avx512).report, HasSubstr("k: 1 lane;"));
}

TEST(Report, LanesLieAlongTheDimensionThatWalksThroughMemory) {
  const char* source = R"(kernel void k(global float* a, int n) {
      a[get_global_id(0) * n + get_global_id(1)] *= 2; })";

  EXPECT_EQ(report_on(source, image::CpuTarget::avx2).report, "k: 8 lanes, along y\n");
}

TEST(Report, NeighbouringFieldsOfARecordAreReadTogether) {
  const char* source = R"(typedef struct { float x, y, z, w, mass; } Body;
      kernel void k(global Body* all, global int* order, global float* out) {
        global Body* one = all + order[get_global_id(0)];
        out[get_global_id(0)] = one->x + one->y + one->w; })";

  EXPECT_EQ(report_on(source, image::CpuTarget::avx2, 8).report,
            "k: 8 lanes\n  test.cl:4: transposing load\n");
}

TEST(Report, WhatOnlyTheFirstWorkItemDoesGetsNoVectors) {
  const char* source = R"(kernel void k(global float* a, local float* b) {
      b[get_local_id(0)] = a[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) a[get_group_id(0)] = b[1] * b[2]; })";

  EXPECT_THAT(report_on(source, image::CpuTarget::avx2).report, HasSubstr("barriers: 8, 1\n"));
}

TEST(Limits, OnlyRecursionLeavesTheStackWithoutABound) {
  const image::Reply reply = compile(request_for(R"(
      int walk(int n) { return n > 0 ? walk(n - 1) * walk(n - 2) : n; }
      kernel void deep(global int* a) { *a = walk(*a); }
      kernel void flat(global int* a) { *a += 1; })"));

  EXPECT_EQ(reply.image.native->kernels[0].stack_bytes, std::nullopt);
  EXPECT_THAT(reply.image.native->kernels[1].stack_bytes, testing::Optional(testing::Lt(1U << 20)));
}

TEST(Limits, AHugePrivateArrayIsRefused) {
  const image::Reply reply = compile(request_for(
      "kernel void k(global long* a) { char huge[1L << 50]; huge[a[0]] = 1; *a = huge[a[1]]; }"));

  EXPECT_THAT(reply.log, HasSubstr("private variable of 1125899906842624 bytes, and the limit is"));
}

TEST(Limits, AWidthThatIsNoPowerOfTwoIsRefusedWithTheChoices) {
  const image::Reply reply = report_on("kernel void k() {}", image::CpuTarget::sse2, 12);

  EXPECT_NE(reply.verdict, image::Verdict::built);
  EXPECT_THAT(reply.log, HasSubstr("12 lanes: choose 1, 2, 4"));
}

}  // namespace
}  // namespace weft::test
