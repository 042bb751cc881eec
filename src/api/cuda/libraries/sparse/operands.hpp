#pragma once

#include <atomic>
#include <cstdint>

#include "api/cuda/libraries/sparse/cusparse.hpp"

/// What descriptors stand for, and the checks that routines make of them.
namespace weft::cuda::sparse {

/// Matrices of one shape, a fixed number of elements apart. With a stride of 0 they are all one.
struct SparseBatch : SparseMatrix {
  int count = 1;
  std::int64_t major_stride = 0;
  std::int64_t entry_stride = 0;

  SparseMatrix operator[](std::int64_t index) const;
};

struct DenseBatch : DenseMatrix {
  int count = 1;
  std::int64_t stride = 0;

  DenseMatrix operator[](std::int64_t index) const;
};

struct SparseDescriptor {
  /// Checks the indices in the stream's order, unless that has been done or it is capturing. If the
  /// stream is too busy to wait for, bad ones are a fault of the device.
  void check_once(const Context& context);

  SparseBatch matrix;
  std::atomic<bool> is_checked = false;
};

struct SpMat : SparseDescriptor {
  using Handle = cusparseConstSpMatDescr_t;
  static constexpr const char* noun = "sparse matrix descriptor";
  static constexpr auto invalid = invalid_value;

  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
};

/// Its matrix is diagonal.
struct SpVec : SparseDescriptor {
  using Handle = cusparseConstSpVecDescr_t;
  static constexpr const char* noun = "sparse vector descriptor";
  static constexpr auto invalid = invalid_value;
};

struct DnMat {
  using Handle = cusparseConstDnMatDescr_t;
  static constexpr const char* noun = "dense matrix descriptor";
  static constexpr auto invalid = invalid_value;

  DenseBatch matrix;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
};

struct DnVec {
  using Handle = cusparseConstDnVecDescr_t;
  static constexpr const char* noun = "dense vector descriptor";
  static constexpr auto invalid = invalid_value;

  DenseBatch matrix;
};

/// What the older routines know of a matrix besides its arrays.
struct MatDescr {
  using Handle = cusparseMatDescr_t;
  static constexpr const char* noun = "cusparseMatDescr_t";
  static constexpr auto invalid = invalid_value;

  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

void require_aligned(const void* values, Type type);
void require_aligned(const Pattern& pattern);

template <class T>
void get_values(typename T::Handle handle, void** values) {
  out(values, "the place for the values") = unwrap<T>(handle).matrix.values;
}

template <class T>
void set_values(typename T::Handle handle, void* values) {
  auto& matrix = unwrap<T>(handle).matrix;
  require_aligned(values, matrix.type);
  matrix.values = values;
}

/// For members that each span so many elements.
void require_batch(int count, std::int64_t stride, double elements);

/// The index base of a matrix whose type must be general.
cusparseIndexBase_t base_of_general(cusparseMatDescr_t properties);

/// Checks the sizes and the alignment, and does not read the arrays.
Pattern make_pattern(Format format, std::int64_t rows, std::int64_t columns, std::int64_t entries,
                     Indices major, Indices minor, cusparseIndexBase_t base);

/// The array of an older routine.
inline Indices narrow(const int* indices) { return {const_cast<int*>(indices), false}; }

/// These check that the arrays are there, which they need not be until they are used.
void require_offsets(const Pattern& pattern);
void require_indices(const Pattern& pattern);
void require_arrays(const SparseBatch& batch);
void require_arrays(const DenseBatch& batch, const char* name);

template <class Batch>
void require_single(const Batch& batch, const char* name) {
  require(batch.count == 1, cudaErrorNotSupported,
          "{} is a batch of {}, and this routine takes one", name, batch.count);
}

void require_shape(const DenseMatrix& matrix, std::int64_t rows, std::int64_t columns,
                   const char* name);
void require_type(Type type, Type wanted, const char* name);
/// One of the four types that every routine computes in.
Type field_from(cudaDataType compute_type);

/// op(matrix).
SparseBatch apply(cusparseOperation_t operation, SparseBatch matrix);
DenseBatch apply(cusparseOperation_t operation, DenseBatch matrix);

}  // namespace weft::cuda::sparse
