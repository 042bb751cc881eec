#pragma once

#include <cusparse.h>

#include <complex>
#include <cstdint>
#include <vector>

#include "api/cuda_libraries/fixture.hpp"

/// Types are values here, so that one body tests them all and is compiled once.
namespace weft::test {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Integers = std::vector<std::int64_t>;

inline constexpr cudaDataType fields[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
inline constexpr auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
inline constexpr auto transposed = CUSPARSE_OPERATION_TRANSPOSE;
inline constexpr auto adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
inline constexpr cusparseOperation_t operations[] = {plain, transposed, adjoint};
inline constexpr cusparseFormat_t formats[] = {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC,
                                               CUSPARSE_FORMAT_COO};
inline constexpr cusparseOrder_t orders[] = {CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW};
inline constexpr auto invalid = CUSPARSE_STATUS_INVALID_VALUE;
inline constexpr auto unsupported = CUSPARSE_STATUS_NOT_SUPPORTED;

bool is_complex(cudaDataType type);

/// Numbers on the device, in some type.
class Array {
 public:
  Array(cudaDataType type, const Numbers& values);
  Array(cusparseIndexType_t type, const Integers& values);

  [[nodiscard]] void* get() const { return bytes_.get(); }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(get());
  }
  void write(const Numbers& values) const;
  [[nodiscard]] Numbers read() const;
  [[nodiscard]] Integers integers() const;

 private:
  cudaDataType type_;
  DeviceArray<char> bytes_;
};

/// The bytes of a factor on the host.
std::vector<char> encode(cudaDataType type, const Numbers& values);

struct Entry {
  std::int64_t row;
  std::int64_t column;
  Number value;
};

/// The reference: a list of entries in any order.
struct Entries {
  [[nodiscard]] Entries after(cusparseOperation_t operation) const;
  /// Dense matrices lie by rows.
  [[nodiscard]] Numbers dense() const;
  [[nodiscard]] Numbers times(const Numbers& b, std::int64_t width = 1) const;

  std::int64_t rows;
  std::int64_t columns;
  std::vector<Entry> list;
};

struct Storage {
  cudaDataType type = CUDA_R_64F;
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  cusparseIndexType_t index_type = CUSPARSE_INDEX_32I;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

void PrintTo(const Storage& storage, std::ostream* out);

/// Every type in every format, with the kinds of index by turns.
std::vector<Storage> storages();

/// The arrays of a matrix. Within a row or a column, entries keep their order.
struct Arrays {
  Arrays(const Entries& entries, Storage storage);

  Integers major;
  Integers minor;
  Numbers values;
};

struct Sparse {
  explicit Sparse(const Entries& entries, Storage storage = {})
      : Sparse(entries, storage, Arrays(entries, storage)) {}
  Sparse(const Entries& entries, Storage storage, const Arrays& arrays);
  ~Sparse() { EXPECT_OK(cusparseDestroySpMat(descriptor)); }
  operator cusparseSpMatDescr_t() const { return descriptor; }

  Array major;
  Array minor;
  Array values;
  cusparseSpMatDescr_t descriptor = nullptr;
};

struct Vector : Array {
  explicit Vector(const Numbers& values, cudaDataType type = CUDA_R_64F);
  ~Vector() { EXPECT_OK(cusparseDestroyDnVec(descriptor)); }
  operator cusparseDnVecDescr_t() const { return descriptor; }

  cusparseDnVecDescr_t descriptor = nullptr;
};

/// It has a gap after each row or column, which must stay as it is.
class Dense {
 public:
  Dense(std::int64_t rows, std::int64_t columns, const Numbers& by_rows,
        cudaDataType type = CUDA_R_64F, cusparseOrder_t order = CUSPARSE_ORDER_COL);
  ~Dense() { EXPECT_OK(cusparseDestroyDnMat(descriptor_)); }
  operator cusparseDnMatDescr_t() const { return descriptor_; }

  [[nodiscard]] Numbers read() const;

 private:
  [[nodiscard]] std::int64_t place_of(std::int64_t index) const;
  [[nodiscard]] Numbers lay_out(const Numbers& by_rows) const;

  std::int64_t rows_;
  std::int64_t columns_;
  bool is_by_rows_;
  std::int64_t leading_;
  Array values_;
  cusparseDnMatDescr_t descriptor_ = nullptr;
};

/// op(matrix), which has that many rows before.
Numbers after(cusparseOperation_t operation, const Numbers& matrix, std::int64_t rows);
/// alpha a + beta b.
Numbers combine(Number alpha, Numbers a, Number beta, const Numbers& b);
/// To within the rounding of the type.
testing::AssertionResult are_close(const Numbers& found, const Numbers& expected,
                                   cudaDataType type);

class Cusparse : public CudaLibrary {
 protected:
  Cusparse();
  ~Cusparse() override { EXPECT_OK(cusparseDestroy(handle)); }

  /// Every type holds these exactly.
  Number number(cudaDataType type);
  Numbers numbers(std::size_t count, cudaDataType type = CUDA_R_64F);
  /// In no order, with some rows empty, and no two in one place.
  Entries scattered(std::int64_t rows, std::int64_t columns, cudaDataType type = CUDA_R_64F);

  cusparseHandle_t handle = nullptr;
  const double one = 1;
  const double zero = 0;
};

}  // namespace weft::test
