#include <algorithm>
#include <string>
#include <utility>

#include "api/cuda_libraries/solver/fixture.hpp"

namespace weft::test {
namespace {

template <class T>
using Qr = SolverOf<T>;
TYPED_TEST_SUITE(Qr, EveryScalar);

/// q c, for the reflectors that geqrf leaves.
Exact reflect(const Exact& stored, const Exact& tau, Exact c) {
  for (int k = tau.rows - 1; k >= 0; --k) {
    const Exact v(stored.rows, 1, [&](int i, int) {
      return i > k ? stored(i, k) : i == k ? 1 : 0;
    });
    const Exact row = Exact(1, 1, [&](int, int) { return -tau(k, 0); }) * adjoint(v) * c;
    c = c + v * row;
  }
  return c;
}

TYPED_TEST(Qr, TheFactorsOfAnyShapeMultiplyBack) {
  for (const auto& [m, n] : {std::pair{0, 3}, {3, 0}, {1, 1}, {12, 12}, {30, 7}, {7, 30}}) {
    SCOPED_TRACE(testing::Message() << m << " by " << n);
    const int k = std::min(m, n);
    const Exact matrix = this->random_matrix(m, n);
    const DeviceMatrix<TypeParam> a(matrix);
    const DeviceMatrix<TypeParam> tau(k, 1);
    ASSERT_OK(SOLVE(geqrf_bufferSize, m, n, a.get(), a.ld, &this->lwork));
    ASSERT_OK(SOLVE(geqrf, m, n, a.get(), a.ld, tau.get(), this->work.get(), this->lwork,
                    this->info.get()));
    EXPECT_EQ(this->take_info(), 0);
    const Exact stored = a.read();
    EXPECT_LT(error(reflect(stored, tau.read(), triangle(upper, stored)), matrix),
              tolerance<TypeParam>);

    ASSERT_OK(SOLVE_EITHER(orgqr_bufferSize, ungqr_bufferSize, m, k, k, a.get(), a.ld, tau.get(),
                           &this->lwork));
    ASSERT_OK(SOLVE_EITHER(orgqr, ungqr, m, k, k, a.get(), a.ld, tau.get(), this->work.get(),
                           this->lwork, this->info.get()));
    EXPECT_EQ(this->take_info(), 0);
    const Exact q = block(a.read(), 0, 0, m, k);
    EXPECT_LT(unitary_error(q), tolerance<TypeParam>);
    EXPECT_LT(error(q * triangle(upper, block(stored, 0, 0, k, n)), matrix), tolerance<TypeParam>);
  }
}

TYPED_TEST(Qr, MultipliesByQOrItsAdjointOnEitherSide) {
  constexpr int order = 45;
  constexpr int k = 40;
  const DeviceMatrix<TypeParam> a(this->random_matrix(order, k));
  const DeviceMatrix<TypeParam> tau(k, 1);
  ASSERT_OK(
      SOLVE(geqrf, order, k, a.get(), a.ld, tau.get(), this->work.get(), 1, this->info.get()));
  const Exact q = reflect(a.read(), tau.read(), identity(order));
  for (const cublasSideMode_t side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
    for (const cublasOperation_t op :
         {CUBLAS_OP_N, is_complex<TypeParam> ? CUBLAS_OP_C : CUBLAS_OP_T}) {
      const bool is_left = side == CUBLAS_SIDE_LEFT;
      const Exact before = this->random_matrix(is_left ? order : 3, is_left ? 3 : order);
      const DeviceMatrix<TypeParam> c(before);
      ASSERT_OK(SOLVE_EITHER(ormqr_bufferSize, unmqr_bufferSize, side, op, before.rows,
                             before.columns, k, a.get(), a.ld, tau.get(), c.get(), c.ld,
                             &this->lwork));
      ASSERT_OK(SOLVE_EITHER(ormqr, unmqr, side, op, before.rows, before.columns, k, a.get(), a.ld,
                             tau.get(), c.get(), c.ld, this->work.get(), this->lwork,
                             this->info.get()));
      EXPECT_EQ(this->take_info(), 0);
      EXPECT_LT(error(c.read(), is_left ? apply(op, q) * before : before * apply(op, q)),
                tolerance<TypeParam>)
          << side << op;
    }
  }
}

TYPED_TEST(Qr, TheGenericFormFactorisesALargeMatrix) {
  constexpr int m = 190;
  constexpr int n = 170;
  constexpr cudaDataType type = data_type<TypeParam>;
  const Exact matrix = this->random_matrix(m, n);
  const DeviceMatrix<TypeParam> a(matrix);
  const DeviceMatrix<TypeParam> tau(n, 1);
  ASSERT_OK(cusolverDnXgeqrf_bufferSize(this->handle, this->params, m, n, type, a.get(), a.ld, type,
                                        tau.get(), type, &this->device_bytes, &this->host_bytes));
  ASSERT_OK(cusolverDnXgeqrf(this->handle, this->params, m, n, type, a.get(), a.ld, type, tau.get(),
                             type, this->work.get(), this->device_bytes, nullptr, this->host_bytes,
                             this->info.get()));
  EXPECT_EQ(this->take_info(), 0);
  const Exact probe = this->random_matrix(n, 1);
  const Exact stored = a.read();
  EXPECT_LT(error(reflect(stored, tau.read(), triangle(upper, stored) * probe), matrix * probe),
            tolerance<TypeParam>);
}

TYPED_TEST(Qr, ANonFiniteMatrixGivesNonFiniteFactors) {
  for (const long double bad : {not_a_number, infinity}) {
    const DeviceMatrix<TypeParam> a(bad * this->random_matrix(9, 9));
    const DeviceMatrix<TypeParam> tau(9, 1);
    ASSERT_OK(SOLVE(geqrf, 9, 9, a.get(), a.ld, tau.get(), this->work.get(), 1, this->info.get()));
    EXPECT_EQ(this->take_info(), 0);
    EXPECT_FALSE(std::isfinite(norm(a.read())));
  }
}

template <class T>
class Svd : public SolverOf<T> {
 protected:
  Svd() { EXPECT_OK(cusolverDnCreateGesvdjInfo(&settings)); }
  ~Svd() override { EXPECT_OK(cusolverDnDestroyGesvdjInfo(settings)); }

  gesvdjInfo_t settings = nullptr;
};
TYPED_TEST_SUITE(Svd, EveryScalar);

/// That the first columns of `u` are left singular vectors of `a`, with those values.
void expect_left_vectors(const Exact& a, const Exact& s, const Exact& u, double tolerance) {
  const Exact first = block(u, 0, 0, u.rows, s.rows);
  EXPECT_LT(unitary_error(u), tolerance);
  EXPECT_LT(error(first * diagonal(s) * diagonal(s) * adjoint(first), a * adjoint(a)), tolerance);
}

void expect_decomposition(const Exact& a, const Exact& s, const Exact& u, const Exact& v,
                          double tolerance) {
  EXPECT_TRUE(is_rising(-1 * s));
  EXPECT_GE(s.values.back().real(), 0);
  EXPECT_LT(unitary_error(u), tolerance);
  EXPECT_LT(unitary_error(v), tolerance);
  EXPECT_LT(
      error(block(u, 0, 0, u.rows, s.rows) * diagonal(s) * adjoint(block(v, 0, 0, v.rows, s.rows)),
            a),
      tolerance);
}

TYPED_TEST(Svd, GivesTheVectorsThatEachPairOfJobsAsksFor) {
  for (const auto& [m, n] : {std::pair{1, 1}, {6, 6}, {13, 5}, {4, 6}}) {
    const int k = std::min(m, n);
    const Exact matrix = this->random_matrix(m, n);
    Exact values = identity(0);
    for (const std::string jobs : {"AA", "AS", "AO", "AN", "SA", "SS", "SO", "SN", "OA", "OS", "ON",
                                   "NA", "NS", "NO", "NN"}) {
      SCOPED_TRACE(testing::Message() << m << " by " << n << ", " << jobs);
      const DeviceMatrix<TypeParam> a(matrix);
      const DeviceMatrix<Real<TypeParam>> s(k, 1);
      const DeviceMatrix<TypeParam> u(m, jobs[0] == 'A' ? m : jobs[0] == 'S' ? k : 0);
      const DeviceMatrix<TypeParam> vt(jobs[1] == 'A' ? n : jobs[1] == 'S' ? k : 0, n);
      ASSERT_OK(SOLVE(gesvd_bufferSize, m, n, &this->lwork));
      ASSERT_OK(SOLVE(gesvd, jobs[0], jobs[1], m, n, a.get(), a.ld, s.get(), u.get(), u.ld,
                      vt.get(), vt.ld, this->work.get(), this->lwork, nullptr, this->info.get()));
      EXPECT_EQ(this->take_info(), 0);

      const Exact left = jobs[0] == 'O' ? block(a.read(), 0, 0, m, k) : u.read();
      const Exact right = adjoint(jobs[1] == 'O' ? block(a.read(), 0, 0, k, n) : vt.read());
      if (jobs == "NN") {
        EXPECT_LT(error(s.read(), values), tolerance<TypeParam>);
      } else if (jobs[0] == 'N') {
        expect_left_vectors(adjoint(matrix), s.read(), right, tolerance<TypeParam>);
      } else if (jobs[1] == 'N') {
        expect_left_vectors(matrix, s.read(), left, tolerance<TypeParam>);
      } else {
        values = s.read();
        expect_decomposition(matrix, values, left, right, tolerance<TypeParam>);
      }
    }
  }
}

TYPED_TEST(Svd, TheGenericFormDecomposesMatricesOfAnyRank) {
  constexpr int m = 44;
  constexpr int n = 30;
  constexpr cudaDataType type = data_type<TypeParam>;
  constexpr cudaDataType real = data_type<Real<TypeParam>>;
  for (const int rank : {0, 2, n}) {
    const Exact matrix = this->random_matrix(m, rank) * this->random_matrix(rank, n);
    const DeviceMatrix<TypeParam> a(matrix);
    const DeviceMatrix<Real<TypeParam>> s(n, 1);
    const DeviceMatrix<TypeParam> u(m, n);
    const DeviceMatrix<TypeParam> vt(n, n);
    ASSERT_OK(cusolverDnXgesvd_bufferSize(this->handle, this->params, 'S', 'A', m, n, type, a.get(),
                                          a.ld, real, s.get(), type, u.get(), u.ld, type, vt.get(),
                                          vt.ld, type, &this->device_bytes, &this->host_bytes));
    ASSERT_OK(cusolverDnXgesvd(this->handle, this->params, 'S', 'A', m, n, type, a.get(), a.ld,
                               real, s.get(), type, u.get(), u.ld, type, vt.get(), vt.ld, type,
                               this->work.get(), this->device_bytes, nullptr, this->host_bytes,
                               this->info.get()));
    EXPECT_EQ(this->take_info(), 0);
    expect_decomposition(matrix, s.read(), u.read(), adjoint(vt.read()), tolerance<TypeParam>);
  }
}

TYPED_TEST(Svd, ANonFiniteMatrixDoesNotConverge) {
  for (const long double bad : {not_a_number, infinity}) {
    Exact matrix = this->random_matrix(6, 4);
    matrix(5, 3) = bad;
    const DeviceMatrix<TypeParam> a(matrix);
    const DeviceMatrix<Real<TypeParam>> s(4, 1);
    ASSERT_OK(SOLVE(gesvd, 'N', 'N', 6, 4, a.get(), a.ld, s.get(), nullptr, 6, nullptr, 4,
                    this->work.get(), 1, nullptr, this->info.get()));
    EXPECT_EQ(this->take_info(), 4);
    EXPECT_TRUE(std::isnan(s.read()(0, 0).real()));
  }
}

TYPED_TEST(Svd, GesvdjGivesVItselfInFullOrEconomically) {
  for (const auto& [m, n] : {std::pair{9, 4}, {4, 9}}) {
    for (const int econ : {0, 1}) {
      const Exact matrix = this->random_matrix(m, n);
      const DeviceMatrix<TypeParam> a(matrix);
      const DeviceMatrix<Real<TypeParam>> s(4, 1);
      const DeviceMatrix<TypeParam> u(m, econ != 0 ? 4 : m);
      const DeviceMatrix<TypeParam> v(n, econ != 0 ? 4 : n);
      ASSERT_OK(SOLVE(gesvdj_bufferSize, with_vectors, econ, m, n, a.get(), a.ld, s.get(), u.get(),
                      u.ld, v.get(), v.ld, &this->lwork, this->settings));
      ASSERT_OK(SOLVE(gesvdj, with_vectors, econ, m, n, a.get(), a.ld, s.get(), u.get(), u.ld,
                      v.get(), v.ld, this->work.get(), this->lwork, this->info.get(),
                      this->settings));
      EXPECT_EQ(this->take_info(), 0);
      expect_decomposition(matrix, s.read(), u.read(), v.read(), tolerance<TypeParam>);
    }
  }
  int sweeps = -1;
  EXPECT_OK(cusolverDnXgesvdjGetSweeps(this->handle, this->settings, &sweeps));
  EXPECT_EQ(sweeps, 0);
}

TYPED_TEST(Svd, EachOfABatchHasItsOwnResult) {
  constexpr int m = 5;
  constexpr int n = 3;
  constexpr int batch = 8;
  Exact matrices = this->random_matrix(m, n * batch);
  matrices(0, 0) = not_a_number;
  const DeviceMatrix<TypeParam> a(matrices);
  const DeviceMatrix<Real<TypeParam>> s(n, batch, 0);
  const DeviceMatrix<TypeParam> u(m, m * batch);
  const DeviceMatrix<TypeParam> v(n, n * batch);
  const DeviceArray<int> infos(std::vector<int>(batch, -1));
  ASSERT_OK(SOLVE(gesvdjBatched_bufferSize, with_vectors, m, n, a.get(), a.ld, s.get(), u.get(),
                  u.ld, v.get(), v.ld, &this->lwork, this->settings, batch));
  ASSERT_OK(SOLVE(gesvdjBatched, with_vectors, m, n, a.get(), a.ld, s.get(), u.get(), u.ld, v.get(),
                  v.ld, this->work.get(), this->lwork, infos.get(), this->settings, batch));
  EXPECT_EQ(infos.read(), (std::vector{n + 1, 0, 0, 0, 0, 0, 0, 0}));
  for (int k = 1; k < batch; ++k) {
    expect_decomposition(block(matrices, 0, k * n, m, n), block(s.read(), 0, k, n, 1),
                         block(u.read(), 0, k * m, m, m), block(v.read(), 0, k * n, n, n),
                         tolerance<TypeParam>);
  }
}

}  // namespace
}  // namespace weft::test
