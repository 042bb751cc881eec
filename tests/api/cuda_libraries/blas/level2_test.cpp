#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

/// Enough for several threads, even in a triangle of floats.
constexpr int large = 523;

TEST_P(EachType, AMatrixMultipliesAVector) {
  for (const auto [m, n, incx, incy] :
       {std::array{1, 1, 1, 1}, {13, 7, -2, 3}, {7, 13, 2, -1}, {large, 200, 1, 1}}) {
    const Table a = random_table(m, n);
    const Stored full = matrix(a);
    const Stored narrow = band(a, 2, 4);
    for (const cublasOperation_t op : every_op) {
      const Table x = random_table(op == CUBLAS_OP_N ? n : m);
      const Table y = random_table(op == CUBLAS_OP_N ? m : n);
      const Stored result = vector(y, incy);
      CALL(gemv, op, m, n, value(alpha), full, full.ld, vector(x, incx), incx, value(beta), result,
           incy);
      EXPECT_HOLDS(result, alpha * (with(op, a) * x) + beta * y);

      const Stored unread = vector(filled(y.rows, 1, nan), incy);
      CALL(gbmv, op, m, n, 2, 4, value(alpha), narrow, narrow.ld, vector(x, incx), incx, value(0),
           unread, incy);
      EXPECT_HOLDS(unread, alpha * (with(op, banded(2, 4, a)) * x));
    }
  }
}

TEST_P(EachType, BatchesOfMatricesMultiplyVectors) {
  const int n = 11;
  const int count = 3;
  const Table a = random_table(n, n * count);
  const Table x = random_table(n, count);
  const Table y = random_table(n, count);
  const Stored as = matrix(a);
  const Stored xs = matrix(x);
  const Table reversed(n, count, [&](int i, int j) { return x(n - 1 - i, j); });
  for (const cublasOperation_t op : every_op) {
    const Stored listed = matrix(y);
    const Stored strided = matrix(y);
    CALL(gemvBatched, op, n, n, value(alpha), Pointers(as, type, n, count), as.ld,
         Pointers(xs, type, 1, count), -1, value(beta), Pointers(listed, type, 1, count), 1, count);
    CALL(gemvStridedBatched, op, n, n, value(alpha), as, as.ld, as.ld * n, xs, -1, xs.ld,
         value(beta), strided, 1, strided.ld, count);
    const Table expected(n, count, [&](int i, int j) {
      return alpha * (with(op, item_of(a, n, j)) * item_of(reversed, 1, j))(i) + beta * y(i, j);
    });
    EXPECT_HOLDS(listed, expected);
    EXPECT_HOLDS(strided, expected);
  }
}

TEST_P(EachType, AnOuterProductIsAdded) {
  for (const auto [m, n, step] : {std::array{9, 14, -2}, {large, 150, 1}}) {
    const Table a = random_table(m, n);
    const Table x = random_table(m);
    const Table y = random_table(n);
    const Stored sum = matrix(a);
    CALL_EITHER(ger, geru, m, n, value(alpha), vector(x, step), step, vector(y, 3), 3, sum, sum.ld);
    CALL_EITHER(ger, gerc, m, n, value(beta), vector(x, step), step, vector(y), 1, sum, sum.ld);
    EXPECT_HOLDS(sum, a + alpha * x * with(CUBLAS_OP_T, y) + beta * x * with(CUBLAS_OP_C, y));
  }
}

TEST_P(EachType, HalfOfAMatrixMultipliesAVectorInEveryStorage) {
  for (const int n : {1, 19, type == CUDA_C_64F ? 270 : 50}) {
    const Table a = random_table(n, n);
    const Table x = random_table(n);
    const Table y = random_table(n);
    const Stored input = vector(x, -2);
    for (const cublasFillMode_t fill : every_fill) {
      const Stored full = matrix(merged(fill, a, filled(n, n, nan)));
      const Stored narrow = fill == CUBLAS_FILL_MODE_LOWER ? band(a, 3, 0) : band(a, 0, 3);
      const std::array results{vector(y, 3), vector(y, 3), vector(y), vector(y)};
      CALL(symv, fill, n, value(alpha), full, full.ld, input, -2, value(beta), results[0], 3);
      CALL_EITHER(symv, hemv, fill, n, value(alpha), full, full.ld, input, -2, value(beta),
                  results[1], 3);
      CALL_EITHER(spmv, hpmv, fill, n, value(alpha), packed(a, fill), input, -2, value(beta),
                  results[2], 1);
      CALL_EITHER(sbmv, hbmv, fill, n, 3, value(alpha), narrow, narrow.ld, input, -2, value(beta),
                  results[3], 1);
      const Table whole = mirrored(fill, true, a);
      EXPECT_HOLDS(results[0], alpha * (mirrored(fill, false, a) * x) + beta * y);
      EXPECT_HOLDS(results[1], alpha * (whole * x) + beta * y);
      EXPECT_HOLDS(results[2], alpha * (whole * x) + beta * y);
      EXPECT_HOLDS(results[3], alpha * (banded(3, 3, whole) * x) + beta * y);
    }
  }
}

TEST_P(EachType, HalfOfAMatrixIsUpdated) {
  const int n = type == CUDA_C_64F ? 270 : 21;
  const Table a = random_table(n, n);
  const Table x = random_table(n);
  const Table y = random_table(n);
  const Stored one = vector(x, -1);
  const Stored other = vector(y, 2);
  const auto update = [&](cublasOperation_t op, Number factor) {
    return factor * x * with(op, x) + alpha * x * with(op, y) + with(op, alpha * x * with(op, y));
  };
  for (const cublasFillMode_t fill : every_fill) {
    const Stored symmetric = matrix(a);
    CALL(syr, fill, n, value(beta), one, -1, symmetric, symmetric.ld);
    CALL(syr2, fill, n, value(alpha), one, -1, other, 2, symmetric, symmetric.ld);
    EXPECT_HOLDS(symmetric, merged(fill, a + update(CUBLAS_OP_T, beta), a));

    const Table expected = mirrored(fill, true, a) + update(CUBLAS_OP_C, 2);
    const Stored hermitian = matrix(a);
    CALL_EITHER(syr, her, fill, n, real_value(2), one, -1, hermitian, hermitian.ld);
    CALL_EITHER(syr2, her2, fill, n, value(alpha), one, -1, other, 2, hermitian, hermitian.ld);
    EXPECT_HOLDS(hermitian, merged(fill, expected, a));

    const Stored compact = packed(a, fill);
    CALL_EITHER(spr, hpr, fill, n, real_value(2), one, -1, compact);
    CALL_EITHER(spr2, hpr2, fill, n, value(alpha), one, -1, other, 2, compact);
    EXPECT_HOLDS(compact, merged(fill, expected, filled(n, n, 0)));
  }
}

TEST_P(EachType, ATriangleMultipliesAVectorAndItsSolveUndoesThat) {
  for (const int n : {1, type == CUDA_C_64F ? 270 : 23}) {
    const Table a = regular_table(n);
    const Table x = random_table(n);
    for (const cublasFillMode_t fill : every_fill) {
      const Stored full = matrix(merged(fill, a, filled(n, n, nan)));
      const Stored compact = packed(a, fill);
      const Stored narrow = fill == CUBLAS_FILL_MODE_LOWER ? band(a, 2, 0) : band(a, 0, 2);
      for (const cublasOperation_t op : every_op) {
        for (const cublasDiagType_t diagonal : every_diagonal) {
          const Table triangle = with(op, triangular(fill, diagonal, a));
          const std::array results{vector(x), vector(x, -2), vector(x, 3)};
          CALL(trmv, fill, op, diagonal, n, full, full.ld, results[0], 1);
          CALL(tpmv, fill, op, diagonal, n, compact, results[1], -2);
          CALL(tbmv, fill, op, diagonal, n, 2, narrow, narrow.ld, results[2], 3);
          EXPECT_HOLDS(results[0], triangle * x);
          EXPECT_HOLDS(results[1], triangle * x);
          EXPECT_HOLDS(results[2], banded(2, 2, triangle) * x);
          CALL(trsv, fill, op, diagonal, n, full, full.ld, results[0], 1);
          CALL(tpsv, fill, op, diagonal, n, compact, results[1], -2);
          CALL(tbsv, fill, op, diagonal, n, 2, narrow, narrow.ld, results[2], 3);
          for (const Stored& result : results) {
            EXPECT_HOLDS(result, x);
          }
        }
      }
    }
  }
}

TEST_F(Cublas, GemvOfShortFloatsSumsInSinglePrecision) {
  const int n = 3001;
  const float one = 1;
  const float zero = 0;
  for (const cudaDataType each : {CUDA_R_16F, CUDA_R_16BF}) {
    type = each;
    const Stored ones = vector(filled(n, 1, 1));
    const Stored rounded = vector(filled(2, 1, nan));
    const Pointers list(ones, type, 1, 1);
    const DeviceArray<float> exact(2);
    const DeviceArray<float*> to_exact({exact.get() + 1});
    const DeviceArray<__half*> to_rounded({static_cast<__half*>(rounded) + 1});
    const auto expect_sums = [&](auto strided, auto exact_strided, auto listed, auto exact_listed,
                                 auto* results) {
      ASSERT_OK(strided(handle, CUBLAS_OP_T, n, 1, &one, ones, n, 0, ones, 1, 0, &zero, rounded, 1,
                        0, 1));
      ASSERT_OK(exact_strided(handle, CUBLAS_OP_T, n, 1, &one, ones, n, 0, ones, 1, 0, &zero,
                              exact.get(), 1, 0, 1));
      ASSERT_OK(listed(handle, CUBLAS_OP_T, n, 1, &one, list, n, list, 1, &zero, results, 1, 1));
      ASSERT_OK(exact_listed(handle, CUBLAS_OP_T, n, 1, &one, list, n, list, 1, &zero,
                             to_exact.get(), 1, 1));
      EXPECT_HOLDS(rounded, filled(2, 1, n));
      EXPECT_THAT(exact.read(), testing::Each(n));
    };
    if (type == CUDA_R_16F) {
      expect_sums(cublasHSHgemvStridedBatched, cublasHSSgemvStridedBatched, cublasHSHgemvBatched,
                  cublasHSSgemvBatched, to_rounded.get());
    } else {
      expect_sums(cublasTSTgemvStridedBatched, cublasTSSgemvStridedBatched, cublasTSTgemvBatched,
                  cublasTSSgemvBatched, reinterpret_cast<__nv_bfloat16**>(to_rounded.get()));
    }
  }
}

}  // namespace
}  // namespace weft::test
