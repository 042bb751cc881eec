#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

constexpr cublasOperation_t plain = CUBLAS_OP_N;

TEST_P(EachType, MatricesOfAnyShapeAreMultiplied) {
  for (const auto [m, n, k] : {std::array{0, 3, 2},
                               {3, 2, 0},
                               {3, 4, 2},
                               {1, 30, 20},
                               {30, 1, 20},
                               {67, 90, 60},
                               {19, 20, 900}}) {
    const Table a = random_table(m, k);
    const Table b = random_table(k, n);
    const Table c = random_table(m, n);
    const Table product = alpha * (a * b);
    for (const cublasOperation_t op_a : every_op) {
      const Stored x = matrix(with(op_a, a));
      for (const cublasOperation_t op_b : every_op) {
        const Stored y = matrix(with(op_b, b));
        const Stored sum = matrix(c);
        CALL(gemm, op_a, op_b, m, n, k, value(alpha), x, x.ld, y, y.ld, value(beta), sum, sum.ld);
        EXPECT_HOLDS(sum, product + beta * c);
        const Stored unread = matrix(filled(m, n, nan));
        CALL_EITHER(gemm_64, gemm3m, op_a, op_b, m, n, k, value(alpha), x, x.ld, y, y.ld, value(0),
                    unread, unread.ld);
        EXPECT_HOLDS(unread, product);
      }
    }
  }
}

TEST_P(EachType, WhatAnAlphaOfZeroMultipliesNeedNotExist) {
  const Table c = random_table(9, 9);
  const Stored sum = matrix(c);
  const cublasFillMode_t fill = CUBLAS_FILL_MODE_LOWER;
  CALL(gemm, plain, plain, 9, 9, 9, value(0), nullptr, 9, nullptr, 9, value(beta), sum, sum.ld);
  CALL(symm, CUBLAS_SIDE_LEFT, fill, 9, 9, value(0), nullptr, 9, nullptr, 9, value(2), sum, sum.ld);
  CALL(syrk, fill, plain, 9, 9, value(0), nullptr, 9, value(1), sum, sum.ld);
  CALL(gemv, plain, 9, 9, value(0), nullptr, 9, nullptr, 1, value(1), sum, 1);
  EXPECT_HOLDS(sum, 2.0 * beta * c);
  CALL(trsm, CUBLAS_SIDE_LEFT, fill, plain, CUBLAS_DIAG_UNIT, 9, 9, value(0), nullptr, 9, sum,
       sum.ld);
  EXPECT_HOLDS(sum, filled(9, 9, 0));
}

TEST_P(EachType, BatchesAreMultipliedFromListsAndByStrides) {
  for (const auto [n, count] : {std::array{5, 300}, {66, 2}}) {
    const Table a = random_table(n, n);
    const Table b = random_table(n, n * count);
    const Table c = random_table(n, n * count);
    const Stored x = matrix(with(CUBLAS_OP_C, a));
    const Stored y = matrix(b);
    const Stored listed = matrix(c);
    const Stored strided = matrix(c);
    const int ld = x.ld;
    CALL(gemmBatched, CUBLAS_OP_C, plain, n, n, n, value(alpha), Pointers(x, type, 0, count), ld,
         Pointers(y, type, n, count), ld, value(beta), Pointers(listed, type, n, count), ld, count);
    CALL(gemmStridedBatched, CUBLAS_OP_C, plain, n, n, n, value(alpha), x, ld, 0, y, ld, ld * n,
         value(beta), strided, ld, ld * n, count);
    const Table expected = alpha * (a * b) + beta * c;
    EXPECT_HOLDS(listed, expected);
    EXPECT_HOLDS(strided, expected);
  }
}

struct Mixture {
  cudaDataType in;
  cudaDataType out;
  cudaDataType factors;
  cublasComputeType_t compute;
};

constexpr std::array<Mixture, 11> mixtures{{
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
    {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_16BF},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_FAST_16F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
}};

TEST_F(Cublas, GemmExRoundsEachResultOnlyOnce) {
  for (const auto [in, out, factors, compute] : mixtures) {
    // The last two have several tiles, in depth and in height.
    for (const auto [m, n, k] : {std::array{35, 18, 21}, {3, 4, 2500}, {800, 2, 3}}) {
      type = in;
      const Table a = random_table(m, k);
      const Table b = random_table(k, 2 * n);
      const cublasOperation_t op = m == 35 ? CUBLAS_OP_T : plain;
      const Stored x = matrix(with(op, a));
      const Stored y = matrix(b);
      type = out;
      const Table c = random_table(m, 2 * n);
      const std::array sums{matrix(c), matrix(c), matrix(c)};
      const int ld = sums[0].ld;
      const Value alpha(factors, 3);
      const Value beta(factors, -2);
      ASSERT_OK(cublasGemmEx(handle, op, plain, m, 2 * n, k, alpha, x, in, x.ld, y, in, y.ld, beta,
                             sums[0], out, ld, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
      ASSERT_OK(cublasGemmBatchedEx(
          handle, op, plain, m, n, k, alpha, Pointers(x, in, 0, 2), in, x.ld, Pointers(y, in, n, 2),
          in, y.ld, beta, Pointers(sums[1], out, n, 2), out, ld, 2, compute, CUBLAS_GEMM_DEFAULT));
      ASSERT_OK(cublasGemmStridedBatchedEx(handle, op, plain, m, n, k, alpha, x, in, x.ld, 0, y, in,
                                           y.ld, y.ld * n, beta, sums[2], out, ld, ld * n, 2,
                                           compute, CUBLAS_GEMM_DEFAULT));
      const Table expected = 3.0 * (a * b) + -2.0 * c;
      for (const Stored& sum : sums) {
        EXPECT_HOLDS(sum, expected) << "from type " << in << " to " << out;
      }
    }
  }
}

TEST_F(Cublas, OnlyThePedanticTypeRoundsEachSumToHalf) {
  type = CUDA_R_16F;
  const int k = 2500;
  const Stored ones = matrix(filled(k, 2, 1));
  // In half, 2048 + 1 is 2048.
  for (const auto [compute, sum] :
       {std::pair{CUBLAS_COMPUTE_16F, k}, {CUBLAS_COMPUTE_16F_PEDANTIC, 2048}}) {
    const Stored c = matrix(filled(2, 2, nan));
    ASSERT_OK(cublasGemmEx(handle, CUBLAS_OP_T, plain, 2, 2, k, value(1), ones, type, ones.ld, ones,
                           type, ones.ld, value(0), c, type, c.ld, compute, CUBLAS_GEMM_DEFAULT));
    EXPECT_HOLDS(c, filled(2, 2, sum));
  }
}

TEST_F(Cublas, AStrideMayLeadFromOneAllocationToAnother) {
  const DeviceArray<float> first(std::vector{1.0F, 2.0F});
  const DeviceArray<float> second(std::vector{3.0F, 4.0F});
  const DeviceArray<float> c(2);
  const float one = 1;
  const auto square = [&](std::ptrdiff_t stride) {
    return cublasSgemmStridedBatched(handle, plain, plain, 1, 1, 2, &one, first.get(), 1, stride,
                                     first.get(), 2, stride, &one, c.get(), 1, 1, 2);
  };
  const std::ptrdiff_t distance = second.get() - first.get();
  ASSERT_OK(square(distance));
  EXPECT_THAT(c.read(), testing::ElementsAre(5, 25));
  EXPECT_REFUSED(square(distance + 1), CUBLAS_STATUS_INVALID_VALUE, "A needs 8 bytes");
}

TEST_F(Cublas, TheOtherComplexFormsGiveTheSameProduct) {
  type = CUDA_C_32F;
  const Table a = random_table(6, 6);
  const Stored x = matrix(a);
  const Stored c = matrix(a);
  const Pointers list(x, type, 0, 1);
  const Value one = value(1);
  ASSERT_OK(cublasCgemmEx(handle, plain, plain, 6, 6, 6, one, x, type, x.ld, x, type, x.ld, one, c,
                          type, c.ld));
  ASSERT_OK(cublasCgemm3mBatched(handle, plain, plain, 6, 6, 6, one, list, x.ld, list, x.ld, one,
                                 Pointers(c, type, 0, 1), c.ld, 1));
  ASSERT_OK(cublasCgemm3mStridedBatched(handle, plain, plain, 6, 6, 6, one, x, x.ld, 0, x, x.ld, 0,
                                        one, c, c.ld, 0, 1));
  EXPECT_HOLDS(c, a + 3.0 * a * a);
}

TEST_F(Cublas, TheOlderFormsForHalfAgreeWithGemmEx) {
  type = CUDA_R_16F;
  const int n = 20;
  const Table a = random_table(n, n);
  const Stored x = matrix(a);
  const Pointers list(x, type, 0, 1);
  const int ld = x.ld;
  const Table unread = filled(n, n, nan);
  const std::array c{matrix(unread), matrix(unread), matrix(unread), matrix(unread),
                     matrix(unread), matrix(unread), matrix(unread)};
  const float one = 1;
  const float zero = 0;
  const cublasGemmAlgo_t any = CUBLAS_GEMM_DEFAULT;
  ASSERT_OK(cublasHgemm(handle, plain, plain, n, n, n, value(1), x, ld, x, ld, value(0), c[0], ld));
  ASSERT_OK(cublasHgemmBatched(handle, plain, plain, n, n, n, value(1), list, ld, list, ld,
                               value(0), Pointers(c[1], type, 0, 1), ld, 1));
  ASSERT_OK(cublasHgemmStridedBatched(handle, plain, plain, n, n, n, value(1), x, ld, 0, x, ld, 0,
                                      value(0), c[2], ld, 0, 1));
  ASSERT_OK(cublasSgemmEx(handle, plain, plain, n, n, n, &one, x, type, ld, x, type, ld, &zero,
                          c[3], type, ld));
  ASSERT_OK(cublasGemmEx(handle, plain, plain, n, n, n, &one, x, type, ld, x, type, ld, &zero, c[4],
                         type, ld, CUDA_R_32F, any));
  ASSERT_OK(cublasGemmBatchedEx(handle, plain, plain, n, n, n, value(1), list, type, ld, list, type,
                                ld, value(0), Pointers(c[5], type, 0, 1), type, ld, 1, CUDA_R_16F,
                                any));
  ASSERT_OK(cublasGemmStridedBatchedEx(handle, plain, plain, n, n, n, &one, x, type, ld, 0, x, type,
                                       ld, 0, &zero, c[6], type, ld, 0, 1, CUDA_R_32F, any));
  for (const Stored& product : c) {
    EXPECT_HOLDS(product, a * a);
  }
}

}  // namespace
}  // namespace weft::test
