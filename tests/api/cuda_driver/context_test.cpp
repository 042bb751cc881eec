#include <cudaTypedefs.h>

#include <thread>

#include "api/cuda_driver/fixture.hpp"
#include "support/device.hpp"

namespace weft::test {
namespace {

TEST_F(Driver, ContextsFormAStack) {
  CUcontext second = nullptr;
  CUcontext popped = nullptr;
  EXPECT_OK(cuCtxCreate(&second, nullptr, CU_CTX_SCHED_YIELD, last_device()));
  EXPECT_EQ(current(), second);
  CUdevice device = -1;
  EXPECT_OK(cuCtxGetDevice(&device));
  EXPECT_EQ(device, last_device());

  EXPECT_OK(cuCtxPopCurrent(&popped));
  EXPECT_EQ(popped, second);
  EXPECT_EQ(current(), context_);
  EXPECT_OK(cuCtxGetDevice(&device));
  EXPECT_EQ(device, 0);

  EXPECT_OK(cuCtxPushCurrent(second));
  EXPECT_OK(cuCtxDestroy(second));
  EXPECT_EQ(current(), context_);
  EXPECT_REFUSED(cuCtxPushCurrent(second), INVALID_CONTEXT, "is not a live context");
}

TEST_F(Driver, ANewThreadHasNoContextUntilItSetsOne) {
  CUstream stream = make_stream();
  std::thread([&] {
    CUdeviceptr block = 0;
    EXPECT_EQ(current(), nullptr);
    EXPECT_REFUSED(cuMemAlloc(&block, 4), INVALID_CONTEXT,
                   "cuMemAlloc returns CUDA_ERROR_INVALID_CONTEXT: this thread has no current");
    EXPECT_REFUSED(cuStreamSynchronize(nullptr), INVALID_CONTEXT, "cuCtxSetCurrent");
    EXPECT_REFUSED(cuCtxPopCurrent(nullptr), INVALID_CONTEXT, "no context to pop");
    EXPECT_OK(cuStreamSynchronize(stream));
    EXPECT_OK(cuCtxSetCurrent(context_));
    EXPECT_OK(cuMemAlloc(&block, 4));
  }).join();
}

TEST_F(Driver, AContextThatAnotherThreadDestroysIsRefused) {
  std::thread([&] { EXPECT_OK(cuCtxDestroy(context_)); }).join();
  EXPECT_REFUSED(cuCtxSynchronize(), CONTEXT_IS_DESTROYED, "has been destroyed");
  EXPECT_OK(cuCtxPopCurrent(nullptr));
  context_ = nullptr;
}

TEST_F(Driver, AContextTakesWithItWhatWasMadeInItAndNothingElse) {
  const CUdeviceptr kept = upload({1});
  CUcontext second = nullptr;
  EXPECT_OK(cuCtxCreate(&second, 0, 0));
  const CUdeviceptr block = upload({2});
  CUstream stream = make_stream();
  CUfunction add = function_of(load_cubin(), "add");
  CUcontext owner = nullptr;
  EXPECT_OK(cuStreamGetCtx(stream, &owner));
  EXPECT_EQ(owner, second);

  EXPECT_OK(cuCtxDestroy(second));

  EXPECT_REFUSED(cuMemFree(block), INVALID_VALUE, "has been freed already");
  EXPECT_REFUSED(cuStreamQuery(stream), INVALID_HANDLE, "is not a live stream");
  EXPECT_REFUSED(launch_add(add, kept, 1), INVALID_HANDLE, "the handle of a loaded one");
  EXPECT_THAT(download(kept), ElementsAre(1));
}

TEST_F(Driver, ANewContextRecoversFromAFault) {
  WEFT_ONLY_ON_CPU("a GPU is lost to the process");
  testing::internal::CaptureStderr();
  launch_add(function_of(load_cubin(), "add"), 0, 1);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("'add'"));

  EXPECT_OK(cuCtxDestroy(context_));
  EXPECT_OK(cuCtxCreate(&context_, 0, 0));
  EXPECT_THAT(download(upload({3})), ElementsAre(3));
}

TEST_F(Driver, APrimaryContextIsReleasedAndNotDestroyed) {
  CUcontext primary = nullptr;
  EXPECT_OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT_REFUSED(cuCtxDestroy(primary), INVALID_CONTEXT, "cuDevicePrimaryCtxRelease");
  EXPECT_OK(cuDevicePrimaryCtxRelease(0));
  EXPECT_REFUSED(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT, "has not been retained");
}

TEST_F(Driver, ResultsHaveNamesAndMeanings) {
  const char* text = nullptr;
  EXPECT_OK(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_INVALID_PTX");
  EXPECT_OK(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "out of memory");
  EXPECT_REFUSED(cuGetErrorString(static_cast<CUresult>(77), &text), INVALID_VALUE, "77");
  EXPECT_EQ(text, nullptr);
}

TEST_F(Driver, AFunctionIsFoundInTheFormOfTheReleaseThatIsAskedFor) {
  void* function = nullptr;
  CUdriverProcAddressQueryResult status{};
  CUcontext made = nullptr;
  EXPECT_OK(cuGetProcAddress("cuCtxCreate", &function, 11000, 0, &status));
  EXPECT_OK(reinterpret_cast<PFN_cuCtxCreate_v3020>(function)(&made, 0, 0));
  EXPECT_OK(cuCtxDestroy(made));
  EXPECT_OK(cuGetProcAddress("cuCtxCreate", &function, 12000, 0, &status));
  EXPECT_REFUSED(reinterpret_cast<PFN_cuCtxCreate_v11040>(function)(&made, nullptr, 0, 0, 77),
                 INVALID_DEVICE, "there is no device 77");

  EXPECT_OK(cuGetProcAddress("cuMemAllocAsync", &function, 11000, 0, &status));
  EXPECT_EQ(status, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  EXPECT_OK(cuGetProcAddress("cuTexRefCreate", &function, 12000, 0, &status));
  EXPECT_EQ(status, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  EXPECT_EQ(function, nullptr);
  EXPECT_REFUSED(cuGetProcAddress("cuInit", &function, 13000, 0, &status), INVALID_VALUE,
                 "as in CUDA 13.0");
}

}  // namespace
}  // namespace weft::test
