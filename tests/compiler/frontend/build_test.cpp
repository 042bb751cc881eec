#include <gmock/gmock.h>

#include "compiler/support/built_program.hpp"
#include "image/opencl_features.hpp"

namespace weft::test {
namespace {

using image::ArgumentKind;
using image::Verdict;
using testing::AllOf;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

/// The log of a build that has to fail.
std::string errors_of(const std::string& source, const std::string& options = {}) {
  const image::Reply reply = compile(request_for(source, options));
  EXPECT_EQ(reply.verdict, Verdict::failed);
  return reply.log;
}

void expect_clean_build(const std::string& source, const std::string& options = {}) {
  const image::Reply reply = compile(request_for(source, options));
  EXPECT_EQ(reply.verdict, Verdict::built);
  EXPECT_EQ(reply.log, "");
}

int first_result_of(const std::string& source, const std::string& options = {}) {
  int result = 0;
  BuiltProgram(request_for(source, options)).run("k", {}, {&result});
  return result;
}

TEST(Build, AnErrorHasClangsDiagnostic) {
  EXPECT_THAT(errors_of("kernel void k() {\n  missing = 1;\n}"),
              AllOf(HasSubstr("test.cl:2:3: error: use of undeclared identifier 'missing'"),
                    HasSubstr("  missing = 1;")));
}

TEST(Build, WarningsCanBeSilencedOrMadeErrors) {
  const std::string source = "#warning careful\nkernel void k() {}";
  const image::Reply reply = compile(request_for(source));
  EXPECT_EQ(reply.verdict, Verdict::built);
  EXPECT_THAT(reply.log, HasSubstr("warning: careful"));
  expect_clean_build(source, "-w");
  EXPECT_THAT(errors_of(source, "-Werror"), HasSubstr("error: careful"));
}

TEST(Build, WhatOlderCompilersOnlyWarnedOfStillBuilds) {
  const std::string source =
      "kernel void k(global int* r) { global int2* p = r; size_t a = p; *r = a > 0; return 1; }";
  EXPECT_EQ(first_result_of(source), 1);
  EXPECT_THAT(errors_of(source, "-Werror"), HasSubstr("incompatible pointer types"));
}

TEST(Build, ABadOptionHasItsOwnVerdict) {
  for (const char* option : {"-cl-nonsense", "-create-library"}) {
    const image::Reply reply = compile(request_for("", option));
    EXPECT_EQ(reply.verdict, Verdict::bad_options);
    EXPECT_THAT(reply.log, HasSubstr(option));
  }
}

TEST(Build, EveryOptionOfTheSpecificationIsAccepted) {
  EXPECT_EQ(first_result_of("kernel void k(global int* r) { *r = N + sizeof(1.0); }",
                            "-D N=10 -cl-single-precision-constant -cl-denorms-are-zero "
                            "-cl-fp32-correctly-rounded-divide-sqrt -cl-opt-disable "
                            "-cl-strict-aliasing -cl-uniform-work-group-size -cl-no-subgroup-ifp "
                            "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations "
                            "-cl-finite-math-only -cl-fast-relaxed-math -cl-kernel-arg-info"),
            14);
  // Such code needs a device's fibres to run.
  EXPECT_EQ(compile(request_for("kernel void k() {}", "-g")).verdict, image::Verdict::built);
}

TEST(Build, TheLanguageVersionIs12UnlessChosen) {
  const std::string source = "kernel void k(global int* r) { *r = __OPENCL_C_VERSION__; }";
  EXPECT_EQ(first_result_of(source), 120);
  EXPECT_EQ(first_result_of(source, "-cl-std=CL3.0"), 300);
  EXPECT_EQ(
      first_result_of("kernel void k(global int* r) { *r = __OPENCL_VERSION__; }", "-cl-std=CL1.1"),
      300);
}

TEST(Build, MacrosAnnounceWhatIsSupportedAndNothingElse) {
  std::string source;
  const auto require = [&](std::string_view test, std::string_view macro) {
    source += fmt::format("#{0} {1}\n#error {0} {1}\n#endif\n", test, macro);
  };
  for (const auto name : image::opencl_extensions) require("ifndef", name);
  for (const auto name : image::opencl_c_features) require("ifndef", name);
  require("ifndef", "__ENDIAN_LITTLE__");
  require("ifndef", "__IMAGE_SUPPORT__");
  for (const char* name : {"__NVPTX__", "__PTX__", "__FAST_RELAXED_MATH__", "cl_khr_depth_images",
                           "__opencl_c_pipes"}) {
    require("ifdef", name);
  }
  expect_clean_build(source, "-cl-std=CL3.0");
}

TEST(Build, AByteOrderMarkAndCrlfAreHarmless) {
  EXPECT_EQ(first_result_of("\xEF\xBB\xBF#define SUM 1 + \\\r\n 2\r\n"
                            "kernel void k(global int* r) { *r = SUM; }\r\n"),
            3);
}

TEST(Build, APlainInlineFunctionNeedsNoOtherDefinition) {
  EXPECT_EQ(first_result_of("inline int f() { return 2; }\n"
                            "__attribute__((noinline)) int g() { return 5; }\n"
                            "kernel void k(global int* r) { *r = f() + g(); }"),
            7);
}

TEST(Build, AKernelCanCallAKernel) {
  EXPECT_EQ(first_result_of("kernel void add(global int* r) { *r += 2; }\n"
                            "kernel void k(global int* r) { add(r); add(r); }"),
            4);
}

TEST(Build, WhatCannotRunIsAnErrorAtItsLine) {
  EXPECT_THAT(errors_of("int f(int);\nkernel void k(global int* r) { *r = f(1); }"),
              HasSubstr("test.cl:2:37: error: undefined function 'f'"));
  EXPECT_THAT(errors_of("kernel void k() { __asm__ volatile(\"bar.sync 0;\"); }"),
              HasSubstr("test.cl:1:19: error: inline assembly is not supported"));
  EXPECT_THAT(errors_of("kernel void k(global int* r) { *r = __nvvm_read_ptx_sreg_tid_x(); }"),
              HasSubstr("test.cl:1:37: error: the GPU's built-in function"));
}

TEST(Build, ACrashSaysWhereTheCompilerWas) {
  EXPECT_THAT(errors_of("\n#pragma clang __debug parser_crash\n"), HasSubstr("test.cl:2"));
}

TEST(Build, ArgumentsHaveTheirNaturalLayoutAndQualifiers) {
  const image::Reply reply = compile(request_for(R"(
      typedef struct { char c; long l; } Pair;
      kernel void k(char c, float3 v, Pair p, global const unsigned* restrict in,
                    local volatile int* scratch, constant float2* table, short s) {})"));
  const image::Kernel& kernel = reply.image.kernels.at(0);
  using enum ArgumentKind;
  EXPECT_THAT(
      kernel.arguments,
      ElementsAre(
          FieldsAre(value, 0, 1, "c", "char", false, false, false, "", false, false),
          FieldsAre(value, 16, 16, "v", "float3", false, false, false, "", false, false),
          FieldsAre(value, 32, 16, "p", "Pair", false, false, false, "", false, false),
          FieldsAre(global_pointer, 48, 8, "in", "uint*", true, true, false, "", false, false),
          FieldsAre(local_pointer, 56, 8, "scratch", "int*", false, false, true, "", false, false),
          FieldsAre(constant_pointer, 64, 8, "table", "float2*", true, false, false, "", false,
                    false),
          FieldsAre(value, 72, 2, "s", "short", false, false, false, "", false, false)));
  EXPECT_EQ(kernel.argument_bytes, 74);
}

TEST(Build, AttributesAreKept) {
  const image::Reply reply = compile(request_for(
      "__attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(uint4))) kernel void k() {}"));
  const image::Kernel& kernel = reply.image.kernels.at(0);
  EXPECT_EQ(kernel.required_group_shape, (image::GroupShape{4, 2, 1}));
  EXPECT_EQ(kernel.attributes, "reqd_work_group_size(4,2,1) vec_type_hint(uint4)");
}

}  // namespace
}  // namespace weft::test
