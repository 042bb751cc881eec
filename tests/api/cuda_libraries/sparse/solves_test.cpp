#include <cmath>
#include <limits>

#include "api/cuda_libraries/sparse/matrices.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr auto lower = CUSPARSE_FILL_MODE_LOWER;
constexpr auto upper = CUSPARSE_FILL_MODE_UPPER;
constexpr auto unit = CUSPARSE_DIAG_TYPE_UNIT;
constexpr auto non_unit = CUSPARSE_DIAG_TYPE_NON_UNIT;

/// The part of the matrix that a solve uses.
Entries triangle_of(Entries matrix, cusparseFillMode_t fill, cusparseDiagType_t diagonal) {
  std::erase_if(matrix.list, [&](const Entry& entry) {
    return entry.row == entry.column ? diagonal == unit
                                     : (entry.row < entry.column) != (fill == upper);
  });
  for (std::int64_t row = 0; diagonal == unit && row < matrix.rows; ++row) {
    matrix.list.push_back({row, row, 1});
  }
  return matrix;
}

void choose(const Sparse& a, cusparseFillMode_t fill, cusparseDiagType_t diagonal = non_unit) {
  EXPECT_OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  EXPECT_OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
}

class SpSV : public Cusparse {
 protected:
  SpSV() { EXPECT_OK(cusparseSpSV_createDescr(&analysis)); }
  ~SpSV() override { EXPECT_OK(cusparseSpSV_destroyDescr(analysis)); }

  cusparseStatus_t analyse(const Sparse& a, cusparseOperation_t operation = plain,
                           cudaDataType type = CUDA_R_64F) {
    return cusparseSpSV_analysis(handle, operation, &one, a, nullptr, nullptr, type,
                                 CUSPARSE_SPSV_ALG_DEFAULT, analysis, nullptr);
  }

  cusparseStatus_t solve(const Sparse& a, const Vector& x, const Vector& y,
                         cusparseOperation_t operation = plain, cudaDataType type = CUDA_R_64F,
                         Number alpha = 1) {
    return cusparseSpSV_solve(handle, operation, encode(type, {alpha}).data(), a, x, y, type,
                              CUSPARSE_SPSV_ALG_DEFAULT, analysis);
  }

  /// Both of its triangles are well conditioned, with either diagonal.
  Entries solvable(std::int64_t size, cudaDataType type) {
    Entries matrix = scattered(size, size, type);
    for (Entry& entry : matrix.list) {
      entry.value /= 8;
    }
    for (std::int64_t row = 0; row < size; ++row) {
      matrix.list.push_back({row, row, 3.0 + number(type)});  // Some now have two.
    }
    return matrix;
  }

  /// Each row needs those that `needs` gives, unless they are negative.
  void expect_solves(std::int64_t size, cusparseOperation_t operation,
                     const std::function<std::array<std::int64_t, 3>(std::int64_t)>& needs) {
    Entries matrix{size, size};
    for (std::int64_t row = 0; row < size; ++row) {
      matrix.list.push_back({row, row, 4});
      for (const std::int64_t column : needs(row)) {
        if (column >= 0) {
          matrix.list.push_back({row, column, number(CUDA_R_64F)});
        }
      }
    }
    const Sparse a(matrix);
    const Numbers solution = numbers(size);
    const Numbers right = matrix.after(operation).times(solution);
    const Vector x(right);
    ASSERT_OK(analyse(a, operation));
    for (int round = 0; round < 2; ++round) {
      const Vector y(right);
      ASSERT_OK(solve(a, round == 0 ? x : y, y, operation));
      EXPECT_TRUE(y.read() == solution);  // No step of it rounds.
    }
  }

  const Entries small{3, 3, {{0, 0, 2}, {0, 2, 9}, {1, 1, 4}, {1, 0, 1}, {2, 1, 1}, {2, 2, 8}}};
  cusparseSpSVDescr_t analysis = nullptr;
};

TEST_F(SpSV, SolvesWithEveryPartOfAMatrixInEveryStorage) {
  for (const Storage storage : storages()) {
    const cudaDataType type = storage.type;
    const Entries matrix = solvable(41, type);
    const Sparse a(matrix, storage);
    for (const auto operation : operations) {
      for (const auto fill : {lower, upper}) {
        for (const auto diagonal : {unit, non_unit}) {
          const Numbers right = numbers(matrix.rows, type);
          const Number alpha = number(type);
          const Vector x(right, type);
          const Vector y(Numbers(right.size(), NAN), type);
          choose(a, fill, diagonal);
          ASSERT_OK(analyse(a, operation, type));
          ASSERT_OK(solve(a, x, y, operation, type, alpha));
          EXPECT_TRUE(
              are_close(triangle_of(matrix, fill, diagonal).after(operation).times(y.read()),
                        combine(alpha, right, 0, right), type))
              << testing::PrintToString(storage) << ": " << operation << fill << diagonal;
        }
      }
    }
  }
}

TEST_F(SpSV, SolvesGridsThatThreadsShare) {
  // Long lines make threads pay on a small grid.
  constexpr std::int64_t line = 256;
  constexpr std::int64_t plane = 16 * line;
  for (const auto operation : {plain, transposed}) {
    expect_solves(12 * plane, operation, [](std::int64_t row) {
      return std::array{row % line > 0 ? row - 1 : -1, row % plane >= line ? row - line : -1,
                        row - plane};
    });
  }
}

TEST_F(SpSV, SolvesAFewWideLevelsThatThreadsShare) {
  constexpr std::int64_t width = 10000;
  expect_solves(3 * width, plain, [&](std::int64_t row) {
    const auto any = [&] { return row / width * width - 1 - std::int64_t(random() % width); };
    return std::array{any(), any(), any()};
  });
}

TEST_F(SpSV, SolvesALongChain) {
  expect_solves(40000, plain,
                [](std::int64_t row) { return std::array<std::int64_t, 3>{row - 1, -1, -1}; });
}

TEST_F(SpSV, SolvesSystemsOfNoRowAndOfOne) {
  for (const std::int64_t size : {0, 1}) {
    expect_solves(size, plain,
                  [](std::int64_t) { return std::array<std::int64_t, 3>{-1, -1, -1}; });
  }
}

TEST_F(SpSV, DividesByADiagonalThatIsZeroOrMissing) {
  const Sparse a({4, 4, {{0, 0, 2}, {1, 1, 0}, {2, 0, 1}, {3, 3, 1}}});
  const Vector x({2, 1, 1, 5});
  ASSERT_OK(analyse(a));
  ASSERT_OK(solve(a, x, x));
  const Numbers y = x.read();
  EXPECT_THAT(y, ElementsAre(1.0, std::numeric_limits<double>::infinity(), testing::_, 5.0));
  EXPECT_TRUE(std::isnan(y[2].real()));
}

TEST_F(SpSV, KeepsTheValuesOfTheAnalysisUntilTheyAreUpdated) {
  const Sparse a(small);
  const Vector x({2, 5, 9});
  const Vector y(Numbers(3));
  ASSERT_OK(analyse(a));
  const auto launch = capture([&] { EXPECT_OK(solve(a, x, y)); });

  a.values.write({1, 9, 1, 1, 1, 1});
  launch();
  EXPECT_THAT(y.read(), ElementsAre(1.0, 1.0, 1.0));

  ASSERT_OK(
      cusparseSpSV_updateMatrix(handle, analysis, a.values.get(), CUSPARSE_SPSV_UPDATE_GENERAL));
  launch();
  EXPECT_THAT(y.read(), ElementsAre(2.0, 3.0, 6.0));

  const Array diagonal(CUDA_R_64F, {2, 2, 7});
  ASSERT_OK(
      cusparseSpSV_updateMatrix(handle, analysis, diagonal.get(), CUSPARSE_SPSV_UPDATE_DIAGONAL));
  launch();
  EXPECT_THAT(y.read(), ElementsAre(1.0, 2.0, 1.0));

  ASSERT_OK(analyse(a));
  launch();
  EXPECT_THAT(y.read(), ElementsAre(2.0, 3.0, 6.0));
}

TEST_F(SpSV, TakesItsTurnAndOutlivesItsDescriptors) {
  const Vector x(Numbers(3));
  const Array right(CUDA_R_64F, {2, 5, 9});
  auto a = std::make_unique<Sparse>(small);
  ASSERT_OK(analyse(*a));
  Gate gate(stream);
  ASSERT_OK(cudaMemcpyAsync(x.get(), right.get(), 3 * sizeof(double), cudaMemcpyDefault, stream));
  ASSERT_OK(solve(*a, x, x, plain, CUDA_R_64F, 2));
  ASSERT_OK(cusparseSpSV_destroyDescr(std::exchange(analysis, nullptr)));
  ASSERT_OK(cusparseDestroySpMat(std::exchange(a->descriptor, nullptr)));
  gate.open();
  EXPECT_THAT(x.read(), ElementsAre(2.0, 2.0, 2.0));
}

TEST_F(SpSV, HasAnAnalysisThatCanBeCaptured) {
  const Sparse a(small);
  const Vector x({2, 5, 9});
  const auto launch = capture([&] {
    EXPECT_OK(analyse(a));
    EXPECT_OK(solve(a, x, x));
  });
  a.values.write({1, 9, 1, 1, 1, 1});
  launch();
  EXPECT_THAT(x.read(), ElementsAre(2.0, 3.0, 6.0));
}

TEST_F(SpSV, RefusesWhatDoesNotMatch) {
  const Sparse a(small);
  const Vector x(Numbers(3));
  std::size_t bytes = 0;
  EXPECT_OK(cusparseSpSV_bufferSize(handle, plain, &one, a, x, x, CUDA_R_64F,
                                    CUSPARSE_SPSV_ALG_DEFAULT, analysis, &bytes));
  EXPECT_GT(bytes, 0);
  EXPECT_REFUSED(solve(a, x, x), invalid, "has had no analysis");
  EXPECT_REFUSED(analyse(Sparse({2, 3})), invalid, "is 2 by 3, and must be square");
  EXPECT_REFUSED(analyse(a, plain, CUDA_R_32F), unsupported, "A has the type CUDA_R_64F");
  ASSERT_OK(analyse(a));
  EXPECT_REFUSED(solve(a, x, x, transposed), invalid, "for another operation");
  EXPECT_REFUSED(solve(a, x, Vector(Numbers(2))), invalid, "y is 2 by 1, and must be 3 by 1");
  const Vector two(Numbers(2));
  EXPECT_REFUSED(solve(Sparse({2, 2}), two, two), invalid, "the analysis was of 3 rows");
  EXPECT_REFUSED(cusparseSpSV_updateMatrix(handle, analysis, nullptr, CUSPARSE_SPSV_UPDATE_GENERAL),
                 invalid, "new values is null");

  a.major.write({0, 4, 2, 6});
  EXPECT_REFUSED(analyse(a), invalid, "the row offsets fall from 4 to 2 at position 2");
  EXPECT_REFUSED(solve(a, x, x), invalid, "has had no analysis");
}

class SpSM : public SpSV {
 protected:
  SpSM() { EXPECT_OK(cusparseSpSM_createDescr(&block_analysis)); }
  ~SpSM() override { EXPECT_OK(cusparseSpSM_destroyDescr(block_analysis)); }

  void solve_block(const Sparse& a, cusparseOperation_t op_a, const Dense& b,
                   cusparseOperation_t op_b, const Dense& c, cudaDataType type) {
    const auto step = [&](auto function, auto... rest) {
      return function(handle, op_a, op_b, encode(type, {1}).data(), a, b, c, type,
                      CUSPARSE_SPSM_ALG_DEFAULT, block_analysis, rest...);
    };
    std::size_t bytes = 0;
    EXPECT_OK(step(cusparseSpSM_bufferSize, &bytes));
    EXPECT_OK(step(cusparseSpSM_analysis, nullptr));
    EXPECT_OK(cusparseSpSM_updateMatrix(handle, block_analysis, a.values.get(),
                                        CUSPARSE_SPSM_UPDATE_GENERAL));
    EXPECT_OK(step(cusparseSpSM_solve));
  }

  cusparseSpSMDescr_t block_analysis = nullptr;
};

TEST_F(SpSM, SolvesForColumnsInEitherOrder) {
  constexpr std::int64_t size = 19;
  for (const cudaDataType type : fields) {
    const Entries matrix = solvable(size, type);
    const Sparse a(matrix, {type});
    for (const auto operation : operations) {
      for (const auto b_order : orders) {
        for (const auto c_order : orders) {
          const std::int64_t width = 1 + random() % 4;
          const Numbers right = numbers(size * width, type);
          const Dense b(operation == plain ? size : width, operation == plain ? width : size,
                        after(operation, right, size), type, b_order);
          const Dense c(size, width, Numbers(right.size(), NAN), type, c_order);
          solve_block(a, operation, b, operation, c, type);
          EXPECT_TRUE(are_close(
              triangle_of(matrix, lower, non_unit).after(operation).times(c.read(), width), right,
              type));
        }
      }
    }
  }
}

TEST_F(SpSM, SolvesInPlaceEvenIfBIsTransposed) {
  constexpr std::int64_t size = 70;
  const Entries matrix = solvable(size, CUDA_R_64F);
  const Sparse a(matrix);
  for (const auto operation : {plain, transposed}) {
    for (const auto order : orders) {
      const Numbers right = numbers(size * size);
      const Dense b(size, size, right, CUDA_R_64F, order);
      solve_block(a, plain, b, operation, b, CUDA_R_64F);
      EXPECT_TRUE(are_close(triangle_of(matrix, lower, non_unit).times(b.read(), size),
                            after(operation, right, size), CUDA_R_64F));
    }
  }
}

}  // namespace
}  // namespace weft::test
