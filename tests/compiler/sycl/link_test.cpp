#include "compiler/sycl/small_sycl.hpp"

namespace weft::test {
namespace {

using image::Stage;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string declarations = R"(
  class K;
  extern "C" float exp2f(float);
  extern "C" { [[clang::sycl_external]] int near(int); [[clang::sycl_external]] int far(int); })";

TEST(SyclExternal, AKernelThatHasAllItsFunctionsIsReady) {
  const image::Reply reply = built(sycl_request(declarations + R"(
    int near(int x) { return x; }
    void host(int* p) { run([=] { *p = near(1); }); })"));
  EXPECT_EQ(reply.image.stage, Stage::executable);
  EXPECT_THAT(reply.image.exports, IsEmpty());
  ASSERT_TRUE(reply.library);
  EXPECT_EQ(reply.library->stage, Stage::object);
  EXPECT_THAT(reply.library->exports, ElementsAre("near"));
  EXPECT_THAT(reply.library->kernels, IsEmpty());
}

TEST(SyclExternal, FilesThatCallEachOtherAreLinked) {
  const image::Reply first = built(sycl_request(declarations + R"(
    int near(int x) { return exp2f(x); }
    void host(int* p) { run<K>([=] { *p = near(1) + far(2); }); })"));
  const image::Reply second =
      built(sycl_request(declarations + "int far(int x) { return near(exp2f(x)); }"));
  EXPECT_EQ(first.image.stage, Stage::object);
  EXPECT_EQ(first.image.kernels.size(), 1);
  EXPECT_THAT(first.image.imports, ElementsAre("far"));
  EXPECT_THAT(first.library->imports, IsEmpty());
  EXPECT_THAT(second.library->imports, ElementsAre("near"));

  image::Request request = {.inputs = {first.image}, .target = image::host_cpu_target()};
  EXPECT_THAT(compile(request).log, testing::HasSubstr("undefined function 'far'"));
  request.inputs = {first.image, *second.library, *first.library};
  EXPECT_EQ(result_of(request, "sycl_K"), 18);
  request.only_kernel = "sycl_K";
  EXPECT_EQ(result_of(request, "sycl_K"), 18);
}

}  // namespace
}  // namespace weft::test
