#include <numeric>
#include <random>

#include "api/cuda/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

using testing::Each;

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  EXPECT_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

size_t free_bytes() {
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(cudaMemGetInfo(&free, &total));
  return free;
}

TEST_F(Cuda, BlocksOfAnySizeAreAlignedAndApart) {
  std::mt19937 random(1);
  std::vector<std::pair<unsigned char*, size_t>> blocks(40);
  for (int round = 0; round < 400; ++round) {
    const size_t index = random() % blocks.size();
    auto& [block, bytes] = blocks[index];
    if (block != nullptr) {
      std::vector<unsigned char> seen(bytes);
      EXPECT_OK(cudaMemcpy(seen.data(), block, bytes, cudaMemcpyDefault));
      EXPECT_TRUE(seen == std::vector<unsigned char>(bytes, index));
    }
    EXPECT_OK(cudaFree(block));
    bytes = 1 + (random() % (size_t{1} << (random() % 24)));
    EXPECT_OK(index % 2 == 0 ? cudaMalloc(&block, bytes) : cudaMallocManaged(&block, bytes));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 256, 0U);
    EXPECT_OK(cudaMemset(block, index, bytes));
  }
}

TEST_F(Cuda, MoreThanTheDeviceHasIsRefusedAndLeavesItWorking) {
  size_t free = 0;
  size_t total = 0;
  EXPECT_OK(cudaMemGetInfo(&free, &total));
  EXPECT_LE(free, total);
  void* block = &block;
  EXPECT_EQ(cudaMalloc(&block, total + 1), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaMalloc(&block, 0));
  EXPECT_EQ(block, nullptr);
  EXPECT_THAT(download(upload({1})), ElementsAre(1));
}

TEST_F(Cuda, EachDeviceCountsItsOwnMemory) {
  WEFT_ONLY_ON_CPU("other processes take from a GPU's free memory");
  const size_t before = free_bytes();
  void* block = &block;
  EXPECT_EQ(cudaMalloc(&block, before + 1), cudaErrorMemoryAllocation);
  EXPECT_EQ(cudaMallocManaged(&block, SIZE_MAX), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaMalloc(&block, 1 << 20));
  EXPECT_EQ(free_bytes(), before - (1 << 20));
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_EQ(free_bytes(), before);
  EXPECT_OK(cudaFree(block));
  EXPECT_OK(cudaSetDevice(0));
  EXPECT_EQ(free_bytes(), before);
}

TEST_F(Cuda, ABadFreeIsRefused) {
  int local = 0;
  int* pinned = nullptr;
  int* const block = upload({1, 2});
  EXPECT_OK(cudaMallocHost(&pinned, 4));
  for (int* const pointer : {&local, block + 1, pinned, tally}) {
    EXPECT_EQ(cudaFree(pointer), cudaErrorInvalidValue);
  }
  EXPECT_EQ(cudaFreeHost(block), cudaErrorInvalidValue);
  EXPECT_OK(cudaFreeHost(pinned));
  EXPECT_OK(cudaFree(block));
  EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue);
}

TEST_F(Cuda, APointerKnowsItsKindAndItsDevice) {
  std::vector<int> own(4);
  EXPECT_OK(cudaSetDevice(last_device()));
  const int* const block = upload({1, 2});
  EXPECT_OK(cudaSetDevice(0));
  EXPECT_EQ(attributes_of(block + 1).type, cudaMemoryTypeDevice);
  EXPECT_EQ(attributes_of(block + 1).device, last_device());
  EXPECT_EQ(attributes_of(block + 1).devicePointer, block + 1);
  EXPECT_EQ(attributes_of(block).hostPointer, nullptr);
  EXPECT_EQ(attributes_of(make_managed<int>()).type, cudaMemoryTypeManaged);
  EXPECT_EQ(attributes_of(tally).type, cudaMemoryTypeManaged);
  EXPECT_EQ(attributes_of(own.data()).type, cudaMemoryTypeUnregistered);
}

TEST_F(Cuda, RegisteredMemoryIsMappedUntilItIsUnregistered) {
  std::vector<int> own{1, 2, 3, 4};
  int* mapped = nullptr;
  EXPECT_EQ(cudaHostGetDevicePointer(&mapped, own.data(), 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaHostRegister(nullptr, 16, 0), cudaErrorInvalidValue);
  EXPECT_OK(cudaHostRegister(&own[1], 12, cudaHostRegisterMapped));
  EXPECT_EQ(cudaHostRegister(own.data(), 8, 0), cudaErrorHostMemoryAlreadyRegistered);
  EXPECT_EQ(attributes_of(&own[3]).type, cudaMemoryTypeHost);
  EXPECT_OK(cudaHostGetDevicePointer(&mapped, &own[2], 0));
  EXPECT_OK(launch(add, {1, 2}, mapped, 10));
  EXPECT_OK(cudaHostUnregister(&own[1]));
  EXPECT_THAT(own, ElementsAre(1, 2, 13, 14));
  EXPECT_EQ(cudaHostUnregister(&own[1]), cudaErrorHostMemoryNotRegistered);
}

TEST_F(Cuda, ACopyOrFillMustStayInsideLiveMemoryOfItsDirection) {
  std::vector<int> host(4);
  int* const block = upload({1, 2});
  EXPECT_EQ(cudaMemcpy(block + 1, host.data(), 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(host.data(), block, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(nullptr, block, 8, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(block, host.data(), 8, static_cast<cudaMemcpyKind>(5)),
            cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemset(block, 0, SIZE_MAX), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemset(host.data(), 0, 4), cudaErrorInvalidValue);
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  EXPECT_THAT(download(block, 2), ElementsAre(1, 2));
  EXPECT_OK(cudaFree(block));
  // A GPU's freed memory cannot be told from the host's, unless the direction says what it is.
  EXPECT_EQ(
      cudaMemcpy(host.data(), block, 8, on_cpu() ? cudaMemcpyDefault : cudaMemcpyDeviceToHost),
      cudaErrorInvalidValue);
}

TEST_F(Cuda, RowsAreCopiedAndFilledByTheirPitch) {
  char* rows = nullptr;
  size_t pitch = 0;
  EXPECT_OK(cudaMallocPitch(&rows, &pitch, 3, 2));
  EXPECT_EQ(pitch, 512U);
  EXPECT_OK(cudaMemcpy2D(rows, pitch, "abc.def", 4, 3, 2, cudaMemcpyHostToDevice));
  EXPECT_OK(cudaMemset2D(rows + 1, pitch, '-', 1, 2));
  std::string seen(6, ' ');
  EXPECT_OK(cudaMemcpy2D(seen.data(), 3, rows, pitch, 3, 2, cudaMemcpyDeviceToHost));
  EXPECT_EQ(seen, "a-cd-f");
  EXPECT_EQ(cudaMemcpy2D(seen.data(), 2, rows, pitch, 3, 2, cudaMemcpyDeviceToHost),
            cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemset2D(rows, pitch, 0, 3, 3), cudaErrorInvalidValue);
}

TEST_F(Cuda, ABoxIsCopiedBetweenPositions) {
  std::vector<char> whole(4 * 3 * 3);
  std::iota(whole.begin(), whole.end(), 0);
  cudaPitchedPtr volume{};
  EXPECT_OK(cudaMalloc3D(&volume, make_cudaExtent(2, 2, 3)));
  EXPECT_OK(cudaMemset3D(volume, 99, make_cudaExtent(2, 2, 3)));
  cudaMemcpy3DParms in{.srcPos = {1, 2, 1},
                       .srcPtr = {whole.data(), 4, 4, 3},
                       .dstPos = {0, 1, 0},
                       .dstPtr = volume,
                       .extent = {2, 1, 2},
                       .kind = cudaMemcpyHostToDevice};
  EXPECT_OK(cudaMemcpy3D(&in));

  std::vector<char> seen(12);
  const cudaMemcpy3DParms back{.srcPtr = volume,
                               .dstPtr = {seen.data(), 2, 2, 2},
                               .extent = {2, 2, 3},
                               .kind = cudaMemcpyDeviceToHost};
  EXPECT_OK(cudaMemcpy3DAsync(&back));
  EXPECT_THAT(seen, ElementsAre(99, 99, 21, 22, 99, 99, 33, 34, 99, 99, 99, 99));
  in.dstPos.z = 2;
  EXPECT_EQ(cudaMemcpy3D(&in), cudaErrorInvalidValue);
}

TEST_F(Cuda, APageableSourceMayBeReusedAtOnceAndAPinnedOneIsReadInItsTurn) {
  int* const block = upload({0, 0});
  int pageable = 1;
  int* pinned = nullptr;
  EXPECT_OK(cudaMallocHost(&pinned, sizeof(int)));
  *pinned = 1;
  {
    const Gate gate(nullptr);
    EXPECT_OK(cudaMemcpyAsync(block, &pageable, sizeof(int), cudaMemcpyHostToDevice));
    EXPECT_OK(cudaMemcpyAsync(block + 1, pinned, sizeof(int), cudaMemcpyHostToDevice));
    pageable = *pinned = 2;
  }
  EXPECT_THAT(download(block, 2), ElementsAre(1, 2));
}

TEST_F(Cuda, APeerCopyFollowsTheWorkOfBothDevices) {
  int* const source = upload(std::vector<int>(1 << 16));
  EXPECT_OK(launch(add, {256, 256}, source, 3));
  EXPECT_OK(cudaSetDevice(last_device()));
  int* const target = upload(std::vector<int>(1 << 16));
  EXPECT_OK(cudaMemcpyPeer(target, last_device(), source, 0, sizeof(int) << 16));
  EXPECT_THAT(download(target, 1 << 16), Each(3));
  EXPECT_EQ(cudaMemcpyPeer(target, device_count(), source, 0, 4), cudaErrorInvalidDevice);
}

TEST_F(Cuda, AdviceIsReadBackWhereItHoldsForAWholeRange) {
  constexpr size_t part = 1 << 18;
  char* const block = make_managed<char>(3 * part);
  const cudaMemLocation device{cudaMemLocationTypeDevice, last_device()};
  const auto answer = [&](cudaMemRangeAttribute attribute, size_t bytes) {
    int value = 0;
    EXPECT_OK(cudaMemRangeGetAttribute(&value, sizeof value, attribute, block, bytes));
    return value;
  };
  EXPECT_OK(cudaMemAdvise(block, part, cudaMemAdviseSetReadMostly, 0));
  EXPECT_OK(cudaMemAdvise(block, 3 * part, cudaMemAdviseSetAccessedBy, device));
  EXPECT_OK(cudaMemPrefetchAsync(block, 3 * part, cudaCpuDeviceId));
  EXPECT_OK(cudaMemPrefetchAsync(block + (2 * part), part, device, 0));

  EXPECT_EQ(answer(cudaMemRangeAttributeReadMostly, part), 1);
  EXPECT_EQ(answer(cudaMemRangeAttributeReadMostly, 2 * part), 0);
  EXPECT_EQ(answer(cudaMemRangeAttributeAccessedBy, 3 * part), last_device());
  EXPECT_EQ(answer(cudaMemRangeAttributeLastPrefetchLocation, part), cudaCpuDeviceId);
  EXPECT_EQ(answer(cudaMemRangeAttributeLastPrefetchLocation, 3 * part), cudaInvalidDeviceId);
  EXPECT_EQ(cudaMemPrefetchAsync(block, part, device_count()), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaMemPrefetchAsync(block, 4 * part, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemAdvise(upload({1}), 4, cudaMemAdviseSetReadMostly, 0), cudaErrorInvalidValue);
}

TEST_F(Cuda, ABatchReadsEachSourceWhenItsAttributesSay) {
  cudaStream_t stream = make_stream();
  int* const block = upload({0, 0});
  int values[] = {1, 1};
  int* to[] = {block, block + 1};
  const int* from[] = {&values[0], &values[1]};
  size_t bytes[] = {4, 4};
  cudaMemcpyAttributes attributes[] = {{cudaMemcpySrcAccessOrderDuringApiCall},
                                       {cudaMemcpySrcAccessOrderStream}};
  size_t firsts[] = {0, 1};
  {
    const Gate gate(stream);
    EXPECT_OK(cudaMemcpyBatchAsync(to, from, bytes, 2, attributes, firsts, 2, stream));
    values[0] = values[1] = 2;
  }
  EXPECT_THAT(download(block, 2), ElementsAre(1, 2));

  size_t failed = 0;
  bytes[1] = 8;
  EXPECT_EQ(cudaMemcpyBatchAsync(to, from, bytes, 2, attributes[1], &failed, stream),
            cudaErrorInvalidValue);
  EXPECT_EQ(failed, 1U);
  EXPECT_THAT(download(block, 2), ElementsAre(1, 2));

  int column[] = {7, 0, 8};
  cudaMemcpy3DBatchOp box{.src = {cudaMemcpyOperandTypePointer, {{column, 8}}},
                          .dst = {cudaMemcpyOperandTypePointer, {{block}}},
                          .extent = {4, 2, 1},
                          .srcAccessOrder = cudaMemcpySrcAccessOrderAny};
  EXPECT_OK(cudaMemcpy3DBatchAsync(1, &box, 0, stream));
  EXPECT_THAT(download(block, 2), ElementsAre(7, 8));
}

}  // namespace
}  // namespace weft::test
