#include <cooperative_groups.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cassert>
#include <csignal>

#include "compiler/cuda_model/words.cuh"
#include "support/twin.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

__device__ unsigned calls_so_far() {
  static unsigned count = 10;
  return count++;
}

__managed__ unsigned managed[2] = {3, 4};
__constant__ unsigned factor = 2;

template <int index>
__global__ void use_variables(unsigned* out) {
  out[index] = calls_so_far();
  managed[index] *= factor;
}

TEST(Variables, AllKernelsOfAProgramShareThem) {
  managed[1] += 1;
  const Words out = words_after(2, [](unsigned* out) {
    use_variables<0><<<1, 1>>>(out);
    const unsigned three = 3;
    cudaMemcpyToSymbol(factor, &three, sizeof three);
    use_variables<1><<<1, 1>>>(out);
  });

  EXPECT_EQ(out, (Words{10, 11}));
  EXPECT_THAT(managed, testing::ElementsAre(6, 15));
}

__global__ void store_at(unsigned* address) { address[rank_in_grid()] = 1; }

/// Returns what was said about the failure. The CPU must work again after a reset.
template <class Launch>
std::string expect_failure(cudaError_t error, Launch launch) {
  testing::internal::CaptureStderr();
  launch();
  EXPECT_EQ(cudaDeviceSynchronize(), error);
  const std::string message = testing::internal::GetCapturedStderr();
  if (on_cpu()) {
    EXPECT_EQ(cudaDeviceReset(), cudaSuccess);
    cudaGetLastError();
    EXPECT_EQ(words_after(64, [](unsigned* out) { store_at<<<2, 32>>>(out); }), Words(64, 1));
  }
  return message;
}

TEST(Faults, AStoreToUnmappedMemoryNamesItsKernel) {
  WEFT_ONLY_ON_CPU("a GPU does not say which kernel faulted, or where");
  EXPECT_THAT(expect_failure(cudaErrorIllegalAddress, [] { store_at<<<500, 64>>>(nullptr); }),
              AllOf(HasSubstr("store_at(unsigned int*)"), HasSubstr("touched address"),
                    HasSubstr("`weft check`")));
}

__global__ void store_at_null() { *static_cast<volatile int*>(nullptr) = 1; }

TEST(Faults, AStoreToNullIsNotOptimisedAway) {
  WEFT_IN_OWN_PROCESS();
  expect_failure(cudaErrorIllegalAddress, [] { store_at_null<<<1, 1>>>(); });
}

__global__ void insist(unsigned limit) {
  for (int trip = 0; trip < 3; ++trip) {
    assert(trip < 2 || rank_in_grid() < limit);
    __syncthreads();
  }
}

TEST(Faults, AnAssertionNamesItsThread) {
  WEFT_IN_OWN_PROCESS();
  EXPECT_THAT(expect_failure(cudaErrorAssert, [] { insist<<<3, dim3(20, 2)>>>(119); }),
              HasSubstr("block: [2,0,0], thread: [19,1,0] Assertion `trip < 2 || "));
}

__device__ unsigned descend(unsigned depth) {
  volatile unsigned padding[40] = {depth};
  return depth == 0 ? 0 : descend(depth + 1) + padding[depth % 40];
}

__global__ void overflow(unsigned depth) { managed[0] = descend(depth); }

TEST(Faults, EndlessRecursionIsReported) {
  WEFT_ONLY_ON_CPU("a GPU does not check its stacks");
  EXPECT_THAT(expect_failure(cudaErrorIllegalAddress, [] { overflow<<<4, 1>>>(1); }),
              HasSubstr("ran out of stack"));
}

__global__ void wait_for_the_fallen(volatile unsigned* nowhere) {
  __shared__ volatile unsigned never;
  never = 0;
  if (blockIdx.x == 0) *nowhere = 1;
  while (never == 0) {
  }
}

__global__ void meet_the_fallen(unsigned* nowhere) {
  if (blockIdx.x == 2) *nowhere = 1;
  for (int trip = 0; trip < 3; ++trip) cooperative_groups::this_grid().sync();
}

TEST(Faults, NoBlockGoesOnWaitingForOneThatHasFailed) {
  WEFT_ONLY_ON_CPU("a GPU must never be left with a kernel that waits for ever");
  expect_failure(cudaErrorIllegalAddress, [] { wait_for_the_fallen<<<8, 2>>>(nullptr); });
  expect_failure(cudaErrorIllegalAddress, [] {
    unsigned* nowhere = nullptr;
    void* arguments[] = {&nowhere};
    cudaLaunchCooperativeKernel(meet_the_fallen, 4, 8, arguments);
  });
}

TEST(Faults, NoKernelGoesOnWaitingAfterAFaultInAnotherStream) {
  WEFT_ONLY_ON_CPU("a GPU must never be left with a kernel that waits for ever");
  expect_failure(cudaErrorIllegalAddress, [] {
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
    wait_for_the_fallen<<<1, 1, 0, streams[0]>>>(managed);
    store_at<<<1, 1, 0, streams[1]>>>(nullptr);
  });
}

__global__ void store_late(unsigned* address) {
  __nanosleep(20'000'000);
  *address = 7;
}

TEST(Devices, ACopyWaitsForTheDeviceThatOwnsItsSource) {
  WEFT_NEEDS_TWO_DEVICES();
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  unsigned* remote = nullptr;
  cudaMalloc(&remote, sizeof *remote);
  store_late<<<1, 1>>>(remote);
  cudaSetDevice(0);
  const auto fetch = [&](unsigned* out) {
    cudaMemcpy(out, remote, sizeof *out, cudaMemcpyDefault);
  };

  EXPECT_EQ(words_after(1, fetch), Words{7});
  cudaFree(remote);
}

TEST(Faults, AGridBarrierNeedsACooperativeLaunch) {
  WEFT_IN_OWN_PROCESS();
  const std::string said =
      expect_failure(cudaErrorLaunchFailure, [] { meet_the_fallen<<<2, 8>>>(nullptr); });
  if (on_cpu()) {
    EXPECT_THAT(said, HasSubstr("not cooperative"));
  }
}

__global__ void store_once(unsigned* address) { *address = 1; }

TEST(Faults, RecoveryOutlivesAFrameworkThatResetsTheHandlers) {
  WEFT_ONLY_ON_CPU("a GPU's faults are not signals");
  words_after(1, [](unsigned* out) { store_at<<<1, 1>>>(out); });
  std::signal(SIGSEGV, SIG_DFL);

  expect_failure(cudaErrorIllegalAddress, [] { store_once<<<1, 1>>>(nullptr); });
}

void fault_on_the_host_after_a_kernel() {
  std::signal(SIGSEGV, [](int) { std::_Exit(42); });
  words_after(1, [](unsigned* out) { store_at<<<1, 1>>>(out); });
  *static_cast<volatile int*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

TEST(FaultsDeathTest, AFaultOnTheHostGoesToItsOwnHandler) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fault_on_the_host_after_a_kernel(), testing::ExitedWithCode(42), "");
}

}  // namespace
}  // namespace weft::test
