// Images as memory objects, and their formats.

#include <bit>
#include <numeric>
#include <span>

#include "api/opencl/images.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr cl_image_format integers{CL_R, CL_SIGNED_INT32};

Ints counting(std::size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

TEST_F(Images, TheHostsPitchesAreKept) {
  Ints memory = counting(18);
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, 0, 12, 36};
  for (const cl_mem_flags flags : {CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR}) {
    EXPECT_THAT(texels_of<cl_int>(make_image(integers, shape, flags, memory.data()), {2, 2, 2}),
                ElementsAre(0, 1, 3, 4, 9, 10, 12, 13));
  }
}

TEST_F(Images, TheLayersOfAnArrayAreTheRowsOfACopy) {
  cl_mem layers = image_of(integers, {CL_MEM_OBJECT_IMAGE1D_ARRAY, 3, 0, 0, 3}, counting(9));
  cl_mem rows = image_of(integers, flat(2, 3), Ints(6, -1));
  EXPECT_OK(clEnqueueCopyImage(queue, layers, rows, Place{1, 1, 0}.data(), Place{0, 1, 0}.data(),
                               Place{2, 2, 1}.data(), 0, nullptr, nullptr));
  EXPECT_THAT(texels_of<cl_int>(rows, {2, 3, 1}), ElementsAre(-1, -1, 4, 5, 7, 8));
}

TEST_F(Images, TexelsGoToABufferAndBack) {
  cl_mem image = image_of(integers, flat(3, 2), counting(6));
  cl_mem buffer = upload(Ints(5, -1));
  const Place region{2, 2, 1};
  EXPECT_OK(clEnqueueCopyImageToBuffer(queue, image, buffer, Place{1, 0, 0}.data(), region.data(),
                                       4, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueCopyBufferToImage(queue, buffer, image, 0, Place{}.data(), region.data(), 0,
                                       nullptr, nullptr));
  EXPECT_THAT(download(buffer), ElementsAre(-1, 1, 2, 4, 5));
  EXPECT_THAT(texels_of<cl_int>(image, {3, 2, 1}), ElementsAre(-1, 1, 2, 2, 4, 5));
}

TEST_F(Images, AMapShowsAPartAndKeepsTheRest) {
  cl_mem image = image_of(integers, flat(3, 3), counting(9));
  EXPECT_OK(launch(
      kernel_of(
          build("kernel void k(write_only image2d_t i) { write_imagei(i, (int2)(0, 2), 60); }")),
      1, 0, image));
  std::size_t pitch = 0;
  auto* const mapped = static_cast<cl_int*>(clEnqueueMapImage(
      queue, image, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, Place{1, 1, 0}.data(),
      Place{1, 2, 1}.data(), &pitch, nullptr, 0, nullptr, nullptr, nullptr));
  ASSERT_NE(mapped, nullptr);
  mapped[0] = mapped[pitch / sizeof(cl_int)] = -1;
  EXPECT_OK(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
  EXPECT_THAT(texels_of<cl_int>(image, {3, 3, 1}), ElementsAre(0, 1, 2, 3, -1, 5, 60, -1, 8));
}

TEST_F(Images, OneThatViewsABufferSharesItsBytes) {
  cl_mem buffer = upload({1, 2, 3});
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, 3};
  shape.buffer = buffer;
  cl_program program = build(R"(
      kernel void k(read_write image1d_buffer_t i) {
        int x = get_global_id(0);
        write_imagei(i, x, read_imagei(i, x) * get_image_width(i));
      })",
                             "-cl-std=CL3.0");
  EXPECT_OK(launch(kernel_of(program), 3, 0, make_image(integers, shape)));
  EXPECT_THAT(download(buffer), ElementsAre(3, 6, 9));
}

TEST_F(Images, AKernelAndAFillEncodeEveryFormatAlike) {
  cl_program program = build(R"(
      #define WRITE(name, T) kernel void name(write_only image2d_t i, T colour, global int* format) { \
        write_image##name(i, (int2)(get_global_id(0), 0), colour);                                   \
        vstore2((int2)(get_image_channel_order(i), get_image_channel_data_type(i)), 0, format); }
      WRITE(f, float4) WRITE(i, int4) WRITE(ui, uint4))");
  std::vector<cl_image_format> formats(200);
  cl_uint count = 0;
  EXPECT_OK(
      clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 200, formats.data(), &count));
  EXPECT_GT(count, 80);
  cl_mem seen = upload({0, 0});
  for (const auto [order, type] : std::span(formats).first(count)) {
    const bool is_signed = type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32;
    const bool is_unsigned = type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32;
    cl_int4 colour{{-200, 40000, 77, -70000}};
    if (!is_signed && !is_unsigned) {
      colour = std::bit_cast<cl_int4>(cl_float4{{0.3F, -0.6F, 1.7F, 0.9F}});
    }
    cl_mem written = make_image({order, type}, flat(3, 1));
    cl_mem filled = make_image({order, type}, flat(3, 1));
    // The fourth work-item writes outside.
    EXPECT_OK(launch(kernel_of(program, is_signed     ? "i"
                                        : is_unsigned ? "ui"
                                                      : "f"),
                     4, 0, written, colour, seen));
    EXPECT_OK(clEnqueueFillImage(queue, filled, &colour, Place{}.data(), Place{3, 1, 1}.data(), 0,
                                 nullptr, nullptr));
    EXPECT_EQ(texels_of<cl_uchar>(written, {3, 1, 1}), texels_of<cl_uchar>(filled, {3, 1, 1}))
        << order << " " << type;
    EXPECT_THAT(download(seen), ElementsAre(order, type));
  }
}

TEST_F(Images, ChannelsComeBackAsRedGreenBlueAndAlpha) {
  cl_kernel kernel = kernel_of(build(R"(
      kernel void k(read_only image2d_t i, global int4* out) {
        *out = convert_int4_rte(255 * read_imagef(i, CLK_FILTER_NEAREST, (float2)(1.5f, 0.5f)));
      })"));
  const auto read = [&](cl_channel_order order) {
    cl_mem out = upload(Ints(4));
    const std::vector<cl_uchar> bytes{1, 2, 3, 4, 5, 6, 7, 8};
    EXPECT_OK(launch(kernel, 1, 0, image_of({order, CL_UNORM_INT8}, flat(2, 1), bytes), out));
    return download(out);
  };
  EXPECT_THAT(read(CL_R), ElementsAre(2, 0, 0, 255));
  EXPECT_THAT(read(CL_A), ElementsAre(0, 0, 0, 2));
  EXPECT_THAT(read(CL_RA), ElementsAre(3, 0, 0, 4));
  EXPECT_THAT(read(CL_BGRA), ElementsAre(7, 6, 5, 8));
  EXPECT_THAT(read(CL_ARGB), ElementsAre(6, 7, 8, 5));
  EXPECT_THAT(read(CL_LUMINANCE), ElementsAre(2, 2, 2, 255));
}

TEST_F(Images, ABadOneIsRefusedWithItsReason) {
  const auto refusal = [&](cl_image_format format, cl_image_desc shape) {
    return refusal_of(clCreateImage, context, 0, &format, &shape, nullptr);
  };
  EXPECT_EQ(refusal({CL_sRGBA, CL_UNORM_INT8}, flat(1, 1)), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_THAT(last_error(), HasSubstr("sRGB"));
  EXPECT_EQ(refusal({CL_BGRA, CL_FLOAT}, flat(1, 1)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(refusal(integers, flat(40000, 1)), CL_INVALID_IMAGE_SIZE);
  EXPECT_THAT(last_error(), HasSubstr("an image2d_t has sides of up to 32768"));
  EXPECT_EQ(refusal(integers, {CL_MEM_OBJECT_IMAGE1D_BUFFER, 1}), CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST_F(Images, NeitherPassesForABufferNorForAnotherType) {
  cl_mem image = make_image(integers, flat(2, 2), CL_MEM_READ_ONLY);
  cl_kernel kernel = kernel_of(
      build("kernel void k(global int* p, read_only image3d_t a, write_only image2d_t b) {}"));
  const auto set = [&](cl_uint index) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), static_cast<void*>(&image));
  };
  EXPECT_EQ(set(0), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(1), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(set(2), CL_INVALID_ARG_VALUE);
  EXPECT_THAT(last_error(), HasSubstr("is written, and the image is CL_MEM_READ_ONLY"));

  Ints host(4);
  EXPECT_EQ(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 4, host.data(), 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clEnqueueReadImage(queue, image, CL_TRUE, Place{1, 0, 0}.data(), Place{2, 1, 1}.data(),
                               0, 0, host.data(), 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_THAT(last_error(), HasSubstr("2 x 1 x 1 texels from (1, 0, 0) do not fit"));
}

}  // namespace
}  // namespace weft::test
