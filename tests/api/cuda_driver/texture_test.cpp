#include "api/cuda_driver/fixture.hpp"

namespace weft::test {
namespace {

/// Writes the last texel of the texture's first row to the first of the surface's second.
constexpr const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry move(.param .u64 texture, .param .u64 surface) {
  .reg .b32 %r<4>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd0, [texture];
  ld.param.u64 %rd1, [surface];
  tex.2d.v4.s32.f32 {%r0, %r1, %r2, %r3}, [%rd0, {0f41200000, 0f00000000}];
  sust.b.2d.b32.trap [%rd1, {0, 1}], {%r0};
  ret;
})";

class DriverTextures : public Driver {
 protected:
  /// Runs `function` on an array of 1 to 4, and gives the array.
  static std::vector<int> moved_by(CUfunction function) {
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        2, 2, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
    CUarray& array = resource.res.array.hArray;
    EXPECT_OK(cuArray3DCreate(&array, &shape));
    std::vector<int> texels{1, 2, 3, 4};
    const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = texels.data(),
                             .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                             .dstArray = array,
                             .WidthInBytes = 8,
                             .Height = 2};
    EXPECT_OK(cuMemcpy2D(&copy));

    const CUDA_TEXTURE_DESC sampler{};
    CUtexObject texture = 0;
    CUsurfObject surface = 0;
    EXPECT_OK(cuTexObjectCreate(&texture, &resource, &sampler, nullptr));
    EXPECT_OK(cuSurfObjectCreate(&surface, &resource));
    std::array<void*, 2> arguments{&texture, &surface};
    EXPECT_OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
    EXPECT_OK(cuTexObjectDestroy(texture));
    EXPECT_OK(cuSurfObjectDestroy(surface));

    EXPECT_OK(cuMemcpyAtoH(texels.data(), array, 0, 16));
    EXPECT_OK(cuArrayDestroy(array));
    EXPECT_REFUSED(cuArrayDestroy(array), INVALID_HANDLE, "is not a live array");
    return texels;
  }
};

TEST_F(DriverTextures, PtxReadsATextureAndWritesASurface) {
  CUmodule module = nullptr;
  EXPECT_OK(cuModuleLoadData(&module, ptx));
  EXPECT_THAT(moved_by(function_of(module, "move")), ElementsAre(1, 2, 2, 4));
}

}  // namespace
}  // namespace weft::test
