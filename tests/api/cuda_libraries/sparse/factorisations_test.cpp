#include <algorithm>

#include "api/cuda_libraries/sparse/matrices.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

class Incomplete : public Cusparse {
 protected:
  static constexpr int size = 24;

  Incomplete() {
    EXPECT_OK(cusparseCreateMatDescr(&properties));
    EXPECT_OK(cusparseCreateCsrilu02Info(&lu));
    EXPECT_OK(cusparseCreateCsric02Info(&cholesky));
  }
  ~Incomplete() override {
    EXPECT_OK(cusparseDestroyCsric02Info(cholesky));
    EXPECT_OK(cusparseDestroyCsrilu02Info(lu));
    EXPECT_OK(cusparseDestroyMatDescr(properties));
  }

  template <class T, class Info, class... Rest, class... Given>
  cusparseStatus_t step(cusparseStatus_t (*function)(cusparseHandle_t, int, int, cusparseMatDescr_t,
                                                     T*, const int*, const int*, Info, Rest...),
                        const Sparse& a, Info info, Given... rest) {
    std::int64_t rows = 0;
    std::int64_t entries = 0;
    EXPECT_OK(cusparseSpMatGetSize(a, &rows, &rows, &entries));
    return function(handle, rows, entries, properties, a.values.as<T>(), a.major.as<int>(),
                    a.minor.as<int>(), info, rest...);
  }

  /// Sorted, and with a large diagonal.
  Entries dominant(cudaDataType type) {
    Entries matrix = scattered(size, size, type);
    std::erase_if(matrix.list, [](const Entry& entry) { return entry.row == entry.column; });
    for (int row = 0; row < size; ++row) {
      matrix.list.push_back({row, row, 8.0 + number(CUDA_R_64F)});
    }
    std::ranges::sort(matrix.list, {},
                      [](const Entry& entry) { return std::pair(entry.row, entry.column); });
    return matrix;
  }

  /// What defines both: the product of the factors equals the matrix wherever that has an entry.
  template <class Info>
  void expect_factors(cudaDataType type, Info info, auto buffer_size, auto analyse,
                      auto factorise) {
    constexpr bool is_lu = std::is_same_v<Info, csrilu02Info_t>;
    const Storage storage{.type = type, .base = static_cast<cusparseIndexBase_t>(type % 2)};
    const Entries matrix = dominant(type);
    const Sparse a(matrix, storage);
    int bytes = 0;
    ASSERT_OK(cusparseSetMatIndexBase(properties, storage.base));
    ASSERT_OK(step(buffer_size, a, info, &bytes));
    ASSERT_OK(step(analyse, a, info, policy, nullptr));
    capture([&] { EXPECT_OK(step(factorise, a, info, policy, nullptr)); })();
    EXPECT_TRUE(are_close(product_of(matrix, a.values.read(), is_lu),
                          Arrays(matrix, storage).values, type));
  }

  /// At the entries of the pattern. Above Cholesky's triangle, it is the values themselves.
  static Numbers product_of(const Entries& pattern, Numbers values, bool is_lu) {
    Entries left{size, size};
    Entries right{size, size};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto [row, column, original] = pattern.list[i];
      if (column <= row) {
        left.list.push_back({row, column, is_lu && row == column ? 1 : values[i]});
      }
      if (column >= row) {
        right.list.push_back({row, column, values[i]});
      }
    }
    const Numbers product = left.times((is_lu ? right : left.after(adjoint)).dense(), size);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (const Entry entry = pattern.list[i]; is_lu || entry.column <= entry.row) {
        values[i] = product[entry.row * size + entry.column];
      }
    }
    return values;
  }

  cusparseMatDescr_t properties = nullptr;
  csrilu02Info_t lu = nullptr;
  csric02Info_t cholesky = nullptr;
  int row = 0;
};

#define EXPECT_FACTORS(type, info, name) \
  expect_factors(type, info, name##_bufferSize, name##_analysis, name)

TEST_F(Incomplete, LuMatchesTheMatrixOnItsPattern) {
  EXPECT_FACTORS(CUDA_R_32F, lu, cusparseScsrilu02);
  EXPECT_FACTORS(CUDA_R_64F, lu, cusparseDcsrilu02);
  EXPECT_FACTORS(CUDA_C_32F, lu, cusparseCcsrilu02);
  EXPECT_FACTORS(CUDA_C_64F, lu, cusparseZcsrilu02);
  EXPECT_OK(cusparseXcsrilu02_zeroPivot(handle, lu, &row));
  EXPECT_EQ(row, -1);
}

TEST_F(Incomplete, CholeskyMatchesTheLowerTriangleAndLeavesTheUpper) {
  EXPECT_FACTORS(CUDA_R_32F, cholesky, cusparseScsric02);
  EXPECT_FACTORS(CUDA_R_64F, cholesky, cusparseDcsric02);
  EXPECT_FACTORS(CUDA_C_32F, cholesky, cusparseCcsric02);
  EXPECT_FACTORS(CUDA_C_64F, cholesky, cusparseZcsric02);
  EXPECT_OK(cusparseXcsric02_zeroPivot(handle, cholesky, &row));
}

TEST_F(Incomplete, TheFirstZeroPivotIsReportedInTheBaseOfTheMatrix) {
  const Sparse a({3, 3, {{0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {1, 1, 4}, {2, 1, 1}}},
                 {.base = CUSPARSE_INDEX_BASE_ONE});
  ASSERT_OK(cusparseSetMatIndexBase(properties, CUSPARSE_INDEX_BASE_ONE));
  ASSERT_OK(step(cusparseDcsrilu02_analysis, a, lu, policy, nullptr));
  EXPECT_EQ(cusparseXcsrilu02_zeroPivot(handle, lu, &row), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(row, 3);
  ASSERT_OK(step(cusparseDcsrilu02, a, lu, policy, nullptr));
  EXPECT_EQ(cusparseXcsrilu02_zeroPivot(handle, lu, &row), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(row, 2);

  a.values.write({1, 2, 2, 3, 1});
  ASSERT_OK(step(cusparseDcsric02_analysis, a, cholesky, policy, nullptr));
  ASSERT_OK(step(cusparseDcsric02, a, cholesky, policy, nullptr));
  EXPECT_EQ(cusparseXcsric02_zeroPivot(handle, cholesky, &row), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(row, 2);
}

TEST_F(Incomplete, ABoostReplacesSmallPivots) {
  const Sparse a({2, 2, {{0, 0, 0.01}, {0, 1, 2}, {1, 0, 8}, {1, 1, 5}}});
  double tolerance = 0.1;
  double boost = 4;
  ASSERT_OK(cusparseDcsrilu02_numericBoost(handle, lu, 1, &tolerance, &boost));
  ASSERT_OK(step(cusparseDcsrilu02_analysis, a, lu, policy, nullptr));
  ASSERT_OK(step(cusparseDcsrilu02, a, lu, policy, nullptr));
  EXPECT_THAT(a.values.read(), ElementsAre(4.0, 2.0, 2.0, 1.0));
}

TEST_F(Incomplete, OnlySortedGeneralMatricesAreTaken) {
  const Sparse a({2, 2, {{0, 1, 2}, {0, 0, 1}, {1, 1, 5}}});
  EXPECT_REFUSED(step(cusparseDcsrilu02_analysis, a, lu, policy, nullptr), invalid,
                 "row 0 has column 1 before column 0");
  EXPECT_REFUSED(step(cusparseDcsrilu02, a, lu, policy, nullptr), invalid, "has had no analysis");
  ASSERT_OK(cusparseSetMatType(properties, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
  EXPECT_EQ(cusparseGetMatType(properties), CUSPARSE_MATRIX_TYPE_SYMMETRIC);
  EXPECT_REFUSED(step(cusparseDcsrilu02_analysis, a, lu, policy, nullptr),
                 CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, "must be CUSPARSE_MATRIX_TYPE_GENERAL");
}

}  // namespace
}  // namespace weft::test
