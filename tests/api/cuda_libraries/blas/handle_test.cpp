#include <dlfcn.h>

#include <filesystem>
#include <thread>

#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr cublasOperation_t plain = CUBLAS_OP_N;
constexpr cublasStatus_t invalid = CUBLAS_STATUS_INVALID_VALUE;
constexpr cublasStatus_t unsupported = CUBLAS_STATUS_NOT_SUPPORTED;

auto count_threads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// Loading the library is when OpenBLAS would start its own.
const auto threads_at_start = count_threads();

TEST(CublasLibrary, ItsOpenBlasStartsNoThreadsAndIsHidden) {
  EXPECT_EQ(threads_at_start, 1);
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "cblas_sgemm"), nullptr);
  EXPECT_EQ(dlsym(RTLD_DEFAULT, "dgemm_"), nullptr);
}

TEST(CublasLibrary, ItNamesItsStatusesAndItsVersion) {
  EXPECT_STREQ(cublasGetStatusName(invalid), "CUBLAS_STATUS_INVALID_VALUE");
  EXPECT_STREQ(cublasGetStatusString(CUBLAS_STATUS_SUCCESS), "success");
  int major = 0;
  int version = 0;
  ASSERT_OK(cublasGetProperty(MAJOR_VERSION, &major));
  ASSERT_OK(cublasGetVersion(nullptr, &version));
  EXPECT_EQ(major, version / 10000);
}

/// Some of OpenBLAS's complex kernels would fault here.
TEST_F(Cublas, NothingIsReadPastTheEndOfAnArray) {
  const cuDoubleComplex one{1, 0};
  for (const int n : {1, 2, 3, 5, 6, 7, 18, 35}) {
    const BeforeGuardPage<cuDoubleComplex> a(n * n);
    const BeforeGuardPage<cuDoubleComplex> x(n);
    const BeforeGuardPage<cuDoubleComplex> y(n);
    std::fill_n(a.get(), n * n, one);
    std::fill_n(x.get(), n, one);
    for (const cublasOperation_t op : {plain, CUBLAS_OP_T, CUBLAS_OP_C}) {
      ASSERT_OK(cublasZgemv(handle, op, n, n, &one, a.get(), n, x.get(), 1, &one, y.get(), 1));
    }
    cuDoubleComplex product{};
    ASSERT_OK(cublasZdotc(handle, n, a.get() + n - 1, n, y.get(), 1, &product));
    EXPECT_EQ(product.x, 3 * n * n);
  }
}

TEST_F(Cublas, ABetaOfNanSpoilsARankUpdate) {
  const DeviceArray<float> a(8);
  const DeviceArray<float> c(8 * 8);
  const float one = 1;
  const float beta = NAN;
  ASSERT_OK(cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, plain, 8, 1, &one, a.get(), 8, &beta,
                        c.get(), 8));
  EXPECT_TRUE(std::isnan(c.read()[0]));
}

TEST_F(Cublas, AHandleKeepsItsSettings) {
  cudaStream_t its_stream = nullptr;
  cublasMath_t math{};
  cublasAtomicsMode_t atomics{};
  cublasPointerMode_t pointers{};
  int multiprocessors = 0;
  ASSERT_OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  ASSERT_OK(cublasSetAtomicsMode(handle, CUBLAS_ATOMICS_ALLOWED));
  ASSERT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  ASSERT_OK(cublasSetSmCountTarget(handle, 2));
  ASSERT_OK(cublasSetWorkspace(handle, nullptr, 0));
  ASSERT_OK(cublasGetStream(handle, &its_stream));
  ASSERT_OK(cublasGetMathMode(handle, &math));
  ASSERT_OK(cublasGetAtomicsMode(handle, &atomics));
  ASSERT_OK(cublasGetPointerMode(handle, &pointers));
  ASSERT_OK(cublasGetSmCountTarget(handle, &multiprocessors));
  EXPECT_EQ(its_stream, stream);
  EXPECT_EQ(math, CUBLAS_TF32_TENSOR_OP_MATH);
  EXPECT_EQ(atomics, CUBLAS_ATOMICS_ALLOWED);
  EXPECT_EQ(pointers, CUBLAS_POINTER_MODE_DEVICE);
  EXPECT_EQ(multiprocessors, 2);
}

TEST_F(Cublas, DestroyingAHandleWaitsForTheDevice) {
  Gate gate(stream);
  const std::jthread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    gate.open();
  });
  EXPECT_OK(cublasDestroy(handle));
  EXPECT_OK(cudaStreamQuery(stream));
  EXPECT_OK(cublasCreate(&handle));
}

TEST_F(Cublas, VectorsAndMatricesAreCopiedWithTheirSteps) {
  const std::array host{1, 2, 3, 4, 5, 6};
  const DeviceArray<int> device(6);
  std::array<int, 6> back{};
  ASSERT_OK(cublasSetVector(3, sizeof(int), host.data(), 2, device.get(), 1));
  ASSERT_OK(cublasSetVectorAsync(3, sizeof(int), host.data(), 1, device.get() + 3, 1, stream));
  ASSERT_OK(cublasGetMatrix(2, 2, sizeof(int), device.get(), 3, back.data(), 4));
  EXPECT_THAT(back, ElementsAre(1, 3, 0, 0, 1, 2));
  ASSERT_OK(cublasSetMatrix_64(3, 2, sizeof(int), host.data(), 3, device.get(), 3));
  ASSERT_OK(cublasGetVectorAsync(2, sizeof(int), device.get(), 5, back.data(), 3, stream));
  ASSERT_OK(cudaStreamSynchronize(stream));
  EXPECT_THAT(back, ElementsAre(1, 3, 0, 6, 1, 2));
  EXPECT_REFUSED(cublasGetVector(2, 4, device.get(), 0, back.data(), 1), invalid, "steps are 0");
}

TEST_F(Cublas, AFactorOnTheHostIsReadAtTheCallAndOneOnTheDeviceInItsTurn) {
  const DeviceArray<float> x(std::vector{1.0F, 2.0F});
  const DeviceArray<float> result(1);
  float factor = 3;
  Gate gate(stream);
  ASSERT_OK(cublasSscal(handle, 2, &factor, x.get(), 1));
  factor = 0;
  ASSERT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  ASSERT_OK(cublasSasum(handle, 2, x.get(), 1, result.get()));
  ASSERT_OK(cublasSscal(handle, 2, result.get(), x.get(), 1));
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  gate.open();
  EXPECT_THAT(x.read(), ElementsAre(27, 54));
}

TEST_F(Cublas, ACapturedCallRunsAtEachLaunchWithTheFactorsOfThatTime) {
  const Table a = random_table(12, 12);
  const Stored x = matrix(a);
  const Stored c = matrix(filled(12, 12, 0));
  const DeviceArray<float> factors(2);
  ASSERT_OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  const auto launch = capture([&] {
    EXPECT_OK(cublasSgemm(handle, plain, plain, 12, 12, 12, factors.get(), x, x.ld, x, x.ld,
                          factors.get() + 1, c, c.ld));
  });
  for (const float alpha : {2.0F, 3.0F}) {
    factors.write({alpha, 1});
    launch();
  }
  EXPECT_HOLDS(c, 5.0 * a * a);
}

TEST_F(Cublas, BadArgumentsAreRefusedWithTheirNumbers) {
  const DeviceArray<float> array(16);
  float* const x = array.get();
  const float one = 1;
  const auto gemm = [&](std::int64_t m, std::int64_t lda, const float* b) {
    return cublasSgemm_64(handle, plain, plain, m, 4, 4, &one, x, lda, b, 4, &one, x, lda);
  };
  EXPECT_REFUSED(gemm(-1, 4, x), invalid, "m is -1");
  EXPECT_REFUSED(gemm(4, 3, x), invalid, "the leading dimension of A is 3, and must be at least 4");
  EXPECT_REFUSED(gemm(4, 4, nullptr), invalid, "B is null");
  EXPECT_REFUSED(gemm(4, 1000, x), invalid, "A needs 12016 bytes");
  EXPECT_REFUSED(gemm(1L << 31, 1L << 31, x), unsupported, "m is 2147483648");
  EXPECT_REFUSED(cublasSgemv(handle, plain, 2, 2, &one, x, 2, x, 0, &one, x, 1), invalid,
                 "of x is 0");
  EXPECT_REFUSED(cublasSscal(handle, 2, nullptr, x, 1), invalid, "alpha is null");
  EXPECT_REFUSED(cublasSscal(nullptr, 2, &one, x, 1), CUBLAS_STATUS_NOT_INITIALIZED,
                 "not a live cuBLAS handle");
  EXPECT_REFUSED(cublasSsyr(handle, CUBLAS_FILL_MODE_FULL, 2, &one, x, 1, x, 2), invalid,
                 "2 is not a fill mode");
  EXPECT_REFUSED(cublasSgeam(handle, CUBLAS_OP_T, plain, 2, 2, &one, x, 2, &one, x, 2, x, 2),
                 invalid, "A is C");
  EXPECT_REFUSED(cublasGemmEx(handle, plain, plain, 2, 2, 2, &one, x, CUDA_R_16F, 2, x, CUDA_R_16BF,
                              2, &one, x, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                 unsupported, "does not multiply CUDA_R_16F by CUDA_R_16BF");
  EXPECT_REFUSED(cublasCopyEx(handle, 1, x, CUDA_R_8F_E4M3, 1, x, CUDA_R_8F_E4M3, 1), unsupported,
                 "data type 28");
  int info = 0;
  EXPECT_REFUSED(
      cublasSgetrsBatched(handle, plain, 4, 1, nullptr, 3, nullptr, nullptr, 4, &info, 0), invalid,
      "of A is 3");
  EXPECT_EQ(info, -5);
}

}  // namespace
}  // namespace weft::test
