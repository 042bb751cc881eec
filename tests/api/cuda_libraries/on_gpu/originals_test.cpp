// Runs on the NVIDIA device, with Weft's own driver and a folder that has only a mock of cuBLAS.

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusparse.h>

#include <thread>

#include "api/cuda_libraries/fixture.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Originals : public CudaLibrary {
 protected:
  Originals() {
    EXPECT_OK(cublasCreate(&handle));
    EXPECT_OK(cublasSetStream(handle, stream));
  }
  ~Originals() override { EXPECT_OK(cublasDestroy(handle)); }

  /// The factor is gone once the call has returned.
  cublasStatus_t set_first(float value) { return cublasSscal(handle, 1, &value, from.get(), 1); }
  cublasStatus_t copy(int count = 2) {
    return cublasScopy(handle, count, from.get(), 1, to.get(), 1);
  }

  cublasHandle_t handle = nullptr;
  DeviceArray<float> from{{1, 2}};
  DeviceArray<float> to{2};
};

TEST_F(Originals, TakeTheCallsInTheOrderOfTheStream) {
  EXPECT_OK(cudaMemsetAsync(from.get(), 0, 2 * sizeof(float), stream));
  EXPECT_OK(set_first(7));
  EXPECT_OK(copy());
  EXPECT_OK(cudaMemsetAsync(from.get(), 0, 2 * sizeof(float), stream));
  EXPECT_THAT(to.read(), ElementsAre(7, 0));
}

TEST_F(Originals, AHandleGivesBackTheStreamThatItWasGiven) {
  EXPECT_OK(copy());
  cudaStream_t found = nullptr;
  EXPECT_OK(cublasGetStream(handle, &found));
  EXPECT_EQ(found, stream);
  EXPECT_EQ(cublasSetStream(nullptr, stream), CUBLAS_STATUS_NOT_INITIALIZED);
}

TEST_F(Originals, ACallWaitsForAStreamThatWaitsForTheHost) {
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
  EXPECT_OK(cudaLaunchHostFunc(stream, pause, nullptr));
  EXPECT_OK(cudaMemsetAsync(from.get(), 0, 2 * sizeof(float), stream));
  EXPECT_OK(set_first(7));
  EXPECT_THAT(from.read(), ElementsAre(7, 0));
}

TEST_F(Originals, ACapturedCallRunsAtEachLaunchWithItsOwnArguments) {
  const auto launch = capture([&] {
    EXPECT_OK(set_first(7));
    EXPECT_EQ(copy(-1), CUBLAS_STATUS_INVALID_VALUE);
    EXPECT_OK(copy());
  });
  EXPECT_THAT(to.read(), ElementsAre(0, 0));
  for (const float second : {3.F, 4.F, 5.F}) {
    from.write({0, second});
    launch();
    EXPECT_THAT(to.read(), ElementsAre(7, second));
  }
  EXPECT_OK(set_first(8));
  EXPECT_THAT(from.read(), ElementsAre(8, 5));
}

TEST_F(Originals, AStreamAmongTheArgumentsIsTranslatedToo) {
  const float alpha = 9;
  EXPECT_OK(cublasLtMatmul(nullptr, nullptr, &alpha, nullptr, nullptr, nullptr, nullptr, nullptr,
                           nullptr, nullptr, to.get(), nullptr, nullptr, nullptr, 0, stream));
  EXPECT_THAT(to.read(), ElementsAre(9, 0));
}

TEST_F(Originals, WhatIsMissingIsNamed) {
  cusparseHandle_t sparse = nullptr;
  EXPECT_REFUSED(cusparseCreate(&sparse), CUSPARSE_STATUS_NOT_INITIALIZED,
                 "a GPU needs NVIDIA's own cuSPARSE, which is missing");
  EXPECT_REFUSED(cublasSswap(handle, 2, from.get(), 1, to.get(), 1), CUBLAS_STATUS_NOT_SUPPORTED,
                 "this release of NVIDIA's cuBLAS has no cublasSswap_v2");
}

}  // namespace
}  // namespace weft::test
