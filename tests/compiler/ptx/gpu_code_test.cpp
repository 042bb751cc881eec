#include <gmock/gmock.h>

#include "compiler/support/built_program.hpp"
#include "image/encoding.hpp"
#include "image/gpu_abi.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

image::Reply for_gpu(image::Request request, image::GpuTarget target = {75}) {
  request.gpu = target;
  return compile(request);
}

TEST(GpuCode, TakesThePlaceOfNativeCode) {
  const image::Image image =
      for_gpu(request_for("kernel void first() {} kernel void malloc() {}")).image;

  ASSERT_TRUE(image.gpu);
  EXPECT_FALSE(image.native);
  EXPECT_EQ(image.gpu->abi_version, image::gpu_abi_version);
  ASSERT_THAT(image.gpu->kernels,
              ElementsAre(FieldsAre("first", 0), FieldsAre(StartsWith("weft_"), 0)));
  EXPECT_EQ(image.kernels[1].name, "malloc");
  EXPECT_THAT(image.gpu->ptx, HasSubstr(".entry " + image.gpu->kernels[1].symbol + "("));
}

TEST(GpuCode, IsTheSameFromSourceAndFromAnImageForTheCpu) {
  const image::Request source = request_for(read_file(FIXTURES "/sample.cl"));
  const image::Reply direct = for_gpu(source);
  const image::Reply rebuilt = for_gpu({.inputs = {compile(source).image}});

  ASSERT_TRUE(direct.image.gpu && rebuilt.image.gpu) << direct.log << rebuilt.log;
  EXPECT_EQ(rebuilt.image.gpu->ptx, direct.image.gpu->ptx);
}

TEST(GpuCode, IsMadeFromAnImageOfTheFirstRelease) {
  const image::Reply reply =
      for_gpu({.inputs = {image::decode_image(read_file(FIXTURES "/format-1.bin"))}});

  ASSERT_TRUE(reply.image.gpu) << reply.log;
  EXPECT_THAT(reply.image.gpu->ptx, HasSubstr(".entry sample("));
  EXPECT_THAT(reply.image.gpu->ptx, HasSubstr("atom.global.add.u32"));
  EXPECT_THAT(reply.image.gpu->ptx, HasSubstr(image::gpu_mailbox_symbol));
}

TEST(GpuCode, ALaterGpuGetsTheNewestTarget) {
  const image::Reply reply = for_gpu(request_for("kernel void k() {}"), {120});

  ASSERT_TRUE(reply.image.gpu) << reply.log;
  EXPECT_THAT(reply.image.gpu->target, FieldsAre(90, false));
  EXPECT_THAT(reply.image.gpu->ptx, HasSubstr(".target sm_90\n"));
}

TEST(GpuCode, AVariableThatLeadsToItselfIsRefusedWithAdvice) {
  const image::Reply reply = for_gpu(request_for(R"(
      struct Node { constant struct Node* next; };
      constant struct Node ring = {&ring};
      kernel void k(global ulong* out) { *out = (ulong)ring.next; })"));

  EXPECT_EQ(reply.verdict, image::Verdict::failed);
  EXPECT_THAT(reply.log, HasSubstr("the initial value of 'ring' leads back to its own address"));
}

}  // namespace
}  // namespace weft::test
