#include "image/encoding.hpp"

#include <gmock/gmock.h>

#include "image/wire.hpp"
#include "support/expect_error.hpp"

namespace weft::image {
namespace {

using test::fails_with;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Optional;

constexpr wire::Kind image_kind{"WFTI", "kernel image"};

// No field has its default value. FieldsAre stops compiling when a record gains a field, so these
// tests also notice one that the encoding has not been told about.
Image sample_image() {
  const Argument argument{ArgumentKind::local_pointer,
                          8,
                          16,
                          "tile",
                          "float*",
                          true,
                          true,
                          true,
                          "image2d_t",
                          true,
                          true};
  const SyclKernel sycl{"key", "name", "place", 2, 32, {4, 0}, {"width"}, true};
  return {
      Stage::library,
      std::string("B\0C", 3),
      {{"blur", {argument}, 24, GroupShape{4, 2, 1}, "hint", 64, sycl, true}},
      NativeCode{
          7, CpuTarget::neon, "elf", {{"run", 16, 1ULL << 63, 300, 5, 6, true, 9, true, 11, true}}},
      {{"table", VariableKind::managed, 12, "abc"}},
      86,
      GpuCode{3, {90, true}, "ptx", {{"entry", 13}}},
      {"offered"},
      {"lacked"},
      {"read"},
      GpuVariant{{80}, "other"},
      40};
}

auto is_sample_image() {
  const auto argument = FieldsAre(ArgumentKind::local_pointer, 8, 16, "tile", "float*", true, true,
                                  true, "image2d_t", true, true);
  const auto sycl =
      FieldsAre("key", "name", "place", 2, 32, ElementsAre(4, 0), ElementsAre("width"), true);
  return FieldsAre(
      Stage::library, std::string("B\0C", 3),
      ElementsAre(FieldsAre("blur", ElementsAre(argument), 24, GroupShape{4, 2, 1}, "hint",
                            Optional(64), Optional(sycl), true)),
      Optional(FieldsAre(7, CpuTarget::neon, "elf",
                         ElementsAre(FieldsAre("run", 16, 1ULL << 63, 300, 5, 6, true, Optional(9),
                                               true, 11, true)))),
      ElementsAre(FieldsAre("table", VariableKind::managed, 12, "abc")), 86,
      Optional(FieldsAre(3, FieldsAre(90, true), "ptx", ElementsAre(FieldsAre("entry", 13)))),
      ElementsAre("offered"), ElementsAre("lacked"), ElementsAre("read"),
      Optional(FieldsAre(FieldsAre(80, false), "other")), 40);
}

std::string fields_of(const Image& image) {
  return std::string(wire::unseal(image_kind, format_version, encode(image)));
}

TEST(Encoding, AnImageComesBackWhole) {
  EXPECT_THAT(decode_image(encode(sample_image())), is_sample_image());
}

TEST(Encoding, ARequestComesBackWhole) {
  const Request request{SourceFile{"a.cl", "x"},
                        {{"b.h", "y"}},
                        {sample_image()},
                        "-w",
                        Stage::object,
                        CpuTarget::avx2,
                        8,
                        Listing::ir,
                        true,
                        CudaUnit{"bc", 80},
                        GpuTarget{90, true},
                        SyclUnit{{"c.cpp", "z"}, {"-std=c++20"}, true},
                        {{"width", "8"}},
                        "blur",
                        SourceFile{"d.ptx", "w"},
                        Purpose::checking,
                        "spir",
                        9};

  // FieldsAre takes no more than 16.
  const auto [source, headers, inputs, options, stage, target, lanes, listing, report, cuda, gpu,
              sycl, constants, only_kernel, ptx, purpose, spir, defers_from_kernels] =
      decode_request(encode(request));
  EXPECT_THAT(std::tie(source, headers, inputs, options, stage, target, lanes, listing, report),
              FieldsAre(Optional(FieldsAre("a.cl", "x")), ElementsAre(FieldsAre("b.h", "y")),
                        ElementsAre(is_sample_image()), "-w", Stage::object, CpuTarget::avx2, 8,
                        Listing::ir, true));
  EXPECT_THAT(
      std::tie(cuda, gpu, sycl, constants, only_kernel, ptx, purpose, spir, defers_from_kernels),
      FieldsAre(Optional(FieldsAre("bc", 80)), Optional(FieldsAre(90, true)),
                Optional(FieldsAre(FieldsAre("c.cpp", "z"), ElementsAre("-std=c++20"), true)),
                ElementsAre(FieldsAre("width", "8")), "blur", Optional(FieldsAre("d.ptx", "w")),
                Purpose::checking, Optional(std::string("spir")), Optional(9)));
}

TEST(Encoding, AReplyComesBackWhole) {
  const Reply reply{
      Verdict::built, "log",     sample_image(), {{"a.h", "12"}, {"b.h", std::nullopt}},
      false,          "listing", "report",       sample_image(),
      {"_Z1kv"}};

  EXPECT_THAT(decode_reply(encode(reply)),
              FieldsAre(Verdict::built, "log", is_sample_image(),
                        ElementsAre(FieldsAre("a.h", "12"), FieldsAre("b.h", std::nullopt)), false,
                        "listing", "report", Optional(is_sample_image()), ElementsAre("_Z1kv")));
}

TEST(Encoding, EveryFlippedBitAndEveryCutIsRefused) {
  const std::string good = encode(sample_image());
  for (std::size_t at = 0; at < good.size(); ++at) {
    EXPECT_THAT([&] { decode_image(good.substr(0, at)); }, fails_with(Cause::invalid_image, ""));
    for (int bit = 0; bit < 8; ++bit) {
      std::string bad = good;
      bad[at] = static_cast<char>(bad[at] ^ (1 << bit));
      EXPECT_THAT([&] { decode_image(bad); },
                  fails_with(Cause::invalid_image, at < 4 ? "not a Weft kernel image" : "damaged"));
    }
  }
  EXPECT_THAT([&] { decode_image(good + '\0'); }, fails_with(Cause::invalid_image, "damaged"));
}

TEST(Encoding, ALaterFormatIsRefusedWithAdvice) {
  const std::string later = wire::seal(image_kind, format_version + 1, "");

  EXPECT_THAT([&] { decode_image(later); }, fails_with(Cause::invalid_image, "Upgrade Weft"));
}

TEST(Encoding, FieldsThatALaterReleaseAppendedAreSkipped) {
  std::string fields = fields_of(sample_image());
  wire::put_blob(fields, "code for another device");

  EXPECT_THAT(decode_image(wire::seal(image_kind, format_version, fields)), is_sample_image());
}

TEST(Encoding, FieldsThatAnEarlierReleaseLackedHaveTheirDefaults) {
  std::string fields;
  wire::put_number(fields, static_cast<unsigned>(Stage::object));
  wire::put_blob(fields, "ir");

  EXPECT_THAT(decode_image(wire::seal(image_kind, format_version, fields)),
              FieldsAre(Stage::object, "ir", ElementsAre(), testing::Eq(std::nullopt),
                        ElementsAre(), 0, testing::Eq(std::nullopt), ElementsAre(), ElementsAre(),
                        ElementsAre(), testing::Eq(std::nullopt), 0));
}

TEST(Encoding, AGoodChecksumDoesNotExcuseImpossibleValues) {
  std::vector<Image> images(5, sample_image());
  images[0].kernels[0].arguments[0].offset = 0xffff'fff8;
  images[1].native->kernels.clear();
  images[2].native->kernels[0].lanes = 0;
  images[3].stage = Stage{9};
  images[4].gpu->kernels.clear();

  for (const Image& image : images) {
    EXPECT_THAT([&] { decode_image(encode(image)); }, fails_with(Cause::invalid_image, "damaged"));
  }
}

}  // namespace
}  // namespace weft::image
