#include <cuda.h>
#include <cuda_profiler_api.h>

#include <cstring>
#include <future>
#include <nvtx3/nvtx3.hpp>
#include <thread>

#include "api/cuda/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

using testing::AllOf;
using testing::HasSubstr;

TEST_F(Cuda, PresentsCuda128AndADeviceThatAgreesWithItsAttributes) {
  int version = 0;
  EXPECT_OK(cudaRuntimeGetVersion(&version));
  EXPECT_EQ(version, 12080);
  EXPECT_EQ(version, CUDA_VERSION);

  cudaDeviceProp device;
  EXPECT_OK(cudaGetDeviceProperties(&device, 0));
  EXPECT_GE(device.major, 7);
  EXPECT_EQ(attribute(cudaDevAttrComputeCapabilityMajor), device.major);
  EXPECT_THAT(device.maxThreadsDim, ElementsAre(1024, 1024, 64));
  EXPECT_EQ(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), device.sharedMemPerBlockOptin);
  EXPECT_EQ(attribute(cudaDevAttrMultiProcessorCount), device.multiProcessorCount);
  EXPECT_EQ(attribute(cudaDevAttrWarpSize), 32);
  EXPECT_EQ(attribute(cudaDevAttrMaxTexture2DHeight), device.maxTexture2D[1]);
  EXPECT_EQ(attribute(cudaDevAttrMaxTexture1DMipmappedWidth), 0);
  EXPECT_EQ(cudaDeviceGetAttribute(&version, cudaDevAttrMax, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDeviceProperties(&device, device_count()), cudaErrorInvalidDevice);
  int count = 0;
  EXPECT_OK(cudaGetDeviceCount(&count));
  EXPECT_EQ(count, device_count());
}

TEST_F(Cuda, TheCpuHasComputeCapability75) {
  WEFT_ONLY_ON_CPU("a GPU has its own");
  cudaDeviceProp device;
  EXPECT_OK(cudaGetDeviceProperties(&device, 0));
  EXPECT_THAT(device.name, HasSubstr("Weft"));
  EXPECT_EQ((device.major * 10) + device.minor, 75);
  EXPECT_EQ(device.sharedMemPerBlockOptin, 65536U);
}

TEST_F(Cuda, DevicesHaveTheirOwnIdentities) {
  WEFT_NEEDS_TWO_DEVICES();
  cudaDeviceProp first;
  cudaDeviceProp second;
  EXPECT_OK(cudaGetDeviceProperties(&first, 0));
  EXPECT_OK(cudaGetDeviceProperties(&second, 1));
  EXPECT_NE(std::memcmp(&first.uuid, &second.uuid, sizeof first.uuid), 0);
}

TEST_F(Cuda, ADeviceIsFoundByItsPlaceOnTheBus) {
  char id[13];
  int found = -1;
  EXPECT_OK(cudaDeviceGetPCIBusId(id, sizeof id, last_device()));
  EXPECT_OK(cudaDeviceGetByPCIBusId(&found, id));
  EXPECT_EQ(found, last_device());
  EXPECT_EQ(cudaDeviceGetByPCIBusId(&found, "7f:1f.0"), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaDeviceGetByPCIBusId(&found, "gpu"), cudaErrorInvalidValue);
}

TEST_F(Cuda, TheCurrentDeviceAndTheLastErrorBelongToAThread) {
  EXPECT_OK(cudaSetDevice(last_device()));
  EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  int device = -1;
  std::thread([&] {
    EXPECT_OK(cudaGetLastError());
    EXPECT_OK(cudaGetDevice(&device));
  }).join();
  EXPECT_EQ(device, 0);

  EXPECT_OK(cudaGetDevice(&device));
  EXPECT_EQ(device, last_device());
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_OK(cudaGetLastError());
}

TEST_F(Cuda, ErrorsHaveNamesAndMeanings) {
  EXPECT_STREQ(cudaGetErrorName(cudaErrorInvalidPtx), "cudaErrorInvalidPtx");
  EXPECT_STREQ(cudaGetErrorString(cudaErrorInvalidValue), "invalid argument");
  EXPECT_STREQ(cudaGetErrorString(cudaErrorInvalidChannelDescriptor), "invalid channel descriptor");
  EXPECT_STREQ(cudaGetErrorString(static_cast<cudaError_t>(1234)), "unrecognized error code");
}

TEST_F(Cuda, LimitsAndFlagsLastUntilAReset) {
  size_t limit = 0;
  unsigned flags = 0;
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  EXPECT_OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  EXPECT_OK(cudaThreadGetLimit(&limit, cudaLimitStackSize));
  EXPECT_OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(limit, 8192U);
  EXPECT_EQ(flags, unsigned{cudaDeviceScheduleYield | cudaDeviceMapHost});
  EXPECT_EQ(cudaSetDeviceFlags(cudaDeviceScheduleMask), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceSetLimit(static_cast<cudaLimit>(7), 1), cudaErrorUnsupportedLimit);

  EXPECT_OK(cudaThreadExit());
  EXPECT_OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  EXPECT_EQ(limit, 1024U);
}

TEST_F(Cuda, TheHeapLimitBoundsMallocInKernels) {
  WEFT_IN_OWN_PROCESS();  // A GPU's heap has its size for good once a kernel has used it.
  int* const succeeded = make_managed<int>(2);
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  EXPECT_OK(launch(try_malloc, one_thread(), 128 << 20, &succeeded[0]));
  EXPECT_OK(launch(try_malloc, one_thread(), 16 << 20, &succeeded[1]));
  EXPECT_THAT(download(succeeded, 2), ElementsAre(0, 1));
}

TEST_F(Cuda, TheHeapCanBeResizedWhileItIsEmpty) {
  WEFT_ONLY_ON_CPU("a GPU's heap has its size for good once a kernel has used it");
  int* const succeeded = make_managed<int>(2);
  EXPECT_OK(launch(try_malloc, one_thread(), 16 << 20, &succeeded[0]));
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  EXPECT_OK(launch(try_malloc, one_thread(), 16 << 20, &succeeded[1]));
  EXPECT_THAT(download(succeeded, 2), ElementsAre(0, 1));

  EXPECT_OK(launch(leak, one_thread()));
  EXPECT_EQ(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20), cudaErrorInvalidValue);
}

TEST_F(Cuda, AResetSparesOtherDevices) {
  WEFT_NEEDS_TWO_DEVICES();
  EXPECT_OK(cudaSetDevice(1));
  const int* const kept = upload({5});
  EXPECT_OK(cudaSetDevice(0));

  EXPECT_OK(cudaDeviceReset());

  EXPECT_THAT(download(kept), ElementsAre(5));
}

TEST_F(Cuda, AResetEndsAllThatTheDeviceHad) {
  int* const block = upload({1});
  cudaStream_t stream = make_stream();
  cudaEvent_t event = make_event();

  EXPECT_OK(cudaDeviceReset());

  EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorInvalidResourceHandle);
}

TEST_F(Cuda, AFaultStopsWhatIsBehindItAndIsSticky) {
  WEFT_IN_OWN_PROCESS();
  int* const later = make_pinned_int();
  {
    const Gate gate(nullptr);
    EXPECT_OK(launch(add, one_thread(), nullptr, 1));
    EXPECT_OK(launch(append_digit, one_thread(), later, 1));
    EXPECT_OK(cudaGetLastError());
  }
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(*later, 0);

  void* block = nullptr;
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaMalloc(&block, 4), cudaErrorIllegalAddress);
}

TEST_F(Cuda, AFaultNamesItsKernelOnceSparesOtherDevicesAndEndsWithAReset) {
  WEFT_ONLY_ON_CPU("a GPU does not say which kernel faulted, and is lost to the process");
  testing::internal::CaptureStderr();
  EXPECT_OK(launch(add, one_thread(), nullptr, 1));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_THAT(said, HasSubstr("kernels::add"));
  EXPECT_EQ(said.find("kernels::add"), said.rfind("kernels::add"));

  void* block = nullptr;
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_OK(cudaMalloc(&block, 4));
  EXPECT_OK(cudaSetDevice(0));

  EXPECT_OK(cudaDeviceReset());
  EXPECT_OK(cudaGetLastError());
  int* const values = upload({1});
  EXPECT_OK(launch(add, one_thread(), values, 1));
  EXPECT_THAT(download(values), ElementsAre(2));
}

TEST_F(Cuda, AFailedAssertionReachesCallbacksAndSkipsHostFunctions) {
  WEFT_IN_OWN_PROCESS();
  // A wait that finds the device lost returns at once, perhaps before the callback.
  static std::promise<cudaError_t> status;
  bool has_run = false;
  testing::internal::CaptureStderr();
  {
    const Gate gate(nullptr);
    EXPECT_OK(launch(assert_positive, one_thread(), 0));
    EXPECT_OK(cudaLaunchHostFunc(
        nullptr, [](void* flag) { *static_cast<bool*>(flag) = true; }, &has_run));
    EXPECT_OK(cudaStreamAddCallback(
        nullptr, [](cudaStream_t, cudaError_t code, void*) { status.set_value(code); }, nullptr,
        0));
  }
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaErrorAssert);
  EXPECT_EQ(status.get_future().get(), cudaErrorAssert);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("assert_positive"), HasSubstr("value > 0")));
  EXPECT_FALSE(has_run);
}

TEST_F(Cuda, AKernelThatStraysFarOrUsesFreedMemoryFaults) {
  WEFT_ONLY_ON_CPU("a GPU's driver decides what is mapped");
  testing::internal::CaptureStderr();
  for (const std::ptrdiff_t offset : {1 << 29, -(1 << 29)}) {
    EXPECT_OK(launch(add, one_thread(), upload({0}) + offset, 1));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT_OK(cudaDeviceReset());
  }
  int* const freed = upload(std::vector<int>(1 << 18));
  EXPECT_OK(cudaFree(freed));
  EXPECT_OK(launch(add, one_thread(), freed, 1));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  testing::internal::GetCapturedStderr();
}

TEST_F(Cuda, PeerAccessIsEnabledOnceAndInOneDirection) {
  WEFT_NEEDS_TWO_DEVICES();
  int can = 0;
  EXPECT_OK(cudaDeviceCanAccessPeer(&can, 0, 1));
  if (can == 0 && !on_cpu()) GTEST_SKIP() << "the first two GPUs are not peers";
  EXPECT_EQ(can, 1);
  EXPECT_OK(cudaDeviceCanAccessPeer(&can, 0, 0));
  EXPECT_EQ(can, 0);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorInvalidDevice);
  EXPECT_OK(cudaDeviceEnablePeerAccess(1, 0));
  EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaErrorPeerAccessAlreadyEnabled);
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_EQ(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
}

TEST_F(Cuda, AKernelThatIsGivenAPeersMemoryWithoutAccessIsWarnedOf) {
  WEFT_ONLY_ON_CPU("on a GPU it faults");
  int* const values = upload({1});
  EXPECT_OK(cudaSetDevice(1));
  EXPECT_OK(cudaDeviceEnablePeerAccess(0, 0));
  testing::internal::CaptureStderr();
  EXPECT_OK(launch(add, one_thread(), values, 1));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(download(values), ElementsAre(2));

  EXPECT_OK(cudaDeviceDisablePeerAccess(0));
  testing::internal::CaptureStderr();
  EXPECT_OK(launch(add, one_thread(), values, 1));
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("cudaDeviceEnablePeerAccess"));
}

TEST_F(Cuda, ProfilerAndNvtxCallsAreAccepted) {
  NVTX3_FUNC_RANGE();
  const nvtx3::v1::scoped_range range{"test", nvtx3::rgb{1, 2, 3}};
  EXPECT_OK(cudaProfilerStart());
  EXPECT_EQ(nvtxRangePushA("inner"), NVTX_NO_PUSH_POP_TRACKING);
  EXPECT_EQ(nvtxRangePop(), NVTX_NO_PUSH_POP_TRACKING);
  EXPECT_OK(cudaProfilerStop());
}

}  // namespace
}  // namespace weft::test
