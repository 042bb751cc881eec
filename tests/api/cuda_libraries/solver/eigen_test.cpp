#include <algorithm>
#include <numbers>

#include "api/cuda_libraries/solver/fixture.hpp"

namespace weft::test {
namespace {

struct Eigenpairs {
  int info;
  Exact values;
  Exact vectors;
};

void expect_solved(const Exact& a, const Eigenpairs& found, double tolerance) {
  EXPECT_EQ(found.info, 0);
  EXPECT_TRUE(is_rising(found.values));
  EXPECT_LT(unitary_error(found.vectors), tolerance);
  EXPECT_LT(error(found.vectors * diagonal(found.values), a * found.vectors), tolerance);
}

/// With NaN in all that must not be read.
Exact only(cublasFillMode_t uplo, const Exact& a) {
  Exact stored = triangle(uplo, a, not_a_number);
  for (int k = 0; k < a.rows; ++k) {
    stored(k, k).imag(not_a_number);
  }
  return stored;
}

/// The second difference, whose eigenvalues are known.
Exact laplacian(int n) {
  return {n, n, [](int i, int j) { return i == j ? 2 : std::abs(i - j) == 1 ? -1 : 0; }};
}

Exact spectrum_of_laplacian(int n) {
  return {n, 1, [&](int k, int) {
            return 2 - 2 * std::cos((k + 1) * std::numbers::pi_v<long double> / (n + 1));
          }};
}

template <class TypeParam>
class Jacobi : public SolverOf<TypeParam> {
 protected:
  /// The matrices lie back to back, before one more that must be left alone.
  std::vector<Eigenpairs> solve_batch(const std::vector<Exact>& matrices,
                                      cublasFillMode_t uplo = lower,
                                      cusolverEigMode_t jobz = with_vectors, int padding = 0) {
    const int n = matrices[0].rows;
    const int batch = static_cast<int>(matrices.size());
    std::vector<Exact> stored;
    stored.reserve(batch + 1);
    for (const Exact& matrix : matrices) {
      stored.push_back(only(uplo, matrix));
    }
    stored.push_back(laplacian(n));
    const DeviceMatrix<TypeParam> a(
        Exact(n, n * (batch + 1), [&](int i, int j) { return stored[j / n](i, j % n); }), padding);
    const DeviceMatrix<Real<TypeParam>> w(n * batch, 1);
    const DeviceArray<int> infos(std::vector<int>(batch + 1, -1));
    EXPECT_OK(SOLVE_HERMITIAN(evjBatched_bufferSize, jobz, uplo, n, a.get(), a.ld, w.get(),
                              &this->lwork, this->jacobi, batch));
    EXPECT_OK(SOLVE_HERMITIAN(evjBatched, jobz, uplo, n, a.get(), a.ld, w.get(), this->work.get(),
                              this->lwork, infos.get(), this->jacobi, batch));

    const Exact vectors = a.read();
    const Exact values = w.read();
    const std::vector<int> outcomes = infos.read();
    EXPECT_EQ(error(block(vectors, 0, n * batch, n, n), stored.back()), 0);
    EXPECT_EQ(outcomes.back(), -1);
    std::vector<Eigenpairs> found;
    found.reserve(batch);
    for (int k = 0; k < batch; ++k) {
      found.push_back({outcomes[k], block(values, k * n, 0, n, 1), block(vectors, 0, k * n, n, n)});
    }
    return found;
  }

  Eigenpairs solve(const Exact& matrix) {
    const int n = matrix.rows;
    const DeviceMatrix<TypeParam> a(only(upper, matrix));
    const DeviceMatrix<Real<TypeParam>> w(n, 1);
    EXPECT_OK(SOLVE_HERMITIAN(evj_bufferSize, with_vectors, upper, n, a.get(), a.ld, w.get(),
                              &this->lwork, this->jacobi));
    EXPECT_OK(SOLVE_HERMITIAN(evj, with_vectors, upper, n, a.get(), a.ld, w.get(), this->work.get(),
                              this->lwork, this->info.get(), this->jacobi));
    EXPECT_OK(cusolverDnXsyevjGetSweeps(this->handle, this->jacobi, &sweeps));
    EXPECT_OK(cusolverDnXsyevjGetResidual(this->handle, this->jacobi, &residual));
    return {this->take_info(), w.read(), a.read()};
  }

  std::vector<Exact> random_batch(int n, int batch) {
    std::vector<Exact> matrices;
    std::generate_n(std::back_inserter(matrices), batch, [&] { return this->random_hermitian(n); });
    return matrices;
  }

  int sweeps = -1;
  double residual = -1;
};
TYPED_TEST_SUITE(Jacobi, EveryScalar);

TYPED_TEST(Jacobi, SolvesBatchesOfEverySmallOrderWithNoPadding) {
  for (int n = 1; n <= 16; ++n) {
    for (const cublasFillMode_t uplo : {lower, upper}) {
      SCOPED_TRACE(testing::Message() << "uplo " << uplo << ", n " << n);
      const std::vector<Exact> matrices = this->random_batch(n, n == 4 ? 67 : n < 9 ? 9 : 3);
      const std::vector<Eigenpairs> found = this->solve_batch(matrices, uplo);
      for (std::size_t k = 0; k < matrices.size(); ++k) {
        expect_solved(matrices[k], found[k], tolerance<TypeParam>);
      }
    }
  }
}

TYPED_TEST(Jacobi, SolvesLargerAndPaddedBatchesWithOrWithoutVectors) {
  for (const int n : {5, 23, 32, 33}) {
    SCOPED_TRACE(n);
    const std::vector<Exact> matrices{laplacian(n), this->random_hermitian(n)};
    const std::vector<Eigenpairs> found = this->solve_batch(matrices, upper, with_vectors, 2);
    const std::vector<Eigenpairs> bare = this->solve_batch(matrices, lower, no_vectors, 2);
    expect_solved(matrices[1], found[1], tolerance<TypeParam>);
    EXPECT_LT(error(found[0].values, spectrum_of_laplacian(n)), tolerance<TypeParam>);
    EXPECT_LT(error(bare[1].values, found[1].values), tolerance<TypeParam>);
  }
}

TYPED_TEST(Jacobi, SolvesHugeTinyZeroAndDegenerateMatricesSideBySide) {
  using Limits = std::numeric_limits<Real<TypeParam>>;
  constexpr int n = 8;
  const Exact plain = this->random_hermitian(n);
  const Exact pair = this->random_matrix(n, 2);
  const Exact grades = diagonal(Exact(n, 1, [](int i, int) { return std::pow(1e-3L, i); }));
  const std::vector<Exact> matrices{
      Limits::max() / 16 * plain,
      Limits::min() * 16 * plain,
      0 * plain,
      identity(n),
      Exact(n, n, [](int, int) { return 1; }),
      Exact(n, n, [](int i, int j) { return i + j == n - 1 ? 1 : 0; }),
      identity(n) + pair * adjoint(pair),
      identity(n) + 4 * Limits::epsilon() * plain,
      grades * plain * grades,
  };
  const std::vector<Eigenpairs> found = this->solve_batch(matrices);
  for (std::size_t k = 0; k < matrices.size(); ++k) {
    SCOPED_TRACE(k);
    expect_solved(matrices[k], found[k], tolerance<TypeParam>);
  }
}

TYPED_TEST(Jacobi, SolvesAMatrixOfSubnormalNumbers) {
  const long double unit = std::numeric_limits<Real<TypeParam>>::denorm_min();
  const Eigenpairs found = this->solve(unit * laplacian(2));
  expect_solved(unit * laplacian(2), found, tolerance<TypeParam>);
}

TYPED_TEST(Jacobi, ANonFiniteMatrixIsReportedAndLeavesItsNeighboursExactlyAsTheyWere) {
  for (const int n : {8, 33}) {
    std::vector<Exact> matrices = this->random_batch(n, 4);
    const std::vector<Eigenpairs> before = this->solve_batch(matrices);
    matrices[0](5, 2) = not_a_number;
    matrices[2](3, 3) = infinity;
    const std::vector<Eigenpairs> after = this->solve_batch(matrices);
    for (const int k : {0, 2}) {
      EXPECT_EQ(after[k].info, n + 1);
      EXPECT_TRUE(std::isnan(after[k].values(0, 0).real()));
      EXPECT_EQ(after[k + 1].info, 0);
      EXPECT_EQ(error(after[k + 1].values, before[k + 1].values), 0);
      EXPECT_EQ(error(after[k + 1].vectors, before[k + 1].vectors), 0);
    }
  }
}

TYPED_TEST(Jacobi, ANonFiniteMatrixCostsNoSweeps) {
  EXPECT_EQ(this->solve(not_a_number * laplacian(8)).info, 9);
  EXPECT_EQ(this->sweeps, 0);
  EXPECT_TRUE(std::isnan(this->residual));
}

TYPED_TEST(Jacobi, OnlyABatchMayBeLeftUnsorted) {
  const Exact falling(3, 1, [](int i, int) { return 3 - i; });
  ASSERT_OK(cusolverDnXsyevjSetSortEig(this->jacobi, 0));
  const Eigenpairs unsorted = this->solve_batch({diagonal(falling)})[0];
  EXPECT_EQ(error(unsorted.values, falling), 0);
  EXPECT_EQ(error(unsorted.vectors, identity(3)), 0);
  expect_solved(diagonal(falling), this->solve(diagonal(falling)), tolerance<TypeParam>);
}

TYPED_TEST(Jacobi, StopsAtTheToleranceOrTheLastSweepAndTellsWhatIsLeft) {
  constexpr int n = 12;
  const Exact matrix = 1024 * this->random_hermitian(n);
  expect_solved(matrix, this->solve(matrix), tolerance<TypeParam>);
  const int full_sweeps = this->sweeps;

  ASSERT_OK(cusolverDnXsyevjSetTolerance(this->jacobi, 0.05));
  EXPECT_EQ(this->solve(matrix).info, 0);
  EXPECT_LT(this->sweeps, full_sweeps);
  EXPECT_LE(this->residual, 0.05 * norm(matrix));

  ASSERT_OK(cusolverDnXsyevjSetMaxSweeps(this->jacobi, 1));
  const Eigenpairs rough = this->solve(matrix);
  EXPECT_EQ(rough.info, n + 1);
  EXPECT_EQ(this->sweeps, 1);
  const Exact left = adjoint(rough.vectors) * matrix * rough.vectors + -1 * diagonal(rough.values);
  EXPECT_NEAR(this->residual / norm(left), 1, 1e-4);
}

TYPED_TEST(Jacobi, SolvesOneMatrixOfAnyOrder) {
  for (const int n : {0, 1, 2, 40}) {
    const Exact matrix = this->random_hermitian(n);
    expect_solved(matrix, this->solve(matrix), tolerance<TypeParam>);
  }
}

template <class T>
using Eigen = SolverOf<T>;
TYPED_TEST_SUITE(Eigen, EveryScalar);

TYPED_TEST(Eigen, SyevdSolvesFromEitherTriangle) {
  for (const cublasFillMode_t uplo : {lower, upper}) {
    for (const int n : {0, 1, 7, 45}) {
      const Exact matrix = this->random_hermitian(n);
      const DeviceMatrix<TypeParam> a(only(uplo, matrix));
      const DeviceMatrix<Real<TypeParam>> w(n, 1);
      ASSERT_OK(SOLVE_HERMITIAN(evd_bufferSize, with_vectors, uplo, n, a.get(), a.ld, w.get(),
                                &this->lwork));
      ASSERT_OK(SOLVE_HERMITIAN(evd, with_vectors, uplo, n, a.get(), a.ld, w.get(),
                                this->work.get(), this->lwork, this->info.get()));
      expect_solved(matrix, {this->take_info(), w.read(), a.read()}, tolerance<TypeParam>);
    }
  }
}

TYPED_TEST(Eigen, ANonFiniteMatrixDoesNotConverge) {
  for (const long double bad : {not_a_number, infinity}) {
    Exact matrix = this->random_hermitian(30);
    matrix(29, 4) = bad;
    const DeviceMatrix<TypeParam> a(matrix);
    const DeviceMatrix<Real<TypeParam>> w(30, 1);
    ASSERT_OK(SOLVE_HERMITIAN(evd, with_vectors, lower, 30, a.get(), a.ld, w.get(),
                              this->work.get(), 1, this->info.get()));
    EXPECT_EQ(this->take_info(), 30);
    EXPECT_TRUE(std::isnan(w.read()(0, 0).real()));
  }
}

TYPED_TEST(Eigen, SyevdxSelectsByIndexOrByValue) {
  constexpr int n = 9;
  const Exact spectrum = spectrum_of_laplacian(n);
  for (const auto& [range, first, count] : {std::tuple{CUSOLVER_EIG_RANGE_ALL, 0, n},
                                            {CUSOLVER_EIG_RANGE_I, 1, 4},
                                            {CUSOLVER_EIG_RANGE_V, 3, 3}}) {
    const DeviceMatrix<TypeParam> a(laplacian(n));
    const DeviceMatrix<Real<TypeParam>> w(n, 1);
    int found = -1;
    ASSERT_OK(SOLVE_HERMITIAN(evdx_bufferSize, with_vectors, range, lower, n, a.get(), a.ld, 1, 3,
                              2, 5, &found, w.get(), &this->lwork));
    ASSERT_OK(SOLVE_HERMITIAN(evdx, with_vectors, range, lower, n, a.get(), a.ld, 1, 3, 2, 5,
                              &found, w.get(), this->work.get(), this->lwork, this->info.get()));
    ASSERT_EQ(found, count);
    const Eigenpairs pairs{this->take_info(), block(w.read(), 0, 0, count, 1),
                           block(a.read(), 0, 0, n, count)};
    expect_solved(laplacian(n), pairs, tolerance<TypeParam>);
    EXPECT_LT(error(pairs.values, block(spectrum, first, 0, count, 1)), tolerance<TypeParam>);
  }
}

TYPED_TEST(Eigen, SygvdSolvesEachFormAndReportsAnIndefiniteB) {
  constexpr int n = 18;
  const Exact left = this->random_hermitian(n);
  Exact right = this->random_definite(n);
  const DeviceMatrix<TypeParam> a(n, n);
  const DeviceMatrix<TypeParam> b(n, n);
  const DeviceMatrix<Real<TypeParam>> w(n, 1);
  const auto solve = [&](cusolverEigType_t form, cublasFillMode_t uplo) {
    a.write(triangle(uplo, left, not_a_number));
    b.write(triangle(uplo, right, not_a_number));
    EXPECT_OK(SOLVE_HERMITIAN(gvd_bufferSize, form, with_vectors, uplo, n, a.get(), a.ld, b.get(),
                              b.ld, w.get(), &this->lwork));
    EXPECT_OK(SOLVE_HERMITIAN(gvd, form, with_vectors, uplo, n, a.get(), a.ld, b.get(), b.ld,
                              w.get(), this->work.get(), this->lwork, this->info.get()));
    return this->take_info();
  };
  for (const cublasFillMode_t uplo : {lower, upper}) {
    EXPECT_EQ(solve(CUSOLVER_EIG_TYPE_1, uplo), 0);
    EXPECT_LT(error(left * a.read(), right * a.read() * diagonal(w.read())), tolerance<TypeParam>);
    EXPECT_LT(error(adjoint(a.read()) * right * a.read(), identity(n)), tolerance<TypeParam>);
    EXPECT_EQ(solve(CUSOLVER_EIG_TYPE_2, uplo), 0);
    EXPECT_LT(error(left * right * a.read(), a.read() * diagonal(w.read())), tolerance<TypeParam>);
    EXPECT_EQ(solve(CUSOLVER_EIG_TYPE_3, uplo), 0);
    EXPECT_LT(error(right * left * a.read(), a.read() * diagonal(w.read())), tolerance<TypeParam>);
  }
  right(2, 2) = -1;
  EXPECT_EQ(solve(CUSOLVER_EIG_TYPE_1, lower), n + 3);
}

TYPED_TEST(Eigen, TheGenericFormsFindAKnownSpectrum) {
  constexpr int n = 9;
  constexpr cudaDataType type = data_type<TypeParam>;
  constexpr cudaDataType real = data_type<Real<TypeParam>>;
  const Exact spectrum = spectrum_of_laplacian(n);
  const DeviceMatrix<TypeParam> a(laplacian(n));
  const DeviceMatrix<Real<TypeParam>> w(n, 1);
  ASSERT_OK(cusolverDnXsyevd_bufferSize(this->handle, this->params, no_vectors, upper, n, type,
                                        a.get(), a.ld, real, w.get(), type, &this->device_bytes,
                                        &this->host_bytes));
  ASSERT_OK(cusolverDnXsyevd(this->handle, this->params, no_vectors, upper, n, type, a.get(), a.ld,
                             real, w.get(), type, this->work.get(), this->device_bytes, nullptr,
                             this->host_bytes, this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  EXPECT_LT(error(w.read(), spectrum), tolerance<TypeParam>);

  a.write(laplacian(n));
  Real<TypeParam> above = 1;
  Real<TypeParam> up_to = 3;
  std::int64_t found = -1;
  ASSERT_OK(cusolverDnXsyevdx_bufferSize(
      this->handle, this->params, no_vectors, CUSOLVER_EIG_RANGE_V, upper, n, type, a.get(), a.ld,
      &above, &up_to, 0, 0, &found, real, w.get(), type, &this->device_bytes, &this->host_bytes));
  ASSERT_OK(cusolverDnXsyevdx(this->handle, this->params, no_vectors, CUSOLVER_EIG_RANGE_V, upper,
                              n, type, a.get(), a.ld, &above, &up_to, 0, 0, &found, real, w.get(),
                              type, this->work.get(), this->device_bytes, nullptr, this->host_bytes,
                              this->info.get()));
  EXPECT_EQ(found, 3);
  EXPECT_LT(error(block(w.read(), 0, 0, 3, 1), block(spectrum, 3, 0, 3, 1)), tolerance<TypeParam>);

  a.write(laplacian(n));
  ASSERT_OK(cusolverDnXsyevBatched_bufferSize(this->handle, this->params, with_vectors, upper, n,
                                              type, a.get(), a.ld, real, w.get(), type,
                                              &this->device_bytes, &this->host_bytes, 1));
  ASSERT_OK(cusolverDnXsyevBatched(
      this->handle, this->params, with_vectors, upper, n, type, a.get(), a.ld, real, w.get(), type,
      this->work.get(), this->device_bytes, nullptr, this->host_bytes, this->info.get(), 1));
  expect_solved(laplacian(n), {this->take_info(), w.read(), a.read()}, tolerance<TypeParam>);
}

}  // namespace
}  // namespace weft::test
