#include <numeric>

#include "api/cuda_driver/fixture.hpp"
#include "support/device.hpp"

namespace weft::test {
namespace {

TEST_F(Driver, AFillRepeatsElementsOfEachSize) {
  const CUdeviceptr block = upload({0, 0, 0, 0});
  EXPECT_OK(cuMemsetD8(block, 1, 4));
  EXPECT_OK(cuMemsetD16Async(block + 4, 2, 2, nullptr));
  EXPECT_OK(cuMemsetD32(block + 8, 3, 1));
  EXPECT_THAT(download(block, 4), ElementsAre(0x01010101, 0x00020002, 3, 0));
  EXPECT_OK(cuMemsetD2D32(block, 8, 9, 1, 2));
  EXPECT_THAT(download(block, 4), ElementsAre(9, 0x00020002, 9, 0));
}

TEST_F(Driver, AFillMustBeAlignedAndInsideItsAllocation) {
  const CUdeviceptr block = upload({0, 0});
  EXPECT_REFUSED(cuMemsetD32(block + 2, 0, 1), INVALID_VALUE, "not aligned to its elements");
  EXPECT_REFUSED(cuMemsetD32(block, 0, 3), INVALID_VALUE, "spans 12 bytes");
}

TEST_F(Driver, AHostAddressIsNoDevicePointer) {
  int value = 0;
  const auto address = reinterpret_cast<CUdeviceptr>(&value);
  EXPECT_REFUSED(cuMemcpyHtoD(address, &value, 4), INVALID_VALUE, "not memory that a device can");
  EXPECT_OK(cuMemcpy(address, upload({6}), 4));
  EXPECT_EQ(value, 6);
}

TEST_F(Driver, AnAllocationCannotBeEmpty) {
  CUdeviceptr block = 0;
  std::size_t pitch = 0;
  EXPECT_REFUSED(cuMemAlloc(&block, 0), INVALID_VALUE, "the size is 0");
  EXPECT_REFUSED(cuMemAllocPitch(&block, &pitch, 8, 8, 3), INVALID_VALUE, "4, 8 or 16");
}

TEST_F(Driver, CopiesTakeRectanglesAndBoxes) {
  std::vector<int> cube(27);
  std::iota(cube.begin(), cube.end(), 0);
  const CUdeviceptr block = upload(cube);
  std::vector<int> part(4);

  CUDA_MEMCPY2D rectangle{.srcXInBytes = 4,
                          .srcY = 1,
                          .srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = block,
                          .srcPitch = 12,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = part.data(),
                          .dstPitch = 8,
                          .WidthInBytes = 8,
                          .Height = 2};
  EXPECT_OK(cuMemcpy2D(&rectangle));
  EXPECT_THAT(part, ElementsAre(4, 5, 7, 8));

  const CUDA_MEMCPY3D box{.srcZ = 1,
                          .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = block,
                          .srcPitch = 12,
                          .srcHeight = 3,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = part.data(),
                          .WidthInBytes = 4,
                          .Height = 2,
                          .Depth = 2};
  EXPECT_OK(cuMemcpy3D(&box));
  EXPECT_THAT(part, ElementsAre(9, 12, 18, 21));

  rectangle.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  EXPECT_REFUSED(cuMemcpy2D(&rectangle), INVALID_HANDLE, "is not a live array");
}

TEST_F(Driver, ACopyCrossesBetweenContexts) {
  const CUdeviceptr from = upload({4});
  CUcontext other = nullptr;
  EXPECT_OK(cuCtxCreate(&other, 0, last_device()));
  const CUdeviceptr to = upload({0});
  EXPECT_OK(cuMemcpyPeer(to, other, from, context_, 4));
  EXPECT_THAT(download(to), ElementsAre(4));
  EXPECT_OK(cuCtxDestroy(other));
}

template <class T>
T attribute(CUpointer_attribute which, CUdeviceptr pointer) {
  T value{};
  EXPECT_OK(cuPointerGetAttribute(&value, which, pointer));
  return value;
}

TEST_F(Driver, APointerKnowsItsAllocation) {
  const CUdeviceptr block = upload({1, 2, 3});
  EXPECT_EQ(attribute<CUcontext>(CU_POINTER_ATTRIBUTE_CONTEXT, block + 4), context_);
  EXPECT_EQ(attribute<int>(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, block), CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(attribute<CUdeviceptr>(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, block + 4), block);
  EXPECT_EQ(attribute<std::size_t>(CU_POINTER_ATTRIBUTE_RANGE_SIZE, block), 12);

  const auto id = attribute<cuuint64_t>(CU_POINTER_ATTRIBUTE_BUFFER_ID, block);
  EXPECT_EQ(attribute<cuuint64_t>(CU_POINTER_ATTRIBUTE_BUFFER_ID, block + 4), id);
  EXPECT_OK(cuMemFree(block));
  EXPECT_NE(attribute<cuuint64_t>(CU_POINTER_ATTRIBUTE_BUFFER_ID, upload({1, 2, 3})), id);
}

TEST_F(Driver, AnUnknownPointerFailsOneQueryAndGivesZerosInAList) {
  int type = -1;
  const auto address = reinterpret_cast<CUdeviceptr>(&type);
  CUpointer_attribute which = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void* place = &type;
  EXPECT_EQ(cuPointerGetAttribute(&type, which, address), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuPointerGetAttributes(1, &which, &place, address));
  EXPECT_EQ(type, 0);
}

TEST_F(Driver, APoolAllocatesInTheOrderOfAStream) {
  CUstream stream = make_stream();
  CUmemoryPool pool = nullptr;
  CUdeviceptr block = 0;
  cuuint64_t used = 0;
  EXPECT_OK(cuDeviceGetDefaultMemPool(&pool, 0));
  EXPECT_OK(cuMemAllocFromPoolAsync(&block, 1024, pool, stream));
  EXPECT_OK(cuMemsetD32Async(block, 8, 1, stream));
  EXPECT_OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
  EXPECT_GE(used, 1024);
  EXPECT_THAT(download(block), ElementsAre(8));
  EXPECT_OK(cuMemFreeAsync(block, stream));
}

}  // namespace
}  // namespace weft::test
