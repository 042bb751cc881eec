#include <gmock/gmock.h>

#include <numeric>

#include "cuda_language/kernels.cuh"

#define EXPECT_OK(call) EXPECT_EQ(call, cudaSuccess)

namespace weft::test {
namespace {

using testing::ElementsAre;

template <class T>
std::vector<T> counting(std::size_t count) {
  std::vector<T> numbers(count);
  std::iota(numbers.begin(), numbers.end(), T{1});
  return numbers;
}

class Textures : public testing::Test {
 protected:
  void TearDown() override {
    for (const cudaTextureObject_t texture : textures_)
      EXPECT_OK(cudaDestroyTextureObject(texture));
    for (cudaArray_t array : arrays_) EXPECT_OK(cudaFreeArray(array));
  }

  /// Its texels count from 1.
  template <class T = float>
  cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaArray_t& array = arrays_.emplace_back();
    EXPECT_OK(cudaMalloc3DArray(&array, &format, extent, flags));
    const cudaExtent all{extent.width, std::max<size_t>(extent.height, 1),
                         std::max<size_t>(extent.depth, 1)};
    std::vector<T> texels = counting<T>(all.width * all.height * all.depth);
    const cudaMemcpy3DParms copy{
        .srcPtr = {texels.data(), all.width * sizeof(T), all.width, all.height},
        .dstArray = array,
        .extent = all,
        .kind = cudaMemcpyHostToDevice};
    EXPECT_OK(cudaMemcpy3D(&copy));
    return {cudaResourceTypeArray, {.array = {array}}};
  }

  cudaTextureObject_t texture_of(const cudaResourceDesc& resource,
                                 const cudaTextureDesc& sampler = {},
                                 const cudaResourceViewDesc* view = nullptr) {
    EXPECT_OK(cudaCreateTextureObject(&textures_.emplace_back(), &resource, &sampler, view));
    return textures_.back();
  }

 private:
  std::vector<cudaArray_t> arrays_;
  std::vector<cudaTextureObject_t> textures_;
};

TEST_F(Textures, EachAxisHasItsOwnAddressing) {
  const auto texture = texture_of(
      array_of({4, 2, 2}),
      {.addressMode = {cudaAddressModeWrap, cudaAddressModeMirror, cudaAddressModeBorder},
       .borderColor = {-7},
       .normalizedCoords = 1});
  check(1, 1, [=](unsigned) {
    REQUIRE(tex3D<float>(texture, 1.3F, 0.1F, 0.1F) == 2);
    REQUIRE(tex3D<float>(texture, 0.1F, 1.1F, 0.9F) == 13);
    REQUIRE(tex3D<float>(texture, 0.1F, 0.1F, 1.1F) == -7);
  });
}

TEST_F(Textures, AFiltersWeightsHaveEightBits) {
  const auto texture = texture_of(array_of({4, 2, 0}), {.filterMode = cudaFilterModeLinear});
  check(1, 1, [=](unsigned) {
    REQUIRE(tex2D<float>(texture, 1.75F, 1) == 4.25F);
    REQUIRE(tex2D<float>(texture, 0.5F + 0x1p-11F, 0.5F) == 1);
    const float4 around = tex2Dgather<float4>(texture, 2, 1);
    REQUIRE(around.x == 6 && around.y == 7 && around.z == 3 && around.w == 2);
  });
}

TEST_F(Textures, NarrowIntegersAreReadAsTheyAreOrNormalised) {
  const cudaResourceDesc bytes = array_of<unsigned char>({5, 0, 3}, cudaArrayLayered);
  const auto plain = texture_of(bytes);
  const auto normalised = texture_of(bytes, {.readMode = cudaReadModeNormalizedFloat});
  check(1, 15, [=](unsigned rank) {
    const float x = rank % 5 + 0.5F;
    REQUIRE(tex1DLayered<unsigned char>(plain, x, rank / 5) == rank + 1);
    REQUIRE(fabsf(255 * tex1DLayered<float>(normalised, x, rank / 5) - (rank + 1)) < 1e-3F);
  });
}

TEST_F(Textures, AViewChoosesLayersAndAFormat) {
  const cudaResourceViewDesc view{.format = cudaResViewFormatUnsignedShort2,
                                  .width = 2,
                                  .depth = 4,
                                  .firstLayer = 1,
                                  .lastLayer = 2};
  const auto texture = texture_of(array_of<int>({2, 0, 4}, cudaArrayLayered), {}, &view);
  check(1, 1, [=](unsigned) {
    REQUIRE(tex1DLayered<ushort2>(texture, 0, 0).x == 3);
    REQUIRE(tex1DLayered<ushort2>(texture, 1, 9).x == 6);
    REQUIRE(tex1DLayered<ushort2>(texture, 1, 0).y == 0);
  });
}

TEST_F(Textures, IntegersThatAreReadAsFloatsKeepTheirBits) {
  const auto texture = texture_of(array_of<unsigned>({4, 0, 0}), {.sRGB = 1});
  check(1, 4,
        [=](unsigned rank) { REQUIRE(__float_as_uint(tex1D<float>(texture, rank)) == rank + 1); });
}

TEST_F(Textures, ADirectionChoosesAFaceOfACubemap) {
  const auto texture = texture_of(array_of({2, 2, 12}, cudaArrayCubemap | cudaArrayLayered));
  check(1, 1, [=](unsigned) {
    REQUIRE(texCubemapLayered<float>(texture, 2, 1, 1, 0) == 1);
    REQUIRE(texCubemapLayered<float>(texture, -2, 1, 1, 0) == 6);
    REQUIRE(texCubemapLayered<float>(texture, 1, 2, 1, 0) == 12);
    REQUIRE(texCubemapLayered<float>(texture, 1, -2, 1, 0) == 14);
    REQUIRE(texCubemapLayered<float>(texture, 1, 1, 2, 0) == 18);
    REQUIRE(texCubemapLayered<float>(texture, 1, 1, -2, 1) == 45);
  });
}

TEST_F(Textures, LinearMemoryIsFetchedAndIsZeroOutsideItsAllocation) {
  const Managed<short> memory(counting<short>(6));
  const auto texture = texture_of(
      {cudaResourceTypeLinear, {.linear = {memory.data(), cudaCreateChannelDesc<short2>(), 40}}});
  EXPECT_THAT(tabulate<int>(5, [=] __device__(
                                   int index) { return tex1Dfetch<short2>(texture, index - 1).y; }),
              ElementsAre(0, 2, 4, 6, 0));
}

TEST_F(Textures, ASurfaceIsBytesInRows) {
  const cudaResourceDesc resource = array_of<short>({4, 2, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface = 0;
  EXPECT_OK(cudaCreateSurfaceObject(&surface, &resource));
  check(1, 1, [=](unsigned) {
    REQUIRE(surf2Dread<short2>(surface, 4, 1).y == 8);
    REQUIRE(surf2Dread<short>(surface, 80, -1, cudaBoundaryModeClamp) == 4);
    REQUIRE(surf2Dread<short>(surface, 8, 0, cudaBoundaryModeZero) == 0);
    surf2Dwrite(short2{-1, -2}, surface, 4, 0);
    surf2Dwrite(short{-3}, surface, 0, 2, cudaBoundaryModeZero);
  });
  EXPECT_OK(cudaDestroySurfaceObject(surface));

  std::vector<short> texels(6);
  EXPECT_OK(cudaMemcpyFromArray(texels.data(), resource.res.array.array, 2, 0, 12,
                                cudaMemcpyDeviceToHost));
  EXPECT_THAT(texels, ElementsAre(2, -1, -2, 5, 6, 7));
}

TEST_F(Textures, WhatCannotBeIsRefused) {
  const cudaResourceDesc integers = array_of<int>({4, 2, 0});
  const auto refusal = [&](const cudaTextureDesc& sampler) {
    cudaTextureObject_t texture = 0;
    return cudaCreateTextureObject(&texture, &integers, &sampler, nullptr);
  };
  EXPECT_EQ(refusal({.filterMode = cudaFilterModeLinear}), cudaErrorInvalidFilterSetting);
  EXPECT_EQ(refusal({.readMode = cudaReadModeNormalizedFloat}), cudaErrorInvalidNormSetting);
  EXPECT_EQ(cudaDestroyTextureObject(8), cudaErrorInvalidValue);

  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc three =
      cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
  EXPECT_EQ(cudaMallocArray(&array, &three, 4), cudaErrorInvalidChannelDescriptor);
  EXPECT_EQ(cudaMemcpy2DToArray(integers.res.array.array, 4, 0, &three, 16, 16, 1,
                                cudaMemcpyHostToDevice),
            cudaErrorInvalidValue);
  cudaGetLastError();
}

}  // namespace
}  // namespace weft::test
