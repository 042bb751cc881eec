#include "compiler/sycl/small_sycl.hpp"

namespace weft::test {
namespace {

using image::GroupShape;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

image::Kernel only_kernel_of(const std::string& source) {
  return built(sycl_request(source)).image.kernels.at(0);
}

auto is_named(const std::string& name) { return Field(&image::Kernel::name, name); }

TEST(SyclKernels, AKernelTakesItsClosureAndHasItsKeys) {
  const image::Kernel kernel = only_kernel_of(
      "struct Blur { double a[3]; void operator()() const {} };\n"
      "void host(Blur blur) { run<class Name>(blur); }");
  EXPECT_THAT(kernel.arguments, ElementsAre(Field(&image::Argument::size, 24)));
  EXPECT_EQ(kernel.sycl->key, "_ZTSN4sycl6detail3KeyIJZ4host4BlurE4NameS2_EEE");
  EXPECT_EQ(kernel.sycl->name, "_ZTSN4sycl6detail3KeyIJZ4host4BlurE4NameEEE");
  EXPECT_THAT(kernel.sycl->place, HasSubstr("Function = Blur"));
}

TEST(SyclKernels, SymbolsAreShortAndUnique) {
  EXPECT_THAT(built(sycl_request("template <int> class Tile;\n"
                                 "void host() { run([] {}); run([] {}); run<Tile<4>>([] {}); }\n"
                                 "void more(int) { [] { run<class Inner>([] {}); }(); }"))
                  .image.kernels,
              ElementsAre(is_named("sycl_test_cpp_2"), is_named("sycl_test_cpp_2_2"),
                          is_named("sycl_Tile_4"), is_named("sycl_Inner")));
}

TEST(SyclKernels, TwoCannotShareAName) {
  EXPECT_THAT(errors_of("class K; void host() { run<K>([] {});\nrun<K>([] {}); }"),
              testing::StartsWith("test.cpp:2:8: error: two different kernels have the name 'K'"));
}

TEST(SyclKernels, AFileWithNoneHasNoCode) {
  const image::Reply reply = built(sycl_request("int main() { throw 1; }"));
  EXPECT_THAT(reply.image.ir, IsEmpty());
  EXPECT_FALSE(reply.image.native || reply.library);
}

TEST(SyclKernels, AFlagThatClangRefusesIsABadOption) {
  image::Request request = sycl_request("");
  request.sycl->flags = {"-fno-such-thing"};
  const image::Reply reply = compile(request);
  EXPECT_EQ(reply.verdict, image::Verdict::bad_options);
  EXPECT_THAT(reply.log, HasSubstr("-fno-such-thing"));
}

TEST(SyclAttributes, TheirArgumentsMayDependOnTemplates) {
  const image::Kernel kernel = only_kernel_of(R"(
    template <int n, sycl::aspect... needs> void host() {
      run([]() noexcept [[sycl::reqd_work_group_size(n, 2 * n), sycl::device_has(needs...)]]
                        [[intel::reqd_sub_group_size(8 * n), sycl::vec_type_hint(int)]] {});
    }
    template void host<4, sycl::aspect::fp16, sycl::aspect::cpu>();)");
  EXPECT_EQ(kernel.required_group_shape, (GroupShape{8, 4, 1}));
  EXPECT_EQ(kernel.sycl->required_dimensions, 2);
  EXPECT_EQ(kernel.sycl->required_sub_group_size, 32);
  EXPECT_THAT(kernel.sycl->aspects, ElementsAre(2, 0));
}

TEST(SyclAttributes, OnlyThoseOfTheKernelsOwnFunctionCount) {
  const auto kernels = built(sycl_request(R"(
    struct F { [[sycl::reqd_work_group_size(16)]] void operator()() const; };
    void F::operator()() const {}
    void host() { run(F()); run([] { F()(); }); })"))
                           .image.kernels;
  EXPECT_EQ(kernels.at(0).required_group_shape, (GroupShape{16, 1, 1}));
  EXPECT_FALSE(kernels.at(1).required_group_shape);
}

TEST(SyclAttributes, WrongArgumentsAreRefused) {
  EXPECT_EQ(errors_of("void host() { run([]() [[sycl::reqd_work_group_size(0)]] {}); }"),
            "test.cpp:1: error: the attribute 'reqd_work_group_size' takes one, two or three "
            "positive integers\n");
}

TEST(SyclAttributes, ARequiredShapeBoundsAGpusLaunch) {
  EXPECT_THAT(ptx_of("void host() { run([]() [[sycl::reqd_work_group_size(2, 8)]] {}); }"),
              HasSubstr(".reqntid 8, 2, 1"));
}

TEST(SyclAttributes, AHierarchicalKernelsShapeIsOnlyRecorded) {
  const std::string source = R"(
    struct F { struct Hierarchical; void operator()() const [[sycl::reqd_work_group_size(8)]] {} };
    void host() { run(F()); })";
  EXPECT_EQ(only_kernel_of(source).required_group_shape, (GroupShape{8, 1, 1}));
  EXPECT_THAT(ptx_of(source), HasSubstr(".reqntid 1, 1, 1"));
}

constexpr const char* two_kernels = R"(
  class Reads; class Ignores;
  int width() { int value = 3; __weft_specialise("width", &value, sizeof value); return value; }
  void host(int* p) { run<Reads>([=] { *p = width(); }); run<Ignores>([=] { *p = 1; }); })";

image::Request rebuilding(const std::string& kernel) {
  return {.inputs = {built(sycl_request(two_kernels)).image},
          .target = image::host_cpu_target(),
          .only_kernel = kernel};
}

TEST(SyclConstants, EachKernelListsThoseThatItReads) {
  const auto kernels = built(sycl_request(two_kernels)).image.kernels;
  EXPECT_THAT(kernels.at(0).sycl->constants, ElementsAre("width"));
  EXPECT_THAT(kernels.at(1).sycl->constants, IsEmpty());
}

TEST(SyclConstants, OneKernelIsRebuiltWithAValueThatFolds) {
  image::Request request = rebuilding("sycl_Reads");
  EXPECT_EQ(result_of(request, "sycl_Reads"), 3);

  request.constants = {{"width", std::string("\x2a\0\0\0", 4)}};
  EXPECT_EQ(result_of(request, "sycl_Reads"), 42);
  request.listing = image::Listing::ir;
  const image::Reply reply = built(request);
  EXPECT_THAT(reply.image.kernels, ElementsAre(is_named("sycl_Reads")));
  EXPECT_THAT(reply.listing, HasSubstr("store i32 42"));
}

TEST(SyclConstants, AWrongSizeOrKernelIsRefused) {
  image::Request request = rebuilding("sycl_Reads");
  request.constants = {{"width", "x"}};
  EXPECT_THAT(compile(request).log, HasSubstr("constant 'width' does not have 1 bytes"));
  EXPECT_THAT(compile(rebuilding("other")).log, HasSubstr("the program has no kernel 'other'"));
}

}  // namespace
}  // namespace weft::test
