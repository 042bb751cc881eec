#include <utility>

#include "api/cuda_libraries/solver/fixture.hpp"

namespace weft::test {
namespace {

template <class T>
using Cholesky = SolverOf<T>;
TYPED_TEST_SUITE(Cholesky, EveryScalar);

Exact product_of_factor(cublasFillMode_t uplo, const Exact& stored) {
  const Exact factor = triangle(uplo, stored);
  return uplo == lower ? factor * adjoint(factor) : adjoint(factor) * factor;
}

TYPED_TEST(Cholesky, FactorisesSolvesAndInvertsWithinOneTriangle) {
  constexpr Number other = 55;
  for (const cublasFillMode_t uplo : {lower, upper}) {
    for (const int n : {0, 1, 5, 16, 17, 50}) {
      SCOPED_TRACE(testing::Message() << "uplo " << uplo << ", n " << n);
      const Exact matrix = this->random_definite(n);
      const Exact sides = this->random_matrix(n, 3);
      const DeviceMatrix<TypeParam> a(triangle(uplo, matrix, other));
      const DeviceMatrix<TypeParam> b(sides);

      ASSERT_OK(SOLVE(potrf_bufferSize, uplo, n, a.get(), a.ld, &this->lwork));
      ASSERT_OK(
          SOLVE(potrf, uplo, n, a.get(), a.ld, this->work.get(), this->lwork, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      EXPECT_LT(error(product_of_factor(uplo, a.read()), matrix), tolerance<TypeParam>);

      ASSERT_OK(SOLVE(potrs, uplo, n, 3, a.get(), a.ld, b.get(), b.ld, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      EXPECT_LT(error(matrix * b.read(), sides), tolerance<TypeParam>);

      ASSERT_OK(SOLVE(potri_bufferSize, uplo, n, a.get(), a.ld, &this->lwork));
      ASSERT_OK(
          SOLVE(potri, uplo, n, a.get(), a.ld, this->work.get(), this->lwork, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      const Exact inverse = a.read();
      EXPECT_LT(error(matrix * hermitian(uplo, inverse), identity(n)), tolerance<TypeParam>);
      EXPECT_EQ(error(inverse, triangle(uplo, inverse, other)), 0);
    }
  }
}

TYPED_TEST(Cholesky, ReportsTheFirstMinorThatIsIndefiniteOrNotFinite) {
  for (const cublasFillMode_t uplo : {lower, upper}) {
    for (const long double bad : {-1000.0L, not_a_number, infinity}) {
      for (const auto& [row, column] : {std::pair{0, 0}, {7, 2}, {36, 36}, {38, 3}}) {
        Exact matrix = this->random_definite(40);
        matrix(row, column) = matrix(column, row) = bad;
        const DeviceMatrix<TypeParam> a(matrix);
        ASSERT_OK(SOLVE(potrf, uplo, 40, a.get(), a.ld, this->work.get(), 1, this->info.get()));
        EXPECT_EQ(this->take_info(), row + 1) << bad;
      }
    }
  }
}

TYPED_TEST(Cholesky, InvertingReportsAZeroOnTheFactorsDiagonal) {
  Exact factor = identity(6);
  factor(3, 3) = 0;
  const DeviceMatrix<TypeParam> a(factor);
  ASSERT_OK(SOLVE(potri, lower, 6, a.get(), a.ld, this->work.get(), 1, this->info.get()));
  EXPECT_EQ(this->take_info(), 4);
}

TYPED_TEST(Cholesky, EachOfABatchHasItsOwnResult) {
  constexpr int n = 9;
  constexpr int batch = 40;
  constexpr int indefinite = 11;
  std::vector<int> expected_infos(batch);
  std::vector<Exact> matrices;
  matrices.reserve(batch);
  for (int k = 0; k < batch; ++k) {
    matrices.push_back(this->random_definite(n));
  }
  matrices[indefinite](4, 4) = -1;
  expected_infos[indefinite] = 5;
  const Exact sides = this->random_matrix(n, batch);
  const DeviceMatrix<TypeParam> a(
      Exact(n, n * batch, [&](int i, int j) { return matrices[j / n](i, j % n); }));
  const DeviceMatrix<TypeParam> b(sides);
  std::vector<TypeParam*> addresses(2 * batch);
  for (int k = 0; k < batch; ++k) {
    addresses[k] = a.get() + k * n * a.ld;
    addresses[batch + k] = b.get() + k * b.ld;
  }
  const DeviceArray<TypeParam*> arrays(addresses);
  const DeviceArray<int> infos(std::vector<int>(batch, -1));

  ASSERT_OK(SOLVE(potrfBatched, upper, n, arrays.get(), a.ld, infos.get(), batch));
  ASSERT_OK(SOLVE(potrsBatched, upper, n, 1, arrays.get(), a.ld, arrays.get() + batch, b.ld,
                  this->info.get(), batch));

  EXPECT_EQ(infos.read(), expected_infos);
  EXPECT_EQ(this->take_info(), 0);
  const Exact solutions = b.read();
  for (int k = 0; k < batch; ++k) {
    if (k != indefinite) {
      EXPECT_LT(error(matrices[k] * block(solutions, 0, k, n, 1), block(sides, 0, k, n, 1)),
                tolerance<TypeParam>);
    }
  }
}

TYPED_TEST(Cholesky, TheGenericFormsSolveALargeSystem) {
  constexpr int n = 170;
  constexpr cudaDataType type = data_type<TypeParam>;
  const cublasFillMode_t uplo = sizeof(Real<TypeParam>) == 4 ? lower : upper;
  const Exact matrix = this->random_definite(n);
  const Exact sides = this->random_matrix(n, 2);
  const DeviceMatrix<TypeParam> a(matrix);
  const DeviceMatrix<TypeParam> b(sides);
  ASSERT_OK(cusolverDnXpotrf_bufferSize(this->handle, this->params, uplo, n, type, a.get(), a.ld,
                                        type, &this->device_bytes, &this->host_bytes));
  ASSERT_OK(cusolverDnXpotrf(this->handle, this->params, uplo, n, type, a.get(), a.ld, type,
                             this->work.get(), this->device_bytes, nullptr, this->host_bytes,
                             this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  ASSERT_OK(cusolverDnXpotrs(this->handle, nullptr, uplo, n, 2, type, a.get(), a.ld, type, b.get(),
                             b.ld, this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  EXPECT_LT(error(matrix * b.read(), sides), tolerance<TypeParam>);
}

template <class T>
using Lu = SolverOf<T>;
TYPED_TEST_SUITE(Lu, EveryScalar);

Exact product_of_factors(const Exact& stored, const std::vector<int>& pivots) {
  const int shorter = std::min(stored.rows, stored.columns);
  Exact l = triangle(lower, block(stored, 0, 0, stored.rows, shorter));
  for (int k = 0; k < shorter; ++k) {
    l(k, k) = 1;
  }
  Exact product = l * triangle(upper, block(stored, 0, 0, shorter, stored.columns));
  for (int k = static_cast<int>(pivots.size()) - 1; k >= 0; --k) {
    for (int j = 0; j < product.columns; ++j) {
      std::swap(product(k, j), product(pivots[k] - 1, j));
    }
  }
  return product;
}

TYPED_TEST(Lu, TheFactorsOfAnyShapeMultiplyBackWithOrWithoutPivots) {
  for (const auto& [m, n] :
       {std::pair{0, 4}, {4, 0}, {1, 1}, {7, 7}, {70, 9}, {9, 70}, {35, 52}, {52, 35}}) {
    for (const bool pivots_rows : {true, false}) {
      SCOPED_TRACE(testing::Message() << m << " by " << n << ", pivots " << pivots_rows);
      Exact matrix = this->random_matrix(m, n);
      for (int k = 0; !pivots_rows && k < std::min(m, n); ++k) {
        matrix(k, k) += 32;
      }
      const DeviceMatrix<TypeParam> a(matrix);
      const DeviceArray<int> pivots(pivots_rows ? std::min(m, n) : 0);
      ASSERT_OK(SOLVE(getrf_bufferSize, m, n, a.get(), a.ld, &this->lwork));
      ASSERT_OK(SOLVE(getrf, m, n, a.get(), a.ld, this->work.get(),
                      pivots_rows ? pivots.get() : nullptr, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      EXPECT_LT(error(product_of_factors(a.read(), pivots.read()), matrix), tolerance<TypeParam>);
    }
  }
}

TYPED_TEST(Lu, SolvesWithEachOperation) {
  constexpr int n = 37;
  for (const bool pivots_rows : {true, false}) {
    const Exact matrix = this->random_matrix(n, n) + (pivots_rows ? 0 : n) * identity(n);
    const DeviceMatrix<TypeParam> a(matrix);
    const DeviceArray<int> room(n);
    int* const pivots = pivots_rows ? room.get() : nullptr;
    ASSERT_OK(SOLVE(getrf, n, n, a.get(), a.ld, this->work.get(), pivots, this->info.get()));
    for (const cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
      const Exact sides = apply(op, matrix) * this->random_matrix(n, 4);
      const DeviceMatrix<TypeParam> b(sides);
      ASSERT_OK(SOLVE(getrs, op, n, 4, a.get(), a.ld, pivots, b.get(), b.ld, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      EXPECT_LT(error(apply(op, matrix) * b.read(), sides), tolerance<TypeParam>) << op;
    }
  }
}

TYPED_TEST(Lu, ReportsTheFirstZeroPivot) {
  constexpr int n = 40;
  for (const int first : {0, 5, 33}) {
    for (const bool pivots_rows : {true, false}) {
      Exact matrix = this->random_definite(n);
      for (int i = 0; i < n; ++i) {
        matrix(i, first) = matrix(i, n - 1) = 0;
      }
      const DeviceMatrix<TypeParam> a(matrix);
      const DeviceArray<int> pivots(n);
      ASSERT_OK(SOLVE(getrf, n, n, a.get(), a.ld, this->work.get(),
                      pivots_rows ? pivots.get() : nullptr, this->info.get()));
      EXPECT_EQ(this->take_info(), first + 1);
    }
  }
}

TYPED_TEST(Lu, ANonFiniteMatrixStillGivesPivotsThatNameRows) {
  constexpr int n = 40;
  for (const long double bad : {not_a_number, infinity}) {
    const DeviceMatrix<TypeParam> a(bad * this->random_matrix(n, n));
    const DeviceArray<int> pivots(n);
    ASSERT_OK(SOLVE(getrf, n, n, a.get(), a.ld, this->work.get(), pivots.get(), this->info.get()));
    EXPECT_GE(this->take_info(), 0);
    EXPECT_THAT(pivots.read(), testing::Each(testing::AllOf(testing::Ge(1), testing::Le(n))));
    EXPECT_FALSE(std::isfinite(norm(a.read())));
  }
}

TYPED_TEST(Lu, TheGenericFormsSolveALargeSystem) {
  constexpr int n = 170;
  constexpr cudaDataType type = data_type<TypeParam>;
  const Exact matrix = this->random_matrix(n, n);
  const Exact sides = matrix * this->random_matrix(n, 2);
  const DeviceMatrix<TypeParam> a(matrix);
  const DeviceMatrix<TypeParam> b(sides);
  const DeviceArray<std::int64_t> pivots(n);
  ASSERT_OK(cusolverDnXgetrf_bufferSize(this->handle, this->params, n, n, type, a.get(), a.ld, type,
                                        &this->device_bytes, &this->host_bytes));
  ASSERT_OK(cusolverDnXgetrf(this->handle, this->params, n, n, type, a.get(), a.ld, pivots.get(),
                             type, this->work.get(), this->device_bytes, nullptr, this->host_bytes,
                             this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  ASSERT_OK(cusolverDnXgetrs(this->handle, this->params, CUBLAS_OP_N, n, 2, type, a.get(), a.ld,
                             pivots.get(), type, b.get(), b.ld, this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  EXPECT_LT(error(matrix * b.read(), sides), 2 * tolerance<TypeParam>);
}

}  // namespace
}  // namespace weft::test
