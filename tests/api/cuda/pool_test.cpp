// Stream-ordered memory, of pools and of graphs.

#include "api/cuda/graphs.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

cudaMemPoolProps on_device(int device, std::size_t most_bytes = 0) {
  return {.allocType = cudaMemAllocationTypePinned,
          .location = {cudaMemLocationTypeDevice, device},
          .maxSize = most_bytes};
}

cudaMemPool_t make_pool(const cudaMemPoolProps& properties = on_device(0)) {
  cudaMemPool_t pool = nullptr;
  EXPECT_OK(cudaMemPoolCreate(&pool, &properties));
  return pool;
}

std::uint64_t amount(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  std::uint64_t value = 0;
  EXPECT_OK(cudaMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

std::uint64_t graph_bytes() {
  std::uint64_t value = 0;
  EXPECT_OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &value));
  return value;
}

std::size_t free_bytes() {
  std::size_t bytes = 0;
  EXPECT_OK(cudaMemGetInfo(&bytes, nullptr));
  return bytes;
}

/// Other processes take from a GPU's free memory, so only the CPU's can be held to a figure.
void expect_free_bytes(const testing::Matcher<std::size_t>& matcher) {
  if (on_cpu()) {
    EXPECT_THAT(free_bytes(), matcher);
  }
}

int* allocate(cudaStream_t stream, std::size_t bytes = mebibyte) {
  int* block = nullptr;
  EXPECT_OK(cudaMallocAsync(&block, bytes, stream));
  return block;
}

TEST_F(Cuda, PooledMemoryIsDeviceMemoryWithItsOwnBounds) {
  int* const block = allocate(nullptr, 2 * sizeof(int));
  EXPECT_OK(cudaMemsetAsync(block, 0, 2 * sizeof(int)));
  EXPECT_OK(launch(add, {1, 2}, block, 5));
  EXPECT_THAT(download(block, 2), ElementsAre(5, 5));
  EXPECT_EQ(cudaMemset(block, 0, 3 * sizeof(int)), cudaErrorInvalidValue);
  cudaPointerAttributes attributes{};
  EXPECT_OK(cudaPointerGetAttributes(&attributes, block + 1));
  EXPECT_EQ(attributes.type, cudaMemoryTypeDevice);

  EXPECT_EQ(cudaFreeAsync(block + 1, nullptr), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(block));
  EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeAsync(block, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFreeAsync(&attributes, nullptr), cudaErrorInvalidValue);
}

TEST_F(Cuda, PlainMemoryCanBeFreedInAStreamsOrder) {
  const std::size_t before = free_bytes();
  int* const block = upload(std::vector(mebibyte, 0));
  cudaStream_t stream = make_stream();
  Gate gate(stream);
  EXPECT_OK(launch(add, one_thread(stream), block, 1));

  EXPECT_OK(cudaFreeAsync(block, stream));

  expect_free_bytes(testing::Lt(before));
  gate.open();
  EXPECT_OK(cudaStreamSynchronize(stream));
  expect_free_bytes(before);
}

TEST_F(Cuda, APendingFreeIsReusedOnlyByStreamsThatComeAfterIt) {
  cudaStream_t stream = make_stream();
  cudaStream_t other = make_stream();
  const Gate gate(stream);
  int* const block = allocate(stream);
  EXPECT_OK(cudaFreeAsync(block, stream));
  EXPECT_EQ(allocate(stream), block);
  EXPECT_OK(cudaFreeAsync(block, nullptr));

  EXPECT_NE(allocate(make_stream(cudaStreamNonBlocking)), block);
  EXPECT_OK(order(nullptr, other));
  EXPECT_EQ(allocate(other), block);
}

TEST_F(Cuda, AWaitReleasesWhatIsOverThePoolsThreshold) {
  cudaMemPool_t pool = make_pool();
  EXPECT_OK(cudaDeviceSetMemPool(0, pool));
  std::uint64_t value = 4 * mebibyte;
  EXPECT_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
  const std::size_t before = free_bytes();
  int* const block = allocate(nullptr, 16 * mebibyte);
  EXPECT_EQ(amount(pool, cudaMemPoolAttrUsedMemCurrent), 16 * mebibyte);
  EXPECT_OK(cudaFreeAsync(block, nullptr));
  EXPECT_EQ(amount(pool, cudaMemPoolAttrReservedMemCurrent), 16 * mebibyte);

  EXPECT_OK(cudaStreamSynchronize(nullptr));

  EXPECT_EQ(amount(pool, cudaMemPoolAttrReservedMemCurrent), 4 * mebibyte);
  expect_free_bytes(before - (4 * mebibyte));
  EXPECT_OK(cudaMemPoolTrimTo(pool, mebibyte));
  EXPECT_EQ(amount(pool, cudaMemPoolAttrReservedMemCurrent), mebibyte);
  EXPECT_EQ(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &value),
            cudaErrorInvalidValue);
  EXPECT_EQ(amount(pool, cudaMemPoolAttrUsedMemHigh), 16 * mebibyte);
  value = 0;
  EXPECT_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &value));
  EXPECT_EQ(amount(pool, cudaMemPoolAttrUsedMemHigh), 0);
}

TEST_F(Cuda, APlainAllocationTakesBackWhatAPoolKeepsIdle) {
  const std::size_t most = free_bytes() / 5 * 3;
  EXPECT_OK(cudaFreeAsync(allocate(nullptr, most), nullptr));
  void* block = nullptr;
  EXPECT_OK(cudaMalloc(&block, most));
  EXPECT_EQ(cudaMallocAsync(&block, most, nullptr), cudaErrorMemoryAllocation);
}

TEST_F(Cuda, AFullPoolMakesAStreamWaitForAFreeElsewhere) {
  cudaMemPool_t pool = make_pool(on_device(0, 2 * mebibyte));
  cudaStream_t stream = make_stream();
  cudaStream_t other = make_stream();
  const Gate gate(stream);
  void* block = nullptr;
  void* second = nullptr;
  EXPECT_OK(cudaMallocAsync(&block, 2 * mebibyte, pool, stream));
  EXPECT_EQ(cudaMallocAsync(&second, 1, pool, other), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaFreeAsync(block, stream));

  EXPECT_OK(cudaMallocAsync(&second, 1, pool, other));

  EXPECT_EQ(cudaStreamQuery(other), cudaErrorNotReady);
}

TEST_F(Cuda, ADestroyedPoolLastsUntilItsMemoryIsFreed) {
  const std::size_t before = free_bytes();
  cudaMemPool_t pool = make_pool();
  EXPECT_OK(cudaDeviceSetMemPool(0, pool));
  int* const block = allocate(nullptr);

  EXPECT_OK(cudaMemPoolDestroy(pool));

  EXPECT_OK(cudaDeviceGetMemPool(&pool, 0));
  EXPECT_EQ(cudaMemPoolDestroy(pool), cudaErrorInvalidValue) << "it is the default one again";
  EXPECT_OK(cudaMemset(block, 0, mebibyte));
  EXPECT_OK(cudaFreeAsync(block, nullptr));
  EXPECT_OK(cudaDeviceSynchronize());
  expect_free_bytes(before);
}

TEST_F(Cuda, APoolBelongsToOneDeviceAndRecordsTheAccessOfOthers) {
  WEFT_NEEDS_TWO_DEVICES();
  cudaMemPool_t pool = make_pool(on_device(1));
  EXPECT_EQ(cudaDeviceSetMemPool(0, pool), cudaErrorInvalidValue);
  cudaMemAccessDesc access{{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtReadWrite};
  cudaMemAccessFlags flags{};
  EXPECT_OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtNone);
  EXPECT_OK(cudaMemPoolSetAccess(pool, &access, 1));
  EXPECT_OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtReadWrite);
}

TEST_F(Cuda, AGraphReusesWhatItHasFreedOnTheSamePathAndNoOther) {
  int* const result = make_managed<int>();
  cudaStream_t stream = make_stream();
  cudaStream_t side = make_stream();
  cudaGraph_t graph = capture(stream, [&] {
    EXPECT_OK(order(stream, side));
    int* const first = allocate(stream);
    EXPECT_OK(cudaFreeAsync(first, stream));
    int* const beside = allocate(side);
    EXPECT_NE(beside, first);
    EXPECT_EQ(allocate(stream), first);
    EXPECT_OK(cudaMemsetAsync(first, 0, sizeof(int), stream));
    EXPECT_OK(launch(append_digit, one_thread(stream), first, 6));
    EXPECT_OK(cudaMemcpyAsync(result, first, sizeof(int), cudaMemcpyDefault, stream));
    EXPECT_OK(cudaFreeAsync(first, stream));
    EXPECT_EQ(cudaFreeAsync(first, stream), cudaErrorInvalidValue);
    EXPECT_OK(cudaFreeAsync(beside, side));
    EXPECT_OK(order(side, stream));
  });
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_EQ(graph_bytes(), 0);

  run(executable);
  run(executable);

  EXPECT_EQ(*result, 6);
  EXPECT_EQ(graph_bytes(), 2 * mebibyte);
  EXPECT_OK(cudaDeviceGraphMemTrim(0));
  EXPECT_EQ(graph_bytes(), 0);
}

TEST_F(Cuda, WhatAGraphLeavesAllocatedMustBeFreedBeforeItsNextLaunch) {
  cudaGraph_t graph = make_graph();
  cudaMemAllocNodeParams request{.poolProps = on_device(0), .bytesize = mebibyte};
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &request));
  cudaGraph_t freeing = make_graph();
  EXPECT_OK(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, request.dptr));
  EXPECT_EQ(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, request.dptr), cudaErrorInvalidValue);
  cudaGraphExec_t allocator = instantiate(graph);
  cudaGraphExec_t freer = instantiate(freeing);
  EXPECT_EQ(cudaGraphLaunch(freer, nullptr), cudaErrorInvalidValue);

  run(allocator);
  EXPECT_EQ(cudaGraphLaunch(allocator, nullptr), cudaErrorInvalidValue);
  run(freer);
  run(allocator);
  EXPECT_OK(cudaFreeAsync(request.dptr, nullptr));
  EXPECT_EQ(cudaFree(request.dptr), cudaErrorInvalidValue);

  cudaGraphExec_t second = nullptr;
  EXPECT_EQ(cudaGraphInstantiate(&second, graph), cudaErrorNotSupported);
  EXPECT_EQ(cudaGraphClone(&freeing, graph), cudaErrorNotSupported);
  EXPECT_OK(cudaGraphExecDestroy(allocator));
  allocator = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  run(allocator);
  run(allocator);
}

TEST_F(Cuda, AGraphsAllocationOutlivesTheGraphAndATrim) {
  cudaStream_t stream = make_stream();
  int* block = nullptr;
  cudaGraph_t graph = capture(stream, [&] {
    block = allocate(stream);
    EXPECT_OK(cudaMemsetAsync(block, 0xff, mebibyte, stream));
  });
  cudaGraphExec_t executable = instantiate(graph);
  run(executable);

  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaGraphExecDestroy(executable));
  EXPECT_OK(cudaDeviceGraphMemTrim(0));

  EXPECT_THAT(download(block + 5000), ElementsAre(-1));
  EXPECT_OK(cudaFree(block));
  EXPECT_EQ(graph_bytes(), 0);
}

}  // namespace
}  // namespace weft::test
