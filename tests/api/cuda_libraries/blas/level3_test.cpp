#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

TEST_P(EachType, ASymmetricMatrixMultipliesFromEitherSide) {
  const int m = 70;
  const int n = 83;
  const Table b = random_table(m, n);
  const Table c = random_table(m, n);
  const Stored input = matrix(b);
  for (const cublasSideMode_t side : every_side) {
    const int order = side == CUBLAS_SIDE_LEFT ? m : n;
    const Table a = random_table(order, order);
    const auto product = [&](const Table& by) {
      return side == CUBLAS_SIDE_LEFT ? by * b : b * by;
    };
    for (const cublasFillMode_t fill : every_fill) {
      const Stored half = matrix(merged(fill, a, filled(order, order, nan)));
      const Stored sum = matrix(c);
      CALL(symm, side, fill, m, n, value(alpha), half, half.ld, input, input.ld, value(beta), sum,
           sum.ld);
      EXPECT_HOLDS(sum, alpha * product(mirrored(fill, false, a)) + beta * c);
      const Stored unread = matrix(filled(m, n, nan));
      CALL_EITHER(symm, hemm, side, fill, m, n, value(alpha), half, half.ld, input, input.ld,
                  value(0), unread, unread.ld);
      EXPECT_HOLDS(unread, alpha * product(mirrored(fill, true, a)));
    }
  }
}

TEST_P(EachType, UpdatesOfRankKChangeOneTriangle) {
  for (const auto [n, k] : {std::array{5, 0}, {3, 2}, {111, 50}}) {
    const Table a = random_table(n, k);
    const Table b = random_table(n, k);
    const Table c = random_table(n, n);
    for (const cublasOperation_t mirror : {CUBLAS_OP_T, CUBLAS_OP_C}) {
      const Table square = a * with(mirror, a);
      const Table product = alpha * a * with(mirror, b);
      const Table both = product + with(mirror, product);
      for (const cublasFillMode_t fill : every_fill) {
        for (const cublasOperation_t op : {CUBLAS_OP_N, mirror}) {
          const Stored x = matrix(with(op, a));
          const Stored y = matrix(with(op, b));
          const std::array results{matrix(c), matrix(c),
                                   matrix(merged(fill, filled(n, n, nan), c))};
          const int ld = results[0].ld;
          const bool is_hermitian = mirror == CUBLAS_OP_C;
          if (is_hermitian) {
            CALL_EITHER(syrk, herk, fill, op, n, k, real_value(3), x, x.ld, real_value(2),
                        results[0], ld);
            CALL_EITHER(syr2k, her2k, fill, op, n, k, value(alpha), x, x.ld, y, y.ld, real_value(2),
                        results[1], ld);
            CALL_EITHER(syrkx, herkx, fill, op, n, k, value(alpha), x, x.ld, y, y.ld, real_value(0),
                        results[2], ld);
          } else {
            CALL(syrk, fill, op, n, k, value(3), x, x.ld, value(2), results[0], ld);
            CALL(syr2k, fill, op, n, k, value(alpha), x, x.ld, y, y.ld, value(2), results[1], ld);
            CALL(syrkx, fill, op, n, k, value(alpha), x, x.ld, y, y.ld, value(0), results[2], ld);
          }
          const auto half = [&](const Table& sum) {
            return merged(fill, mirrored(fill, is_hermitian, sum), c);
          };
          EXPECT_HOLDS(results[0], half(3.0 * square + 2.0 * c));
          EXPECT_HOLDS(results[1], half(both + 2.0 * c));
          EXPECT_HOLDS(results[2], half(product));
        }
      }
    }
  }
}

TEST_P(EachType, ATriangleMultipliesAMatrixAndItsSolveUndoesThat) {
  const int m = type == CUDA_C_64F ? 47 : 9;
  const int n = m + 6;
  const Table b = random_table(m, n);
  const Stored input = matrix(b);
  for (const cublasSideMode_t side : every_side) {
    const int order = side == CUBLAS_SIDE_LEFT ? m : n;
    const Table a = regular_table(order);
    for (const cublasFillMode_t fill : every_fill) {
      const Stored half = matrix(merged(fill, a, filled(order, order, nan)));
      for (const cublasOperation_t op : every_op) {
        for (const cublasDiagType_t diagonal : every_diagonal) {
          const Table triangle = with(op, triangular(fill, diagonal, a));
          const Stored c = matrix(filled(m, n, nan));
          CALL(trmm, side, fill, op, diagonal, m, n, value(alpha), half, half.ld, input, input.ld,
               c, c.ld);
          EXPECT_HOLDS(c, alpha * (side == CUBLAS_SIDE_LEFT ? triangle * b : b * triangle));
          CALL(trsm, side, fill, op, diagonal, m, n, value(beta), half, half.ld, c, c.ld);
          EXPECT_HOLDS(c, alpha * beta * b);
          CALL(trmm, side, fill, op, diagonal, m, n, value(1), half, half.ld, c, c.ld, c, c.ld);
          CALL(trsmBatched, side, fill, op, diagonal, m, n, value(2), Pointers(half, type, 0, 1),
               half.ld, Pointers(c, type, 0, 1), c.ld, 1);
          EXPECT_HOLDS(c, 2.0 * alpha * beta * b);
        }
      }
    }
  }
}

TEST_P(EachType, MatricesAreAddedAndTransposed) {
  const int m = 150;
  const int n = type == CUDA_C_64F ? 77 : 3;
  const Table a = random_table(m, n);
  const Table b = random_table(m, n);
  for (const cublasOperation_t op_a : every_op) {
    const Stored x = matrix(with(op_a, a));
    for (const cublasOperation_t op_b : every_op) {
      const Stored y = matrix(with(op_b, b));
      const Stored c = matrix(filled(m, n, nan));
      CALL(geam, op_a, op_b, m, n, value(alpha), x, x.ld, value(0), nullptr, y.ld, c, c.ld);
      CALL(geam, CUBLAS_OP_N, op_b, m, n, value(2), c, c.ld, value(beta), y, y.ld, c, c.ld);
      EXPECT_HOLDS(c, 2.0 * alpha * a + beta * b);
    }
  }
}

TEST_P(EachType, ADiagonalScalesRowsOrColumns) {
  const Table a = random_table(6, 9);
  const Table left = random_table(6);
  const Table right = random_table(9);
  const Stored c = matrix(filled(6, 9, nan));
  CALL(dgmm, CUBLAS_SIDE_LEFT, 6, 9, matrix(a), c.ld, vector(left, -2), -2, c, c.ld);
  CALL(dgmm, CUBLAS_SIDE_RIGHT, 6, 9, c, c.ld, vector(right), 1, c, c.ld);
  EXPECT_HOLDS(c, Table(6, 9, [&](int i, int j) { return left(i) * a(i, j) * right(j); }));
}

TEST_P(EachType, BatchesAreFactoredSolvedAndInverted) {
  const int count = 3;
  for (const int n : {1, 7, 41}) {
    for (const bool exchanges : {true, false}) {
      // Shifting the rows of a regular matrix keeps it so, and makes it need its pivots.
      const std::array items{regular_table(n), regular_table(n), regular_table(n)};
      const Table a(n, n * count, [&](int i, int j) {
        return items[j / n]((i + (exchanges ? 3 : 0)) % n, j % n);
      });
      const Stored factors = matrix(a);
      const Pointers list(factors, type, n, count);
      const DeviceArray<int> pivot_array(n * count);
      const DeviceArray<int> infos({-1, -1, -1});
      int* const pivots = exchanges ? pivot_array.get() : nullptr;
      const Stored inverses = matrix(filled(n, n * count, nan));
      const Pointers outputs(inverses, type, n, count);
      const auto expect_inverses = [&] {
        for (int item = 0; item < count; ++item) {
          EXPECT_TRUE(near(item_of(a, n, item) * item_of(inverses.read(), n, item), identity(n)));
        }
      };
      if (n <= 32) {
        CALL(matinvBatched, n, list, factors.ld, outputs, inverses.ld, infos.get(), count);
        expect_inverses();
      }
      CALL(getrfBatched, n, list, factors.ld, pivots, infos.get(), count);
      EXPECT_THAT(infos.read(), testing::Each(0));
      CALL(getriBatched, n, list, factors.ld, pivots, outputs, inverses.ld, infos.get(), count);
      expect_inverses();

      for (const cublasOperation_t op : every_op) {
        const Table b = random_table(n, 2 * count);
        const Stored x = matrix(b);
        int info = -1;
        CALL(getrsBatched, op, n, 2, list, factors.ld, pivots, Pointers(x, type, 2, count), x.ld,
             &info, count);
        EXPECT_EQ(info, 0);
        EXPECT_TRUE(near(with(op, item_of(a, n, 2)) * item_of(x.read(), 2, 2), item_of(b, 2, 2)));
      }
    }
  }
}

TEST_P(EachType, ASingularMatrixIsReportedByItsFirstZeroPivot) {
  const Table a = random_table(20, 40);
  const Stored factors = matrix({20, 40, [&](int i, int j) {
                                   return j == 17 ? 0 : j == 25 ? nan : a(i, j);
                                 }});
  const Stored inverses = matrix(a);
  const Pointers list(factors, type, 20, 2);
  const DeviceArray<int> pivots(40);
  const DeviceArray<int> infos(4);
  CALL(getrfBatched, 20, list, factors.ld, pivots.get(), infos.get(), 2);
  CALL(getriBatched, 20, list, factors.ld, pivots.get(), Pointers(inverses, type, 20, 2),
       inverses.ld, infos.get() + 2, 2);
  EXPECT_THAT(infos.read(), testing::ElementsAre(18, 0, 18, 0));
}

}  // namespace
}  // namespace weft::test
