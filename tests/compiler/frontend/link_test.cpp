#include <gmock/gmock.h>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using image::Stage;
using image::Verdict;
using testing::HasSubstr;

constexpr const char* caller =
    "extern constant int base; int twice(int);\n"
    "kernel void k(global int* r) { *r = twice(base); }";

image::Image object_of(const std::string& source) {
  image::Request request = request_for(source);
  request.stage = Stage::object;
  return compile(request).image;
}

image::Request linking(std::vector<image::Image> inputs, std::string options = {}) {
  return {.inputs = std::move(inputs),
          .options = std::move(options),
          .target = image::host_cpu_target()};
}

int result_of(const image::Request& request) {
  int result = 0;
  BuiltProgram(request).run("k", {}, {&result});
  return result;
}

TEST(Link, ObjectsAndLibrariesMakeAProgram) {
  const image::Image library =
      compile(linking({object_of("int twice(int x) { return 2 * abs(x); }"),
                       object_of("constant int base = -21;")},
                      "-create-library -enable-link-options"))
          .image;
  EXPECT_EQ(library.stage, Stage::library);
  EXPECT_FALSE(library.native);
  EXPECT_EQ(result_of(linking({object_of(caller), library}, "-cl-fast-relaxed-math")), 42);
}

TEST(Link, WhatIsUndefinedIsNamed) {
  const image::Reply reply = compile(linking({object_of(caller)}));
  EXPECT_EQ(reply.verdict, Verdict::failed);
  EXPECT_THAT(reply.log, HasSubstr("undefined function 'twice'"));
  EXPECT_THAT(reply.log, HasSubstr("undefined variable 'base'"));
}

TEST(Link, WhatIsDefinedTwiceIsNamed) {
  const image::Image object = object_of("int twice(int x) { return 2 * x; }");
  const image::Reply reply = compile(linking({object, object}));
  EXPECT_EQ(reply.verdict, Verdict::failed);
  EXPECT_THAT(reply.log, HasSubstr("'twice': symbol multiply defined"));
}

TEST(Link, ACallThatDoesNotMatchItsDefinitionIsAnError) {
  const image::Reply reply = compile(linking(
      {object_of(caller), object_of("constant int base = 1; float twice(float x) { return x; }")}));
  EXPECT_EQ(reply.verdict, Verdict::failed);
  EXPECT_THAT(reply.log, HasSubstr("does not match the definition of 'twice'"));
}

TEST(Link, AnExecutableIsRebuiltFromItsIr) {
  image::Image stored =
      compile(request_for("kernel void k(global int* r) { *r = exp2(*r + 3.0f); }")).image;
  stored.native.reset();
  EXPECT_EQ(result_of(linking({stored})), 8);
}

TEST(Link, DamagedIrIsBadInput) {
  image::Image object = object_of(caller);
  object.ir.resize(object.ir.size() / 2);
  EXPECT_EQ(compile(linking({object})).verdict, Verdict::bad_input);
}

}  // namespace
}  // namespace weft::test
