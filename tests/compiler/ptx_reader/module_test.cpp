#include <gmock/gmock.h>

#include "compiler/support/built_program.hpp"
#include "image/encoding.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

image::Request request_of(std::string text) {
  return {.target = image::host_cpu_target(), .ptx = {{"test.ptx", std::move(text)}}};
}

image::Request module_named(const std::string& name) {
  return request_of(read_file(MODULES "/" + name + ".ptx"));
}

const std::string heading = ".version 8.1\n.target sm_90\n.address_size 64\n";

std::string error_for(const std::string& text) {
  const image::Reply reply = compile(request_of(text));
  EXPECT_EQ(reply.verdict, image::Verdict::failed);
  return reply.log;
}

/// The statements are on line 6.
std::string error_in_kernel(const std::string& statements) {
  return error_for(heading + ".entry k() {\n.reg .b32 %r<4>; .reg .b64 %rd<4>; .reg .pred %p;\n" +
                   statements + "\n}");
}

TEST(PtxModule, CallsDirectlyRecursivelyAndThroughPointers) {
  std::vector<unsigned> results(6);
  BuiltProgram(module_named("calls"))
      .run("through_a_table", {.shape = {6, 1, 1}}, {results.data()});
  EXPECT_THAT(results, ElementsAre(0, 2, 8, 12, 32, 240));
}

TEST(PtxModule, PrintsWhatItsFormatSaysWasStored) {
  EXPECT_EQ(BuiltProgram(module_named("calls")).run("prints", {}, {}), "-7%   2.5 4294967296 ok\n");
}

TEST(PtxModule, VariablesStartWithTheirValuesAndAddresses) {
  std::vector<unsigned> results(6);
  BuiltProgram(module_named("memory")).run("variables", {.shape = {6, 1, 1}}, {results.data()});
  EXPECT_THAT(results, ElementsAre(12, 22, 2, 42, 52, 62));
}

TEST(PtxModule, AddressesOfThirtyTwoBitsGoRoundLoops) {
  for (const unsigned lanes : {1, 4, 8}) {
    image::Request request = module_named("memory");
    request.lanes = lanes;
    std::vector<unsigned> data = {1, 2, 3, 4, 5, 6, 7, 8};
    BuiltProgram(request).run("reverses", {.shape = {8, 1, 1}}, {data.data()});
    EXPECT_THAT(data, ElementsAre(8, 7, 6, 5, 4, 3, 2, 1));
  }
}

TEST(PtxModule, DescribesItsKernelsAndVariablesToTheHost) {
  const image::Image image = compile(module_named("memory")).image;
  EXPECT_EQ(image.compute_capability, 80);
  ASSERT_EQ(image.kernels.size(), 3);
  EXPECT_EQ(image.kernels[1].required_group_shape, (image::GroupShape{8, 1, 1}));
  EXPECT_EQ(image.kernels[2].most_group_items, 64);
  EXPECT_THAT(image.kernels[2].arguments, ElementsAre(Field(&image::Argument::size, 1),
                                                      AllOf(Field(&image::Argument::offset, 8),
                                                            Field(&image::Argument::size, 16))));
  EXPECT_THAT(image.variables,
              testing::Contains(testing::FieldsAre("shared_with_host", image::VariableKind::managed,
                                                   4, std::string("\3\0\0\0", 4))));
}

TEST(PtxModule, IndicesKeepTheirStridesThroughTheIdiomsOfGpus) {
  image::Request request = module_named("saxpy");
  request.report = true;
  request.lanes = 8;
  EXPECT_THAT(compile(request).report,
              AllOf(HasSubstr("8 lanes"), Not(HasSubstr("gather")), Not(HasSubstr("scatter"))));
  const std::vector<float> x(200, 1.5F);
  std::vector<float> y(100, 1);
  BuiltProgram(request).run("saxpy", row_of(y.size()), {x.data(), y.data()});
  EXPECT_THAT(y, Each(5.5F));
}

TEST(PtxModule, AnUnrolledGridStrideLoopSweepsMemoryInOrder) {
  EXPECT_TRUE(compile(module_named("saxpy")).image.native->kernels.at(1).strides_over_grid);
  std::vector<int> data(384, 1);
  BuiltProgram(module_named("saxpy"))
      .run("clear", {.groups = {2, 1, 1}, .shape = {24, 1, 1}}, {data.data(), data.data() + 288});
  EXPECT_EQ(std::ranges::count(data, 0), 288);
  EXPECT_EQ(data[288], 1);
}

TEST(PtxModule, ImagesOfTheFirstFormatAreRebuiltFromTheirIr) {
  const auto rebuilt = [](const std::string& name) {
    image::Image stored = image::decode_image(read_file(MODULES "/../fixtures/1/" + name));
    stored.native.reset();
    return BuiltProgram({.inputs = {stored}, .target = image::host_cpu_target()});
  };
  std::vector<unsigned> data(8);
  rebuilt("inline.cubin").run("lanes", {.shape = {8, 1, 1}}, {data.data()});
  rebuilt("memory.cubin").run("reverses", {.shape = {8, 1, 1}}, {data.data()});
  EXPECT_THAT(data, ElementsAre(127, 63, 31, 15, 7, 3, 1, 0));
}

TEST(PtxModule, CanBeBuiltForAGpuAgain) {
  for (const char* name : {"calls", "memory", "saxpy"}) {
    image::Request request = module_named(name);
    request.gpu = image::GpuTarget{.capability = 90};
    const image::Reply reply = compile(request);
    ASSERT_TRUE(reply.image.gpu) << reply.log;
    EXPECT_EQ(compile(request_of(reply.image.gpu->ptx)).log, "");
  }
}

TEST(PtxModule, MayBeSavedWithAMarkAndCarriageReturns) {
  std::string text = "\xef\xbb\xbf";
  for (const char each : read_file(MODULES "/saxpy.ptx"))
    text += each == '\n' ? "\r\n" : std::string(1, each);
  EXPECT_EQ(compile(request_of(text + '\0')).image.kernels.size(), 2);
}

TEST(PtxErrors, GiveTheLineAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"add.s32 %r0, %r1, %r2\nret;", "expected ';' after this"},
      {"add.s32 %r0, %r1;", "operand 3 is missing, in 'add.s32'"},
      {"neg.s32 %r0, %r1, %r2;", "expected 2 operands, not 3, in 'neg.s32'"},
      {"add.s32 %r0, %r4, 1;", "'%r4' is not declared"},
      {"add.s64 %rd0, %r1, 1;", "'%r1' has 32 bits and needs 64, in 'add.s64'"},
      {"@%r0 ret;", "'%r0' must be a predicate"},
      {"mov.u32 5, %r0;", "a result must go to a register"},
      {"ld.u32 %r0, %rd0;", "expected an address in brackets"},
      {"ld.v4.u32 {%r0, %r1}, [%rd0];", "expected 4 registers together, not 2"},
      {"bra nowhere;", "there is no label 'nowhere'"},
      {"here: here:", "the label 'here' is defined twice"},
      {"mov.u32 %r0, 1 / 0;", "this constant divides by zero"},
      {"mov.u64 %rd0, 99999999999999999999;", "'99999999999999999999' is not a number that fits"},
      {".reg .u24 x;", "'.u24' is not a type"},
      {"mov.u32 %r0, \xc3\xa9;", "the byte 0xc3 has no place in PTX"},
      {"/* ret;", "this comment does not end"},
  };
  for (const auto& [statements, cause] : cases) {
    EXPECT_THAT(error_in_kernel(statements),
                HasSubstr(fmt::format("test.ptx:6: error: {}", cause)));
  }
}

TEST(PtxErrors, NameTheInstructionThatWeftLacks) {
  for (const char* spelling :
       {"wgmma.fence.sync.aligned", "add.sideways.s32", "and.f32", "atom.exch.b128"}) {
    EXPECT_THAT(
        error_in_kernel(fmt::format("{} %r0, %r1, %r2;", spelling)),
        HasSubstr(fmt::format("test.ptx:6: error: Weft lacks the instruction '{}'", spelling)));
  }
  EXPECT_THAT(error_in_kernel("txq.width.b32 %r0, [%rd0];"),
              HasSubstr("Weft lacks the instruction 'txq.width.b32'"));
}

TEST(PtxErrors, AreAlsoFoundOutsideFunctions) {
  EXPECT_THAT(error_for("__global__ void k() {}"), HasSubstr(":1: error: expected '.version'"));
  EXPECT_THAT(error_for(".version 6.0\n.target sm_30\n.address_size 32"),
              HasSubstr(":3: error: Weft only reads"));
  EXPECT_THAT(error_for(heading + ".entry k() {"),
              HasSubstr(":4: error: expected '}', but the text ends"));
  EXPECT_THAT(error_for(heading + ".entry k() {}\n.entry k() {}"),
              HasSubstr(":5: error: 'k' is defined twice"));
  EXPECT_THAT(error_for(heading + ".global .u8 a[1] = {1, 2};"),
              HasSubstr("more values than elements"));
  EXPECT_THAT(error_for(heading + ".extern .func f();\n.entry k() {\ncall f; }"),
              HasSubstr("test.ptx:6:0: error: undefined function 'f'"));
}

TEST(PtxErrors, StateTheLimits) {
  EXPECT_THAT(error_in_kernel(std::string(100'000, '{')), HasSubstr("nests more than 256 deep"));
  EXPECT_THAT(error_in_kernel("mov.u32 %r0, " + std::string(100'000, '(')),
              HasSubstr("nests more than 256 deep"));
  EXPECT_THAT(error_for(heading + ".global .u64 a[1 << 30][1 << 30];"),
              HasSubstr("larger than 1 TiB"));
  EXPECT_THAT(error_for(heading + ".global .u8 a[2][1 << 30] = {{1}, {1}};"),
              HasSubstr("passes 256 MiB"));
  EXPECT_THAT(error_for(heading + std::string(128 << 20, ' ')), HasSubstr("the limit is 128 MiB"));
}

}  // namespace
}  // namespace weft::test
