#include <dlfcn.h>
#include <sys/mman.h>

#include <bit>

#include "api/cuda_driver/fixture.hpp"

extern "C" CUresult cuTexRefCreate(void** reference);  // NOLINT(readability-identifier-naming)

namespace weft::test {
namespace {

// Only this test comes before cuInit.
TEST(FreshDriver, WantsCuInitAndThenShowsTheCpuWhateverIsSelected) {
  setenv("WEFT_DEVICE", "nvidia", 1);
  setenv("WEFT_LOG", "error", 1);
  int count = 0;
  EXPECT_OK(cuDriverGetVersion(&count));
  EXPECT_EQ(count, CUDA_VERSION);
  EXPECT_REFUSED(cuDeviceGetCount(&count), NOT_INITIALIZED, "cuInit has not been called");

  std::array<char, 5> name{};
  EXPECT_OK(cuInit(0));
  EXPECT_OK(cuDeviceGetName(name.data(), name.size(), 0));
  EXPECT_STREQ(name.data(), "Weft");
}

TEST_F(Driver, TheLibraryRunsAKernelWithNoOtherOfWefts) {
  const CUdeviceptr value = upload({1});
  EXPECT_OK(launch_add(function_of(load_cubin(), "add"), value, 2));
  EXPECT_THAT(download(value), ElementsAre(3));
  EXPECT_EQ(dlopen("libweft.so.0", RTLD_NOW | RTLD_NOLOAD), nullptr);
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "cudaMalloc"), nullptr);
}

TEST_F(Driver, TheHostCannotTouchDeviceMemory) {
  const int key = pkey_alloc(0, 0);
  if (key < 0) {
    GTEST_SKIP() << "this processor or kernel has no protection keys";
  }
  pkey_free(key);
  const auto peek = [](CUdeviceptr address) { return *std::bit_cast<volatile int*>(address); };
  const CUdeviceptr plain = upload({1});
  CUdeviceptr pooled = 0;
  CUdeviceptr managed = 0;
  EXPECT_OK(cuMemAllocAsync(&pooled, sizeof(int), nullptr));
  EXPECT_OK(cuMemAllocManaged(&managed, sizeof(int), CU_MEM_ATTACH_GLOBAL));
  EXPECT_OK(cuMemcpyDtoD(pooled, plain, sizeof(int)));
  EXPECT_OK(cuMemcpyDtoD(managed, pooled, sizeof(int)));
  EXPECT_OK(cuCtxSynchronize());

  EXPECT_EQ(peek(managed), 1);
  EXPECT_DEATH(peek(plain), "");
  EXPECT_DEATH(peek(pooled), "");
}

TEST_F(Driver, TheLastReleaseEmptiesAPrimaryContext) {
  CUcontext primary = nullptr;
  EXPECT_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_OK(cuCtxPushCurrent(primary));
  const CUdeviceptr block = upload({1});
  EXPECT_OK(cuDevicePrimaryCtxRelease(0));
  EXPECT_REFUSED(cuMemFree(block), CONTEXT_IS_DESTROYED, "destroyed or released");
  EXPECT_OK(cuCtxPopCurrent(nullptr));
  EXPECT_REFUSED(cuMemFree(block), INVALID_VALUE, "has been freed already");
}

TEST_F(Driver, WhatWeftLacksLinksAndIsRefusedByName) {
  void* reference = nullptr;
  EXPECT_REFUSED(cuTexRefCreate(&reference), NOT_SUPPORTED,
                 "cuTexRefCreate returns CUDA_ERROR_NOT_SUPPORTED: references to textures");
}

}  // namespace
}  // namespace weft::test
