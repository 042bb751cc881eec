#include <numeric>

#include "api/sycl/support.hpp"

namespace weft::test {
namespace {

namespace oneapi = sycl::ext::oneapi::experimental;
using sycl::access_mode;
using sycl::errc;
using sycl::float2;
using sycl::float4;
using sycl::image_format;
using sycl::int2;
using sycl::int4;
using testing::ElementsAre;

constexpr auto unnormalised = sycl::coordinate_normalization_mode::unnormalized;

std::vector<float> counting(std::size_t count) {
  std::vector<float> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1.F);
  return numbers;
}

TEST(Images, AKernelAndTheHostSampleAlike) {
  const std::vector<float> texels = counting(24);
  sycl::sampled_image<2> image(
      texels.data(), image_format::r32g32b32a32_sfloat,
      {sycl::addressing_mode::clamp, unnormalised, sycl::filtering_mode::linear}, {2, 2}, {48});
  sycl::buffer<float> out(2);
  sycl::queue().submit([&](sycl::handler& group) {
    const auto in = image.get_access<float4>(group);
    const sycl::accessor results(out, group);
    group.parallel_for(2,
                       [=](int x) { results[x] = in.read(float2(static_cast<float>(x), 1)).y(); });
  });
  EXPECT_THAT(contents_of(out), ElementsAre(4, 10));
  EXPECT_EQ(image.get_host_access<float4>().read(float2(1, 1)).y(), 10);
}

TEST(Images, WhatCommandsWriteGoesBackToTheHostsMemory) {
  std::vector<std::int8_t> texels(8);
  {
    sycl::unsampled_image<1> image(texels.data(), image_format::r8g8b8a8_sint, {2});
    sycl::queue queue;
    queue.submit([&](sycl::handler& group) {
      const auto out = image.get_access<int4, access_mode::write>(group);
      group.single_task([=] { out.write(0, int4(1, -2, 300, -300)); });
    });
    queue.submit([&](sycl::handler& group) {
      const auto both =
          image.get_access<int4, access_mode::read_write, sycl::image_target::host_task>(group);
      group.host_task([=] { both.write(1, both.read(0) + 1); });
    });
  }
  EXPECT_THAT(texels, ElementsAre(1, -2, 127, -128, 2, -1, 127, -127));
}

TEST(Images, APitchMustHoldARow) {
  EXPECT_THAT([] { sycl::unsampled_image<2>(image_format::r8g8b8a8_unorm, {4, 4}, {12}); },
              refused(errc::invalid, "a pitch of 12 bytes does not suit rows of 4 texels"));
}

class Bindless : public testing::Test {
 protected:
  oneapi::image_mem upload(const oneapi::image_descriptor& shape,
                           const std::vector<float>& texels) {
    const oneapi::image_mem memory(shape, queue);
    queue.ext_oneapi_copy(texels.data(), memory.get_handle(), shape).wait();
    return memory;
  }
  std::vector<float> download(const oneapi::image_mem& memory, std::size_t count) {
    std::vector<float> texels(count);
    queue.ext_oneapi_copy(memory.get_handle(), texels.data(), memory.get_descriptor()).wait();
    return texels;
  }

  sycl::queue queue;
  const oneapi::image_descriptor flat{{3, 2}, 1, sycl::image_channel_type::fp32};
  const oneapi::bindless_image_sampler smooth{sycl::addressing_mode::clamp_to_edge, unnormalised,
                                              sycl::filtering_mode::linear};
};

TEST_F(Bindless, AKernelFetchesSamplesAndWrites) {
  const oneapi::image_mem source = upload(flat, counting(6));
  const oneapi::image_mem target(flat, queue);
  auto in = oneapi::create_image(source, smooth, flat, queue);
  auto out = oneapi::create_image(target, flat, queue);
  queue
      .parallel_for(6,
                    [=](int index) {
                      const int2 at(index % 3, index / 3);
                      oneapi::write_image(
                          out, at,
                          10 * oneapi::fetch_image<float>(in, at) +
                              oneapi::sample_image<float>(in, at.convert<float>() + 1));
                    })
      .wait();
  EXPECT_THAT(download(target, 6), ElementsAre(13, 24, 34.5, 44.5, 55.5, 66));
  oneapi::destroy_image_handle(in, queue);
  oneapi::destroy_image_handle(out, queue);
  EXPECT_THAT([&] { oneapi::destroy_image_handle(in, queue); },
              refused(errc::invalid, "not a live image handle"));
}

TEST_F(Bindless, AChannelOrderStandsForItsNumberOfChannels) {
  using Order = sycl::image_channel_order;
  const auto channels_in = [](Order order) {
    return oneapi::image_descriptor({3, 2}, order, sycl::image_channel_type::fp32).num_channels;
  };
  EXPECT_EQ(channels_in(Order::r), 1U);
  EXPECT_EQ(channels_in(Order::rg), 2U);
  EXPECT_EQ(channels_in(Order::rgba), 4U);
  EXPECT_THAT([&] { channels_in(Order::bgra); },
              refused(errc::feature_not_supported, "r, rg or rgba"));
}

TEST_F(Bindless, LayersAndFacesArePlanes) {
  struct Own {
    float value;
  };
  const oneapi::image_descriptor cube({1, 1}, 1, sycl::image_channel_type::fp32,
                                      oneapi::image_type::cubemap, 1, 6);
  const oneapi::image_mem memory = upload(cube, counting(6));
  auto sampled = oneapi::create_image(memory, smooth, cube, queue);
  auto plain = oneapi::create_image(memory, cube, queue);
  queue
      .single_task([=] {
        const auto below = oneapi::sample_cubemap<Own, float>(sampled, {0, -1, 0});
        oneapi::write_cubemap(plain, {0, 0}, 1,
                              Own{below.value * oneapi::fetch_cubemap<float>(plain, {0, 0}, 5)});
      })
      .wait();
  EXPECT_THAT(download(memory, 6), ElementsAre(1, 24, 3, 4, 5, 6));
  oneapi::destroy_image_handle(sampled, queue);
  oneapi::destroy_image_handle(plain, queue);
}

TEST_F(Bindless, PartsGoBetweenImagesAndPitchedMemory) {
  const oneapi::image_mem first = upload(flat, counting(6));
  const oneapi::image_mem second(flat, queue);
  std::size_t pitch = 0;
  void* const rows = oneapi::pitched_alloc_device(&pitch, flat, queue);
  const std::vector<float> texels = counting(6);
  sycl::event done = queue.ext_oneapi_copy(texels.data(), rows, flat, pitch);
  done = queue.ext_oneapi_copy(rows, flat, pitch, second.get_handle(), flat, done);
  queue
      .ext_oneapi_copy(first.get_handle(), {0, 0, 0}, flat, second.get_handle(), {1, 1, 0}, flat,
                       {2, 1, 1}, done)
      .wait();
  EXPECT_THAT(download(second, 6), ElementsAre(1, 2, 3, 4, 1, 2));
  sycl::free(rows, queue);

  EXPECT_THAT(
      [&] {
        queue.ext_oneapi_copy(first.get_handle(), {2, 0, 0}, flat, second.get_handle(), {0, 0, 0},
                              flat, {2, 1, 1});
      },
      refused(errc::invalid, "do not fit"));
}

}  // namespace
}  // namespace weft::test
