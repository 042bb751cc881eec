#include "api/cuda/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

TEST_F(Cuda, AKernelGetsItsShapeAndItsArguments) {
  auto* const shapes = make_managed<dim3>(2);
  auto* const sum = make_managed<double>();
  EXPECT_OK(launch(write_shape, {{2, 3, 4}, {5, 1, 7}}, shapes));
  EXPECT_OK(launch(sum_mixed, one_thread(), 1, Mixed{2, 0.5, {0, 0, 40}}, 300, sum));
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_THAT(
      (std::vector{shapes[0].x, shapes[0].y, shapes[0].z, shapes[1].x, shapes[1].y, shapes[1].z}),
      ElementsAre(2, 3, 4, 5, 1, 7));
  EXPECT_EQ(*sum, 343.5);
}

TEST_F(Cuda, ShapesThatAGpuRefusesAreRefusedAndNotSticky) {
  const std::vector<cudaLaunchConfig_t> refused{
      {0, 1},          {1, 0},          {1, 1025},     {1, {32, 33}},
      {1, {1, 1, 65}}, {{1, 65536}, 1}, {1U << 31, 1}, {1, {1U << 16, 1U << 16}}};
  for (const cudaLaunchConfig_t& config : refused) {
    EXPECT_EQ(launch(assert_positive, config, 1), cudaErrorInvalidConfiguration);
  }
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
  EXPECT_OK(launch(assert_positive, {1, 1024}, 1));
  EXPECT_OK(cudaDeviceSynchronize());
}

TEST_F(Cuda, LaunchBoundsLimitTheBlock) {
  cudaFuncAttributes attributes;
  EXPECT_OK(cudaFuncGetAttributes(&attributes, at_most_64_threads));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 64);
  EXPECT_OK(launch(at_most_64_threads, {1, 64}));
  EXPECT_EQ(launch(at_most_64_threads, {1, 65}), cudaErrorInvalidValue);
}

TEST_F(Cuda, OnlyAKernelWithItsArgumentsIsLaunched) {
  EXPECT_EQ(cudaLaunchKernel(&std::abort, 1, 1, nullptr), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaLaunchKernel(static_cast<void*>(nullptr), 1, 1, nullptr),
            cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaLaunchKernel(add, 1, 1, nullptr), cudaErrorInvalidValue);
}

TEST_F(Cuda, AStreamOfAnotherDeviceTakesNoLaunch) {
  WEFT_NEEDS_TWO_DEVICES();
  cudaStream_t stream = make_stream();
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_EQ(launch(at_most_64_threads, one_thread(stream)), cudaErrorInvalidResourceHandle);
}

TEST_F(Cuda, MoreThan48KibOfSharedMemoryTakesAnOptIn) {
  const size_t most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  constexpr auto opt_in = cudaFuncAttributeMaxDynamicSharedMemorySize;
  int* const values = upload({1, 2, 3});
  EXPECT_OK(launch(reverse_in_static, {1, 3, 47 << 10}, values));
  EXPECT_EQ(launch(reverse_in_static, {1, 3, (47 << 10) + 1}, values), cudaErrorInvalidValue);
  EXPECT_THAT(download(values, 3), ElementsAre(3, 2, 1));

  EXPECT_EQ(launch(reverse_in_dynamic, {1, 3, most}, values, most / 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFuncSetAttribute(reverse_in_dynamic, opt_in, most + 1), cudaErrorInvalidValue);
  EXPECT_OK(cudaFuncSetAttribute(reverse_in_dynamic, opt_in, most));
  EXPECT_OK(launch(reverse_in_dynamic, {1, 3, most}, values, most / 4));
  EXPECT_THAT(download(values, 3), ElementsAre(1, 2, 3));
}

int blocks(int threads, size_t shared_bytes) {
  int count = -1;
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, reverse_in_static, threads,
                                                          shared_bytes));
  return count;
}

TEST_F(Cuda, OccupancyIsLimitedByThreadsBlocksAndSharedMemory) {
  const int per_block = (32 << 10) + attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  EXPECT_EQ(blocks(1, 0), attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
  EXPECT_EQ(blocks(225, 0), attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 256);
  EXPECT_EQ(blocks(32, 31 << 10),
            attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / per_block);
  EXPECT_EQ(blocks(32, 48 << 10), 0);
}

TEST_F(Cuda, TheCpuHasTheOccupancyOfComputeCapability75) {
  WEFT_ONLY_ON_CPU("a GPU has its own limits");
  EXPECT_EQ(blocks(1, 0), 16);
  EXPECT_EQ(blocks(225, 0), 4);
  EXPECT_EQ(blocks(32, 31 << 10), 2);

  int grid = 0;
  int block = 0;
  int multiprocessors = 0;
  EXPECT_OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, add, 0, 600));
  EXPECT_EQ(block, 512);
  EXPECT_EQ(grid, 2 * multiprocessors);

  size_t available = 0;
  EXPECT_OK(cudaOccupancyAvailableDynamicSMemPerBlock(&available, reverse_in_static, 2, 32));
  EXPECT_EQ(available, 31U << 10);
}

TEST_F(Cuda, ACooperativeGridMustBeResident) {
  int each = 0;
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, assert_positive, 512, 0));
  const int resident = each * attribute(cudaDevAttrMultiProcessorCount);
  int value = 1;
  void* arguments[] = {&value};
  EXPECT_OK(cudaLaunchCooperativeKernel(assert_positive, resident, 512, arguments));
  EXPECT_EQ(cudaLaunchCooperativeKernel(assert_positive, resident + 1, 512, arguments),
            cudaErrorCooperativeLaunchTooLarge);
  EXPECT_OK(cudaDeviceSynchronize());
}

TEST_F(Cuda, ClustersAreRefusedByName) {
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  testing::internal::CaptureStderr();
  EXPECT_EQ(launch(at_most_64_threads, {2, 1, 0, nullptr, &cluster, 1}), cudaErrorNotSupported);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("clusters"));
}

int read_counter() {
  int value = 0;
  EXPECT_OK(cudaMemcpyFromSymbol(&value, counter_symbol, sizeof value, 0, cudaMemcpyDeviceToHost));
  return value;
}

TEST_F(Cuda, EachDeviceHasItsOwnVariablesAndAllShareTheManagedOnes) {
  const int step = 30;
  EXPECT_EQ(*tally, 100);
  EXPECT_OK(
      cudaMemcpyToSymbol(table_symbol, &step, sizeof step, sizeof step, cudaMemcpyHostToDevice));
  EXPECT_OK(launch(bump_variables, one_thread()));
  EXPECT_EQ(read_counter(), 37);
  EXPECT_EQ(*tally, 130);

  if (device_count() > 1) {
    EXPECT_OK(cudaSetDevice(1));
    EXPECT_OK(launch(bump_variables, one_thread()));
    EXPECT_EQ(read_counter(), 9);
    EXPECT_EQ(*tally, 132);
  }

  EXPECT_OK(cudaDeviceReset());
  EXPECT_EQ(read_counter(), 7);
}

TEST_F(Cuda, AVariableHasAnAddressAndBounds) {
  void* table = nullptr;
  size_t bytes = 0;
  EXPECT_OK(cudaGetSymbolAddress(&table, table_symbol));
  EXPECT_OK(cudaGetSymbolSize(&bytes, table_symbol));
  EXPECT_EQ(bytes, 16U);
  EXPECT_THAT(download(static_cast<int*>(table), 4), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(cudaFree(table), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(table_symbol, &bytes, 8, 12, cudaMemcpyHostToDevice),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(table_symbol, &bytes, 8, 0, cudaMemcpyDeviceToHost),
            cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemcpyToSymbol("table", &bytes, 4), cudaErrorInvalidSymbol);
}

}  // namespace
}  // namespace weft::test
