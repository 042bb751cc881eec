#include <algorithm>
#include <cmath>

#include "api/cuda_libraries/sparse/matrices.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

class Products : public Cusparse {
 protected:
  cusparseStatus_t spmv(const Sparse& a, const Vector& x, const Vector& y) {
    return cusparseSpMV(handle, plain, &one, a, x, &zero, y, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT,
                        nullptr);
  }

  void expect_spmv(const Entries& matrix, Storage storage, cusparseOperation_t operation,
                   cudaDataType x_type, cudaDataType y_type, cudaDataType compute) {
    const Entries used = matrix.after(operation);
    const Numbers from = numbers(used.columns, x_type);
    const Numbers before = numbers(used.rows, y_type);
    const Number alpha = number(compute);
    const Number beta = number(compute);
    const Sparse a(matrix, storage);
    const Vector x(from, x_type);
    const Vector y(before, y_type);
    const auto step = [&](auto function, auto last) {
      return function(handle, operation, encode(compute, {alpha}).data(), a, x,
                      encode(compute, {beta}).data(), y, compute, CUSPARSE_SPMV_ALG_DEFAULT, last);
    };
    std::size_t bytes = 0;
    EXPECT_OK(step(cusparseSpMV_bufferSize, &bytes));
    EXPECT_OK(step(cusparseSpMV_preprocess, nullptr));
    EXPECT_OK(step(cusparseSpMV, nullptr));
    EXPECT_TRUE(are_close(y.read(), combine(alpha, used.times(from), beta, before), y_type))
        << testing::PrintToString(storage) << ", operation " << operation;
  }

  void expect_spmm(const Entries& matrix, Storage storage, cusparseOperation_t op_a,
                   cusparseOperation_t op_b, std::int64_t width) {
    const cudaDataType type = storage.type;
    const Entries used = matrix.after(op_a);
    const Numbers from = numbers(used.columns * width, type);
    const Numbers before = numbers(used.rows * width, type);
    const Number alpha = number(type);
    const Number beta = number(type);
    const Sparse a(matrix, storage);
    const Dense b(op_b == plain ? used.columns : width, op_b == plain ? width : used.columns,
                  after(op_b, from, used.columns), type, orders[random() % 2]);
    const Dense c(used.rows, width, before, type, orders[random() % 2]);
    const auto step = [&](auto function, auto last) {
      return function(handle, op_a, op_b, encode(type, {alpha}).data(), a, b,
                      encode(type, {beta}).data(), c, type, CUSPARSE_SPMM_ALG_DEFAULT, last);
    };
    std::size_t bytes = 0;
    EXPECT_OK(step(cusparseSpMM_bufferSize, &bytes));
    EXPECT_OK(step(cusparseSpMM_preprocess, nullptr));
    EXPECT_OK(step(cusparseSpMM, nullptr));
    EXPECT_TRUE(are_close(c.read(), combine(alpha, used.times(from, width), beta, before), type))
        << testing::PrintToString(storage) << ", operations " << op_a << op_b << ", width "
        << width;
  }

  const Entries small{2, 3, {{0, 2, 1}, {0, 0, 2}, {1, 1, 3}}};
};

TEST_F(Products, SpMVTakesEveryStorageAndOperation) {
  for (const Storage storage : storages()) {
    for (const auto operation : operations) {
      const cudaDataType type = storage.type;
      expect_spmv(scattered(23, 37, type), storage, operation, type, type, type);
    }
  }
}

TEST_F(Products, SpMVMixesPrecisions) {
  const std::array<cudaDataType, 4> mixtures[] = {
      {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},
      {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
      {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
      {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
      {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
      {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
      {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
      {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
      {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}};
  for (const auto [a, x, y, compute] : mixtures) {
    for (const auto operation : {plain, adjoint}) {
      expect_spmv(scattered(40, 21, a), {a}, operation, x, y, compute);
    }
  }
}

TEST_F(Products, SpMMTakesEveryStorageOperationAndOrder) {
  for (const Storage storage : storages()) {
    for (const auto op_a : operations) {
      for (const auto op_b : operations) {
        expect_spmm(scattered(7, 9, storage.type), storage, op_a, op_b,
                    std::array{1, 2, 7, 63}[random() % 4]);
      }
    }
  }
}

TEST_F(Products, ThreadsShareRowsOfUnevenLength) {
  Entries matrix = scattered(4000, 3000);
  for (std::int64_t column = 0; column < matrix.columns; ++column) {
    matrix.list.push_back({5, column, number(CUDA_R_64F)});
  }
  expect_spmv(matrix, {}, plain, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F);
  expect_spmm(matrix, {.base = CUSPARSE_INDEX_BASE_ONE}, transposed, plain, 3);
}

TEST_F(Products, EmptyMatricesOnlyScaleTheResult) {
  for (const auto format : formats) {
    for (const Entries& matrix : {Entries{0, 0}, Entries{3, 0}, Entries{0, 3}, Entries{3, 2}}) {
      expect_spmv(matrix, {.format = format}, plain, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F);
      expect_spmm(matrix, {.format = format}, transposed, plain, 2);
      expect_spmm(matrix, {.format = format}, plain, plain, 0);
    }
  }
}

TEST_F(Products, ABetaOfZeroHidesWhatTheResultHeld) {
  for (const auto format : formats) {
    const Vector y({NAN, INFINITY});
    ASSERT_OK(spmv(Sparse(small, {.format = format}), Vector({1, 2, 3}), y));
    EXPECT_THAT(y.read(), ElementsAre(5.0, 6.0));
  }
}

TEST_F(Products, SpMMTakesBatchesThatShareAnOperand) {
  const Array offsets(CUSPARSE_INDEX_32I, {0, 1, 2});
  const Array columns(CUSPARSE_INDEX_32I, {0, 1, -1, 1, 0});
  const Array values(CUDA_R_64F, {1, 2, NAN, 3, 4});
  const Array results(CUDA_R_64F, Numbers(5));
  const Dense b(2, 1, {1, 10});
  cusparseSpMatDescr_t a = nullptr;
  cusparseDnMatDescr_t c = nullptr;
  ASSERT_OK(cusparseCreateCsr(&a, 2, 2, 2, offsets.get(), columns.get(), values.get(),
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                              CUDA_R_64F));
  ASSERT_OK(cusparseCreateDnMat(&c, 2, 1, 2, results.get(), CUDA_R_64F, CUSPARSE_ORDER_COL));
  const auto multiply = [&] {
    return cusparseSpMM(handle, plain, plain, &one, a, b, &zero, c, CUDA_R_64F,
                        CUSPARSE_SPMM_CSR_ALG2, nullptr);
  };
  ASSERT_OK(cusparseCsrSetStridedBatch(a, 2, 0, 3));
  EXPECT_REFUSED(multiply(), invalid, "A is a batch of 2");
  ASSERT_OK(cusparseDnMatSetStridedBatch(c, 2, 3));
  ASSERT_OK(multiply());
  EXPECT_THAT(results.read(), ElementsAre(1.0, 20.0, 0.0, 30.0, 4.0));
  EXPECT_OK(cusparseDestroySpMat(a));
  EXPECT_OK(cusparseDestroyDnMat(c));
}

TEST_F(Products, FactorsOnTheDeviceAreReadAtEachLaunch) {
  const Sparse a(small);
  const Vector x({1, 2, 3});
  const Vector y({1, 1});
  const Array factors(CUDA_R_64F, {0, 0});
  ASSERT_OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  const auto launch = capture([&] {
    EXPECT_OK(cusparseSpMV(handle, plain, factors.get(), a, x, factors.as<double>() + 1, y,
                           CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr));
  });
  factors.write({2, 1});
  launch();
  launch();
  EXPECT_THAT(y.read(), ElementsAre(21.0, 25.0));
}

TEST_F(Products, TheFirstUseOfAMatrixReturnsThoughItsStreamIsHeldUp) {
  const Sparse a(small);
  const Vector x({1, 2, 3});
  const Vector y({0, 0});
  const Array offsets(CUSPARSE_INDEX_32I, a.major.integers());
  a.major.write({9, 9, 9});
  Gate gate(stream);
  ASSERT_OK(
      cudaMemcpyAsync(a.major.get(), offsets.get(), 3 * sizeof(int), cudaMemcpyDefault, stream));
  ASSERT_OK(cudaMemsetAsync(x.get(), 0, sizeof(double), stream));
  ASSERT_OK(spmv(a, x, y));
  ASSERT_OK(cusparseDnVecSetValues(x, nullptr));
  gate.open();
  EXPECT_THAT(y.read(), ElementsAre(3.0, 6.0));
}

TEST_F(Products, BadIndicesAreNamed) {
  const Vector x({1, 2, 3});
  const Vector y({0, 0});
  const auto with = [&](const Numbers& major, const Numbers& minor, Storage storage = {}) {
    const Sparse a(small, storage);
    a.major.write(major);
    a.minor.write(minor);
    return spmv(a, x, y);
  };
  EXPECT_REFUSED(with({1, 2, 3}, {0, 1, 2}), invalid,
                 "offsets start at 1, and the index base is 0");
  EXPECT_REFUSED(with({0, 9, 3}, {0, 1, 2}), invalid, "row offsets fall from 9 to 3 at position 2");
  EXPECT_REFUSED(with({0, 2, 4}, {0, 1, 2}), invalid, "row offsets end at 4, but nnz is 3");
  EXPECT_REFUSED(with({0, 2, 3}, {0, 3, 2}), invalid, "column index at position 1 is 3");
  EXPECT_REFUSED(with({1, 3, 4}, {1, 2, 0}, {.base = CUSPARSE_INDEX_BASE_ONE}), invalid,
                 "column index at position 2 is 0");
  EXPECT_REFUSED(with({0, 1, 2, 3}, {0, 1, 2}, {.format = CUSPARSE_FORMAT_CSC}), invalid,
                 "row index at position 2 is 2, but there are 2 rows");
  EXPECT_REFUSED(with({0, -1, 1}, {0, 1, 2}, {.format = CUSPARSE_FORMAT_COO}), invalid,
                 "row index at position 1 is -1");
}

TEST_F(Products, IndicesAreCheckedAgainOnceTheyAreSet) {
  const Sparse a(small);
  const Vector x({1, 2, 3});
  const Vector y({0, 0});
  ASSERT_OK(spmv(a, x, y));
  ASSERT_OK(cudaStreamSynchronize(stream));
  a.major.write({0, 9, 3});
  ASSERT_OK(cusparseCsrSetPointers(a, a.major.get(), a.minor.get(), a.values.get()));
  EXPECT_REFUSED(spmv(a, x, y), invalid, "row offsets fall from 9 to 3");
}

TEST_F(Products, ArraysThatAreNotAlignedAreRefused) {
  const Sparse a(small);
  const Vector x({1, 2, 3});
  char* const odd = x.as<char>() + 2;
  cusparseSpMatDescr_t sparse = nullptr;
  cusparseDnVecDescr_t vector = nullptr;
  cusparseDnMatDescr_t dense = nullptr;
  const char* const cause = "is not aligned to the 8 bytes of its elements";
  EXPECT_REFUSED(cusparseCreateCoo(&sparse, 1, 1, 1, odd, odd, x.get(), CUSPARSE_INDEX_64I,
                                   CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
                 invalid, cause);
  EXPECT_REFUSED(cusparseCreateDnVec(&vector, 1, odd, CUDA_R_64F), invalid, cause);
  EXPECT_REFUSED(cusparseCreateDnMat(&dense, 1, 1, 1, odd, CUDA_R_64F, CUSPARSE_ORDER_ROW), invalid,
                 cause);
  EXPECT_REFUSED(cusparseDnVecSetValues(x, odd), invalid, cause);
  EXPECT_REFUSED(cusparseCsrSetPointers(a, odd, a.minor.get(), a.values.get()), invalid,
                 "the array of offsets, at");
}

TEST_F(Products, IndicesThatGoBadLaterAreAFaultOfTheDevice) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // The fault lasts as long as the process.
  const auto spoil_and_run = [&] {
    const Sparse a(small);
    const Vector x({1, 2, 3});
    const Vector y({0, 0});
    const auto launch = capture([&] { spmv(a, x, y); });
    a.minor.write({0, 1, 2000000000});
    launch();
    std::_Exit(cudaStreamSynchronize(stream) == cudaSuccess ? 0 : 1);
  };
  EXPECT_EXIT(spoil_and_run(), testing::ExitedWithCode(1), "position 2 is 2000000000");
}

TEST_F(Products, OperandsThatDoNotFitAreRefused) {
  const Sparse a(small);
  const Vector x({1, 2, 3});
  const Vector y({0, 0});
  EXPECT_REFUSED(spmv(a, y, y), invalid, "x is 2 by 1, and must be 3 by 1");
  EXPECT_REFUSED(spmv(a, x, x), invalid, "y is 3 by 1, and must be 2 by 1");
  EXPECT_REFUSED(spmv(a, x, Vector({0, 0}, CUDA_R_32F)), unsupported,
                 "no product of CUDA_R_64F and CUDA_R_64F into CUDA_R_32F");
  EXPECT_REFUSED(cusparseSpMV(handle, plain, nullptr, a, x, &zero, y, CUDA_R_64F,
                              CUSPARSE_SPMV_ALG_DEFAULT, nullptr),
                 invalid, "alpha is null");
  ASSERT_OK(cusparseDnVecSetValues(x, y.get()));
  EXPECT_REFUSED(spmv(a, x, y), invalid, "x needs 24 bytes");
}

TEST_F(Products, SDDMMMakesOnlyTheEntriesThatCHas) {
  constexpr std::int64_t depth = 19;
  for (const cudaDataType type : fields) {
    for (const auto operation : operations) {
      const Entries matrix = scattered(9, 11, type);
      const Numbers left = numbers(matrix.rows * depth, type);
      const Numbers right = numbers(depth * matrix.columns, type);
      const Number alpha = number(type);
      const Number beta = number(type);
      Entries expected = matrix;
      for (auto& [row, column, value] : expected.list) {
        value *= beta;
        for (std::int64_t i = 0; i < depth; ++i) {
          value += alpha * left[row * depth + i] * right[i * matrix.columns + column];
        }
      }
      const Dense a(matrix.rows, depth, left, type, orders[random() % 2]);
      const Dense b(operation == plain ? depth : matrix.columns,
                    operation == plain ? matrix.columns : depth, after(operation, right, depth),
                    type);
      const Sparse c(matrix, {type});
      const auto step = [&](auto function, auto last) {
        return function(handle, plain, operation, encode(type, {alpha}).data(), a, b,
                        encode(type, {beta}).data(), c, type, CUSPARSE_SDDMM_ALG_DEFAULT, last);
      };
      std::size_t bytes = 0;
      EXPECT_OK(step(cusparseSDDMM_bufferSize, &bytes));
      EXPECT_OK(step(cusparseSDDMM_preprocess, nullptr));
      EXPECT_OK(step(cusparseSDDMM, nullptr));
      EXPECT_TRUE(are_close(c.values.read(), Arrays(expected, {type}).values, type));
    }
  }
}

TEST_F(Products, SpGEMMGivesSortedRows) {
  for (Storage storage : storages()) {
    storage.format = CUSPARSE_FORMAT_CSR;
    const cudaDataType type = storage.type;
    const Entries left = scattered(40, 13, type);
    const Entries right = scattered(13, 50, type);
    const Number alpha = number(type);
    const Numbers product = left.times(right.dense(), right.columns);
    std::vector<bool> has_terms(product.size());
    for (const Entry& first : left.list) {
      for (const Entry& second : right.list) {
        if (first.column == second.row) {
          has_terms[first.row * right.columns + second.column] = true;
        }
      }
    }
    Entries expected{left.rows, right.columns};
    for (std::int64_t i = 0; i < std::ssize(product); ++i) {
      if (has_terms[i]) {
        expected.list.push_back({i / right.columns, i % right.columns, alpha * product[i]});
      }
    }

    const Sparse a(left, storage);
    const Sparse b(right, storage);
    const Sparse c({left.rows, right.columns}, storage);
    cusparseSpGEMMDescr_t descriptor = nullptr;
    ASSERT_OK(cusparseSpGEMM_createDescr(&descriptor));
    const auto step = [&](auto function, auto... rest) {
      return function(handle, plain, plain, encode(type, {alpha}).data(), a, b,
                      encode(type, {0}).data(), c, type, CUSPARSE_SPGEMM_DEFAULT, descriptor,
                      rest...);
    };
    EXPECT_REFUSED(step(cusparseSpGEMM_copy), invalid, "has not made a product");
    for (const auto function : {cusparseSpGEMM_workEstimation, cusparseSpGEMM_compute}) {
      std::size_t bytes = 0;
      ASSERT_OK(step(function, &bytes, nullptr));
      ASSERT_OK(step(function, &bytes, DeviceArray<char>(bytes).get()));
    }
    std::int64_t side = 0;
    std::int64_t entries = 0;
    ASSERT_OK(cusparseSpMatGetSize(c, &side, &side, &entries));
    ASSERT_EQ(entries, std::ssize(expected.list));
    const Array columns(storage.index_type, Integers(entries));
    const Array values(type, Numbers(entries, NAN));
    ASSERT_OK(cusparseCsrSetPointers(c, c.major.get(), columns.get(), values.get()));
    ASSERT_OK(step(cusparseSpGEMM_copy));
    ASSERT_OK(cusparseSpGEMM_destroyDescr(descriptor));

    const Arrays arrays(expected, storage);
    EXPECT_EQ(c.major.integers(), arrays.major);
    EXPECT_EQ(columns.integers(), arrays.minor);
    EXPECT_TRUE(are_close(values.read(), arrays.values, type));
  }
}

}  // namespace
}  // namespace weft::test
