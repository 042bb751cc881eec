
#include <algorithm>

#include "api/cuda_libraries/solver/fixture.hpp"

namespace weft::test {
namespace {

constexpr cusolverStatus_t invalid = CUSOLVER_STATUS_INVALID_VALUE;
constexpr cusolverStatus_t not_supported = CUSOLVER_STATUS_NOT_SUPPORTED;

class SolverCall : public Solver {
 protected:
  cusolverStatus_t potrf(cublasFillMode_t uplo, int n, double* matrix, int lda) {
    return cusolverDnDpotrf(handle, uplo, n, matrix, lda, nullptr, 0, info.get());
  }

  cusolverStatus_t syevj() {
    return cusolverDnDsyevj(handle, with_vectors, lower, 2, a.get(), 2, w.get(), nullptr, 0,
                            info.get(), jacobi);
  }

  DeviceArray<double> a{std::vector<double>{4, 2, 2, 10}};
  DeviceArray<double> w{2};
};

TEST_F(SolverCall, AHandleKeepsItsSettings) {
  cudaStream_t current = nullptr;
  EXPECT_OK(cusolverDnGetStream(handle, &current));
  EXPECT_EQ(current, stream);

  cusolverDeterministicMode_t mode = CUSOLVER_DETERMINISTIC_RESULTS;
  EXPECT_OK(cusolverDnSetDeterministicMode(handle, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
  EXPECT_OK(cusolverDnGetDeterministicMode(handle, &mode));
  EXPECT_EQ(mode, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
  EXPECT_OK(cusolverDnSetAdvOptions(params, CUSOLVERDN_GETRF, CUSOLVER_ALG_1));
}

TEST_F(SolverCall, NullSettingsMayBeDestroyed) {
  EXPECT_OK(cusolverDnDestroyParams(nullptr));
  EXPECT_OK(cusolverDnDestroySyevjInfo(nullptr));
  EXPECT_OK(cusolverDnDestroyGesvdjInfo(nullptr));
}

TEST_F(SolverCall, ANegativeLimitOnSweepsMeansTheDefault) {
  ASSERT_OK(cusolverDnXsyevjSetMaxSweeps(jacobi, -1));
  ASSERT_OK(syevj());
  EXPECT_EQ(take_info(), 0);
}

TEST_F(SolverCall, TheVersionIsThatOfTheHeader) {
  int value = 0;
  EXPECT_OK(cusolverGetVersion(&value));
  EXPECT_EQ(value, CUSOLVER_VERSION);
  EXPECT_OK(cusolverGetProperty(MINOR_VERSION, &value));
  EXPECT_EQ(value, CUSOLVER_VER_MINOR);
}

TEST_F(SolverCall, TheWorkAndItsInfoWaitForTheStream) {
  Gate gate(stream);
  ASSERT_OK(potrf(lower, 2, a.get(), 2));
  EXPECT_EQ(*info.get(), unwritten);
  EXPECT_EQ(*a.get(), 4);
  gate.open();
  EXPECT_EQ(take_info(), 0);
  EXPECT_EQ(a.read(), (std::vector<double>{2, 1, 2, 3}));
}

TEST_F(SolverCall, SoDoesTheInfoOfARefusal) {
  Gate gate(stream);
  EXPECT_REFUSED(potrf(lower, 2, a.get(), 1), invalid, "lda is 1, and must be at least 2");
  EXPECT_EQ(*info.get(), unwritten);
  gate.open();
  EXPECT_EQ(take_info(), -4);
}

TEST_F(SolverCall, WorkOutlivesItsHandleAndItsSettings) {
  Gate gate(stream);
  ASSERT_OK(syevj());
  EXPECT_OK(cusolverDnXsyevjSetTolerance(jacobi, 1));
  EXPECT_OK(cusolverDnDestroySyevjInfo(jacobi));
  EXPECT_OK(cusolverDnDestroy(handle));
  EXPECT_OK(cusolverDnCreate(&handle));
  EXPECT_OK(cusolverDnCreateSyevjInfo(&jacobi));
  gate.open();
  EXPECT_EQ(take_info(), 0);
  EXPECT_DOUBLE_EQ(w.read()[1], 7 + std::sqrt(13));
}

TEST_F(SolverCall, AGraphWorksOnWhatTheArraysHoldAtEachLaunch) {
  const auto launch = capture([&] { EXPECT_OK(potrf(lower, 2, a.get(), 2)); });
  EXPECT_EQ(take_info(), unwritten);
  launch();
  EXPECT_EQ(take_info(), 0);
  a.write({1, 2, 2, 1});
  launch();
  EXPECT_EQ(take_info(), 2);
}

TEST_F(SolverCall, TheSweepsAreThoseOfAGraphsLastLaunch) {
  const auto launch = capture([&] { EXPECT_OK(syevj()); });
  int sweeps = -1;
  launch();
  EXPECT_OK(cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));
  EXPECT_EQ(sweeps, 1);
  a.write({1, 0, 0, 1});
  launch();
  EXPECT_OK(cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));
  EXPECT_EQ(sweeps, 0);
}

TEST_F(SolverCall, ABatchHasNoResidual) {
  ASSERT_OK(cusolverDnDsyevjBatched(handle, no_vectors, lower, 2, a.get(), 2, w.get(), nullptr, 0,
                                    info.get(), jacobi, 1));
  double residual = 0;
  EXPECT_REFUSED(cusolverDnXsyevjGetResidual(handle, jacobi, &residual), not_supported,
                 "was batched");
}

TEST_F(SolverCall, ARefusedArgumentIsNamedInTheLogAndNumberedInTheInfo) {
  double* const m = a.get();
  EXPECT_REFUSED(potrf(CUBLAS_FILL_MODE_FULL, 2, m, 2), invalid, "uplo is 2, and must be");
  EXPECT_EQ(take_info(), -1);
  EXPECT_REFUSED(potrf(lower, -2, m, 2), invalid, "n is -2, and must not be negative");
  EXPECT_EQ(take_info(), -2);
  EXPECT_REFUSED(potrf(lower, 2, nullptr, 2), invalid, "A is null");
  EXPECT_EQ(take_info(), -3);
  EXPECT_REFUSED(potrf(lower, 1000, m, 1000), invalid, "A needs 8000000 bytes");
  EXPECT_EQ(take_info(), -3);
  EXPECT_REFUSED(cusolverDnDgetrs(handle, CUBLAS_OP_N, 2, 1, m, 2, nullptr, w.get(), 1, info.get()),
                 invalid, "ldb is 1");
  EXPECT_EQ(take_info(), -8);
  EXPECT_REFUSED(cusolverDnDorgqr(handle, 1, 2, 1, m, 2, w.get(), nullptr, 0, info.get()), invalid,
                 "n is 2, and must be from 0 to m, which is 1");
  EXPECT_EQ(take_info(), -2);
  EXPECT_REFUSED(cusolverDnDgesvd(handle, 'O', 'O', 2, 2, m, 2, w.get(), m, 2, m, 2, nullptr, 0,
                                  nullptr, info.get()),
                 invalid, "no room for both");
  EXPECT_EQ(take_info(), -2);
  EXPECT_REFUSED(cusolverDnDsyevjBatched(handle, no_vectors, lower, 2, m, 2, w.get(), nullptr, 0,
                                         info.get(), jacobi, -1),
                 invalid, "batchSize is -1");
  EXPECT_EQ(take_info(), -11);
  EXPECT_REFUSED(
      cusolverDnXsyevd(handle, params, no_vectors, lower, 2, CUDA_R_64F, m, 2, CUDA_R_32F, w.get(),
                       CUDA_R_64F, nullptr, 0, nullptr, 0, info.get()),
      invalid, "dataTypeW is 0, and must be CUDA_R_64F");
  EXPECT_EQ(take_info(), -8);
}

TEST_F(SolverCall, AQueryChecksSizesButNeedsNoArrays) {
  EXPECT_OK(cusolverDnZgetrf_bufferSize(handle, 9, 9, nullptr, 9, &lwork));
  EXPECT_GT(lwork, 0);
  EXPECT_REFUSED(cusolverDnZgetrf_bufferSize(handle, 9, 9, nullptr, 8, &lwork), invalid,
                 "lda is 8");
  EXPECT_REFUSED(cusolverDnCunmqr_bufferSize(handle, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, 2, 2, 2,
                                             nullptr, 2, nullptr, nullptr, 2, &lwork),
                 invalid, "for a complex Q");
  EXPECT_REFUSED(cusolverDnSsyevdx_bufferSize(handle, no_vectors, CUSOLVER_EIG_RANGE_I, lower, 4,
                                              nullptr, 4, 0, 0, 2, 5, nullptr, nullptr, &lwork),
                 invalid, "iu is 5");
  EXPECT_REFUSED(cusolverDnXpotrf_bufferSize(handle, params, lower, 2, CUDA_R_16F, nullptr, 2,
                                             CUDA_R_16F, &device_bytes, &host_bytes),
                 invalid, "dataTypeA is 2");
}

TEST_F(SolverCall, WhatLapackCannotCountIsNotSupported) {
  constexpr std::int64_t huge = std::int64_t{1} << 31;
  EXPECT_REFUSED(cusolverDnXgetrf_bufferSize(handle, params, huge, 1, CUDA_R_32F, nullptr, huge,
                                             CUDA_R_32F, &device_bytes, &host_bytes),
                 not_supported, "m is 2147483648");
  EXPECT_REFUSED(cusolverDnSsyevd_bufferSize(handle, with_vectors, lower, 40000, nullptr, 40000,
                                             nullptr, &lwork),
                 not_supported, "eigenvectors only up to 32000");
}

TEST_F(SolverCall, APivotThatNamesNoRowIsReportedAndNotFollowed) {
  const DeviceArray<int> pivots(std::vector{1, 3});
  w.write({5, 6});
  testing::internal::CaptureStderr();
  EXPECT_OK(cusolverDnDgetrs(handle, CUBLAS_OP_N, 2, 1, a.get(), 2, pivots.get(), w.get(), 2,
                             info.get()));
  EXPECT_EQ(take_info(), -6);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("ipiv[1] is 3"));
  EXPECT_EQ(w.read(), (std::vector<double>{5, 6}));
}

TEST_F(SolverCall, LuDividesByASubnormalPivotAndKeepsNan) {
  const DeviceArray<int> pivots(1);
  const auto multiplier_of = [&](float top, float bottom) {
    const DeviceArray<float> column(std::vector{top, bottom});
    EXPECT_OK(cusolverDnSgetrf(handle, 2, 1, column.get(), 2, nullptr, pivots.get(), info.get()));
    EXPECT_EQ(take_info(), 0);
    return column.read()[1];
  };
  EXPECT_EQ(multiplier_of(0x1p-141F, 0x1p-140F), 0.5F);
  EXPECT_TRUE(std::isnan(multiplier_of(not_a_number, not_a_number)));
}

TEST_F(SolverCall, LapackPrintsNothingWhenANormOverflows) {
  constexpr double most = std::numeric_limits<double>::max();
  const DeviceArray<cuDoubleComplex> huge(std::vector<cuDoubleComplex>(30 * 30, {most, most}));
  const DeviceArray<double> values(30);
  testing::internal::CaptureStdout();
  EXPECT_OK(cusolverDnZgesvd(handle, 'N', 'N', 30, 30, huge.get(), 30, values.get(), nullptr, 30,
                             nullptr, 30, nullptr, 0, nullptr, info.get()));
  EXPECT_GE(take_info(), 0);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
}

/// OpenBLAS has complex kernels that read a step past a row, which would fault here.
TEST_F(SolverCall, NothingIsReadPastTheLastColumn) {
  using T = std::complex<float>;
  constexpr int n = 70;
  const BeforeGuardPage<T> matrix(n * n);
  T* const last = matrix.get();
  const auto fresh_matrix = [&] {
    std::ranges::copy(random_values<T>(n * n), last);
    return reinterpret_cast<cuComplex*>(last);
  };
  const DeviceArray<float> values(n);

  EXPECT_OK(cusolverDnCheevd(handle, with_vectors, upper, n, fresh_matrix(), n, values.get(),
                             nullptr, 0, info.get()));
  EXPECT_EQ(take_info(), 0);
  EXPECT_OK(cusolverDnCgesvd(handle, 'N', 'O', n, n, fresh_matrix(), n, values.get(), nullptr, n,
                             nullptr, n, nullptr, 0, nullptr, info.get()));
  EXPECT_EQ(take_info(), 0);
  EXPECT_OK(cusolverDnCpotri(handle, upper, n, fresh_matrix(), n, nullptr, 0, info.get()));
  EXPECT_EQ(take_info(), 0);
}

TEST_F(SolverCall, HandlesThatAreNotLiveAreRefused) {
  EXPECT_REFUSED(cusolverDnSetStream(nullptr, stream), CUSOLVER_STATUS_NOT_INITIALIZED,
                 "is not a live cuSOLVER handle");
  EXPECT_REFUSED(cusolverDnXsyevjSetMaxSweeps(nullptr, 5), invalid, "is not a live syevjInfo_t");
  EXPECT_REFUSED(cusolverDnDpotrf(handle, lower, 2, a.get(), 2, nullptr, 0, nullptr), invalid,
                 "info is null");
}

}  // namespace
}  // namespace weft::test
