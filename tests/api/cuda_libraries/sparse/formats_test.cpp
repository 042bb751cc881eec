#include <algorithm>
#include <cmath>
#include <tuple>

#include "api/cuda_libraries/sparse/matrices.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

constexpr auto narrow = CUSPARSE_INDEX_32I;
constexpr auto from_zero = CUSPARSE_INDEX_BASE_ZERO;
constexpr auto from_one = CUSPARSE_INDEX_BASE_ONE;

using Descriptors = Cusparse;
using Conversions = Cusparse;

Entries sorted(Entries matrix) {
  std::ranges::sort(matrix.list, {},
                    [](const Entry& entry) { return std::pair(entry.row, entry.column); });
  return matrix;
}

TEST_F(Descriptors, AHandleKeepsItsSettings) {
  cudaStream_t its_stream = nullptr;
  auto mode = CUSPARSE_POINTER_MODE_DEVICE;
  int value = 0;
  EXPECT_OK(cusparseGetStream(handle, &its_stream));
  EXPECT_EQ(its_stream, stream);
  EXPECT_OK(cusparseGetPointerMode(handle, &mode));
  EXPECT_EQ(mode, CUSPARSE_POINTER_MODE_HOST);
  EXPECT_OK(cusparseGetVersion(handle, &value));
  EXPECT_EQ(value, CUSPARSE_VERSION);
  EXPECT_OK(cusparseGetProperty(MINOR_VERSION, &value));
  EXPECT_EQ(value, CUSPARSE_VER_MINOR);
  EXPECT_STREQ(cusparseGetErrorName(unsupported), "CUSPARSE_STATUS_NOT_SUPPORTED");
  EXPECT_STREQ(cusparseGetErrorString(CUSPARSE_STATUS_ZERO_PIVOT), "zero pivot");
}

TEST_F(Descriptors, ASparseMatrixGivesBackWhatItWasGiven) {
  std::int64_t arrays[3];
  cusparseConstSpMatDescr_t matrix = nullptr;
  ASSERT_OK(cusparseCreateConstCsc(&matrix, 4, 5, 6, arrays, arrays + 1, arrays + 2,
                                   CUSPARSE_INDEX_64I, narrow, from_one, CUDA_C_32F));
  std::int64_t sizes[3];
  const void* pointers[3];
  cusparseIndexType_t index_types[2];
  cusparseIndexBase_t base{};
  cudaDataType type{};
  auto format = CUSPARSE_FORMAT_COO;
  const auto get = [&](auto function) {
    return function(matrix, sizes, sizes + 1, sizes + 2, pointers, pointers + 1, pointers + 2,
                    index_types, index_types + 1, &base, &type);
  };
  ASSERT_OK(get(cusparseConstCscGet));
  ASSERT_OK(cusparseSpMatGetFormat(matrix, &format));
  EXPECT_THAT(sizes, ElementsAre(4, 5, 6));
  EXPECT_TRUE(pointers[0] == arrays && pointers[1] == arrays + 1 && pointers[2] == arrays + 2);
  EXPECT_TRUE(index_types[0] == CUSPARSE_INDEX_64I && index_types[1] == narrow);
  EXPECT_TRUE(base == from_one && type == CUDA_C_32F && format == CUSPARSE_FORMAT_CSC);
  EXPECT_REFUSED(get(cusparseConstCsrGet), invalid, "the matrix is CSC, and not CSR");
  ASSERT_OK(cusparseDestroySpMat(matrix));
  EXPECT_REFUSED(get(cusparseConstCscGet), invalid, "is not a live sparse matrix descriptor");
  EXPECT_OK(cusparseDestroySpMat(nullptr));
}

TEST_F(Descriptors, ASparseMatrixKeepsItsAttributesAndBatch) {
  const Sparse a({2, 2, {{0, 0, 1}, {1, 1, 1}}}, {.format = CUSPARSE_FORMAT_COO});
  int value = CUSPARSE_DIAG_TYPE_UNIT;
  void* values = nullptr;
  EXPECT_OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &value, sizeof value));
  EXPECT_OK(cusparseSpMatGetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &value, sizeof value));
  EXPECT_EQ(value, CUSPARSE_FILL_MODE_LOWER);
  EXPECT_OK(cusparseSpMatGetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &value, sizeof value));
  EXPECT_EQ(value, CUSPARSE_DIAG_TYPE_UNIT);
  EXPECT_OK(cusparseCooSetStridedBatch(a, 7, 2));
  EXPECT_OK(cusparseSpMatGetStridedBatch(a, &value));
  EXPECT_EQ(value, 7);
  EXPECT_OK(cusparseSpMatSetValues(a, &values));
  EXPECT_OK(cusparseSpMatGetValues(a, &values));
  EXPECT_EQ(values, &values);
  EXPECT_REFUSED(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &value, sizeof value),
                 invalid, "7 is not a fill mode");
  EXPECT_REFUSED(cusparseSpMatGetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &value, 1), invalid,
                 "has 4 bytes, and not 1");
  EXPECT_REFUSED(cusparseCooSetStridedBatch(a, 2, 1), invalid, "each matrix spans 2 elements");
}

TEST_F(Descriptors, DenseOnesGiveBackWhatTheyWereGiven) {
  const Dense matrix(2, 3, Numbers(6), CUDA_R_16F, CUSPARSE_ORDER_ROW);
  const Vector vector(Numbers(5));
  std::int64_t sizes[3];
  void* values = nullptr;
  cudaDataType type{};
  auto order = CUSPARSE_ORDER_COL;
  int count = 0;
  ASSERT_OK(cusparseDnMatGet(matrix, sizes, sizes + 1, sizes + 2, &values, &type, &order));
  EXPECT_THAT(sizes, ElementsAre(2, 3, 4));
  EXPECT_TRUE(type == CUDA_R_16F && order == CUSPARSE_ORDER_ROW);
  ASSERT_OK(cusparseDnMatSetStridedBatch(matrix, 3, 8));
  ASSERT_OK(cusparseDnMatGetStridedBatch(matrix, &count, sizes));
  EXPECT_TRUE(count == 3 && sizes[0] == 8);
  ASSERT_OK(cusparseDnVecGet(vector, sizes, &values, &type));
  EXPECT_TRUE(sizes[0] == 5 && values == vector.get() && type == CUDA_R_64F);
}

TEST_F(Descriptors, BadOnesAreNotMade) {
  cusparseSpMatDescr_t sparse = nullptr;
  cusparseDnMatDescr_t dense = nullptr;
  const auto create = [&](std::int64_t rows, std::int64_t entries, cudaDataType type = CUDA_R_32F) {
    return cusparseCreateCsr(&sparse, rows, 2, entries, nullptr, nullptr, nullptr, narrow, narrow,
                             from_zero, type);
  };
  EXPECT_REFUSED(create(-1, 0), invalid, "the number of rows is -1");
  EXPECT_REFUSED(create(2, 5), invalid, "more than a matrix of 2 by 2 can hold");
  EXPECT_REFUSED(create(1LL << 31, 0), invalid, "too large for 32-bit indices");
  EXPECT_REFUSED(create(2, 2, CUDA_C_16F), unsupported, "data type 6 is not provided");
  EXPECT_REFUSED(cusparseCreateDnMat(&dense, 3, 2, 2, nullptr, CUDA_R_32F, CUSPARSE_ORDER_COL),
                 invalid, "ld is 2, and each column has 3 elements");
  EXPECT_REFUSED(cusparseSetStream(nullptr, stream), invalid, "the handle is null");
  EXPECT_TRUE(sparse == nullptr && dense == nullptr);
}

TEST_F(Conversions, SparseBecomesDense) {
  for (const Storage storage : storages()) {
    const Entries matrix = scattered(9, 14, storage.type);
    const Sparse a(matrix, storage);
    const Dense b(9, 14, Numbers(9 * 14, NAN), storage.type, orders[random() % 2]);
    std::size_t bytes = 0;
    ASSERT_OK(cusparseSparseToDense_bufferSize(handle, a, b, {}, &bytes));
    ASSERT_OK(cusparseSparseToDense(handle, a, b, {}, nullptr));
    EXPECT_EQ(b.read(), matrix.dense());
  }
}

TEST_F(Conversions, DenseBecomesSparse) {
  for (const Storage storage : storages()) {
    const Entries matrix = sorted(scattered(9, 14, storage.type));
    const Arrays expected(matrix, storage);
    const Dense a(9, 14, matrix.dense(), storage.type, orders[random() % 2]);
    const Sparse b({9, 14}, storage);
    EXPECT_REFUSED(cusparseDenseToSparse_convert(handle, a, b, {}, nullptr), invalid, "nnz is 0");
    std::size_t bytes = 0;
    std::int64_t side = 0;
    std::int64_t entries = 0;
    ASSERT_OK(cusparseDenseToSparse_bufferSize(handle, a, b, {}, &bytes));
    ASSERT_OK(cusparseDenseToSparse_analysis(handle, a, b, {}, nullptr));
    ASSERT_OK(cusparseSpMatGetSize(b, &side, &side, &entries));
    const Array major(storage.index_type, Integers(expected.major.size()));
    const Array minor(storage.index_type, Integers(entries));
    const Array values(storage.type, Numbers(entries));
    const std::array setters{cusparseCsrSetPointers, cusparseCscSetPointers,
                             cusparseCooSetPointers};
    ASSERT_OK(setters[storage.format - 1](b, major.get(), minor.get(), values.get()));
    ASSERT_OK(cusparseDenseToSparse_convert(handle, a, b, {}, nullptr));
    EXPECT_EQ(major.integers(), expected.major);
    EXPECT_EQ(minor.integers(), expected.minor);
    EXPECT_EQ(values.read(), expected.values);
  }
}

TEST_F(Conversions, CsrBecomesCsc) {
  for (const cudaDataType type : {CUDA_R_8I, CUDA_R_16F, CUDA_R_32F, CUDA_C_64F}) {
    const Entries matrix = scattered(12, 17, type);
    const int entries = static_cast<int>(matrix.list.size());
    const Arrays expected(sorted(matrix), {type, CUSPARSE_FORMAT_CSC, narrow, from_one});
    const Sparse a(matrix, {.type = type, .base = from_one});
    const Array offsets(narrow, Integers(18));
    const Array rows(narrow, Integers(entries));
    const Array values(type, Numbers(entries));
    for (const auto action : {CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC}) {
      ASSERT_OK(cusparseCsr2cscEx2(handle, 12, 17, entries, a.values.get(), a.major.as<int>(),
                                   a.minor.as<int>(), values.get(), offsets.as<int>(),
                                   rows.as<int>(), type, action, from_one, CUSPARSE_CSR2CSC_ALG1,
                                   nullptr));
      EXPECT_EQ(offsets.integers(), expected.major);
      EXPECT_EQ(rows.integers(), expected.minor);
      EXPECT_EQ(values.read(),
                action == CUSPARSE_ACTION_NUMERIC ? expected.values : Numbers(entries));
    }
  }
}

TEST_F(Conversions, RowsAreCompressedAndExpanded) {
  const DeviceArray<int> rows({1, 1, 3, 3, 3});
  const DeviceArray<int> offsets(5);
  const DeviceArray<int> again(5);
  capture([&] {
    EXPECT_OK(cusparseXcoo2csr(handle, rows.get(), 5, 4, offsets.get(), from_one));
    EXPECT_OK(cusparseXcsr2coo(handle, offsets.get(), 5, 4, again.get(), from_one));
  })();
  EXPECT_THAT(offsets.read(), ElementsAre(1, 3, 3, 6, 6));
  EXPECT_EQ(again.read(), rows.read());
  EXPECT_REFUSED(cusparseXcsr2coo(handle, offsets.get(), 4, 4, again.get(), from_one), invalid,
                 "offsets end at 6, but nnz is 4");
  EXPECT_REFUSED(cusparseXcoo2csr(handle, rows.get(), 5, 2, offsets.get(), from_one), invalid,
                 "row index at position 2 is 3");
}

TEST_F(Conversions, SortsMoveAPermutationAlong) {
  const DeviceArray<int> rows({2, 0, 2, 0, 2});
  const DeviceArray<int> columns({1, 2, 0, 1, 1});
  const DeviceArray<int> order(5);
  ASSERT_OK(cusparseCreateIdentityPermutation(handle, 5, order.get()));
  ASSERT_OK(
      cusparseXcoosortByColumn(handle, 3, 3, 5, rows.get(), columns.get(), order.get(), nullptr));
  EXPECT_THAT(order.read(), ElementsAre(2, 3, 0, 4, 1));
  ASSERT_OK(
      cusparseXcoosortByRow(handle, 3, 3, 5, rows.get(), columns.get(), order.get(), nullptr));
  EXPECT_THAT(rows.read(), ElementsAre(0, 0, 2, 2, 2));
  EXPECT_THAT(columns.read(), ElementsAre(1, 2, 0, 1, 1));
  EXPECT_THAT(order.read(), ElementsAre(3, 1, 2, 0, 4));

  cusparseMatDescr_t properties = nullptr;
  ASSERT_OK(cusparseCreateMatDescr(&properties));
  const DeviceArray<int> offsets({0, 2, 2, 5});
  for (const auto sort : {cusparseXcsrsort, cusparseXcscsort}) {
    columns.write({2, 1, 2, 0, 1});
    order.write({10, 11, 12, 13, 14});
    ASSERT_OK(
        sort(handle, 3, 3, 5, properties, offsets.get(), columns.get(), order.get(), nullptr));
    EXPECT_THAT(columns.read(), ElementsAre(1, 2, 0, 1, 2));
    EXPECT_THAT(order.read(), ElementsAre(11, 10, 13, 14, 12));
  }
  EXPECT_OK(cusparseDestroyMatDescr(properties));
}

TEST_F(Conversions, ASparseVectorGathersAndScatters) {
  const Array indices(CUSPARSE_INDEX_64I, {4, 1});
  const Array values(CUDA_R_64F, Numbers(2));
  const Vector from({1, 2, 3, 4});
  const Vector to({9, 9, 9, 9});
  cusparseSpVecDescr_t x = nullptr;
  ASSERT_OK(cusparseCreateSpVec(&x, 4, 2, indices.get(), values.get(), CUSPARSE_INDEX_64I, from_one,
                                CUDA_R_64F));
  ASSERT_OK(cusparseGather(handle, from, x));
  ASSERT_OK(cusparseScatter(handle, x, to));
  EXPECT_THAT(values.read(), ElementsAre(4.0, 1.0));
  EXPECT_THAT(to.read(), ElementsAre(1.0, 9.0, 9.0, 4.0));
  EXPECT_REFUSED(cusparseScatter(handle, x, Vector(Numbers(3))), invalid, "has a size of 3");
  EXPECT_OK(cusparseDestroySpVec(x));
}

}  // namespace
}  // namespace weft::test
