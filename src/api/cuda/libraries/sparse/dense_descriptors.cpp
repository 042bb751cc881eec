#include "api/cuda/libraries/sparse/operands.hpp"

namespace weft::cuda::sparse {
namespace {

constexpr const char* result = "the place for a result";

void create_vector(DnVec::Handle* handle, std::int64_t size, void* values, cudaDataType type) {
  require_size(size, "the size");
  const DenseMatrix vector{values, type_from(type), size};
  require_aligned(values, vector.type);
  create_descriptor<DnVec>(handle);
  unwrap<DnVec>(*handle).matrix = {vector};
}

void get_vector(DnVec::Handle handle, std::int64_t* size, void** values, cudaDataType* type) {
  const DenseMatrix& vector = unwrap<DnVec>(handle).matrix;
  out(size, result) = vector.rows;
  out(values, result) = vector.values;
  out(type, result) = cuda_type_of(vector.type);
}

void create_matrix(DnMat::Handle* handle, std::int64_t rows, std::int64_t columns,
                   std::int64_t leading, void* values, cudaDataType type, cusparseOrder_t order) {
  require_size(rows, "the number of rows");
  require_size(columns, "the number of columns");
  const bool is_by_rows = order == CUSPARSE_ORDER_ROW;
  require(is_by_rows || order == CUSPARSE_ORDER_COL, invalid_value, "{} is not an order",
          static_cast<int>(order));
  const std::int64_t length = is_by_rows ? columns : rows;
  require(leading >= length, invalid_value, "ld is {}, and each {} has {} elements", leading,
          is_by_rows ? "row" : "column", length);
  const DenseMatrix matrix{values,  type_from(type),          rows,
                           columns, is_by_rows ? leading : 1, is_by_rows ? 1 : leading};
  require_aligned(values, matrix.type);
  create_descriptor<DnMat>(handle);
  unwrap<DnMat>(*handle) = {{matrix}, order};
}

/// A view in which the leading dimension is the stride of the columns.
DenseMatrix by_columns(const DnMat& descriptor) {
  return descriptor.order == CUSPARSE_ORDER_COL ? descriptor.matrix[0]
                                                : descriptor.matrix.transposed();
}

void get_matrix(DnMat::Handle handle, std::int64_t* rows, std::int64_t* columns,
                std::int64_t* leading, void** values, cudaDataType* type, cusparseOrder_t* order) {
  const auto& descriptor = unwrap<DnMat>(handle);
  out(rows, result) = descriptor.matrix.rows;
  out(columns, result) = descriptor.matrix.columns;
  out(leading, result) = by_columns(descriptor).column_stride;
  out(values, result) = descriptor.matrix.values;
  out(type, result) = cuda_type_of(descriptor.matrix.type);
  out(order, result) = descriptor.order;
}

void set_batch(DnMat::Handle handle, int count, std::int64_t stride) {
  auto& descriptor = unwrap<DnMat>(handle);
  const DenseMatrix lines = by_columns(descriptor);
  require_batch(count, stride, (lines.columns - 1.0) * lines.column_stride + lines.rows);
  descriptor.matrix.count = count;
  descriptor.matrix.stride = stride;
}

void get_batch(DnMat::Handle handle, int* count, std::int64_t* stride) {
  const DenseBatch& batch = unwrap<DnMat>(handle).matrix;
  out(count, result) = batch.count;
  out(stride, result) = batch.stride;
}

}  // namespace

#define WEFT_DESCRIPTORS(Const)                                            \
  WEFT_SPARSE(host, cusparseCreate##Const##DnVec, 4, create_vector)        \
  WEFT_SPARSE(host, cusparseCreate##Const##DnMat, 7, create_matrix)        \
  WEFT_SPARSE(host, cusparse##Const##DnVecGet, 4, get_vector)              \
  WEFT_SPARSE(host, cusparse##Const##DnMatGet, 7, get_matrix)              \
  WEFT_SPARSE(host, cusparse##Const##DnVecGetValues, 2, get_values<DnVec>) \
  WEFT_SPARSE(host, cusparse##Const##DnMatGetValues, 2, get_values<DnMat>)
WEFT_DESCRIPTORS()
WEFT_DESCRIPTORS(Const)

WEFT_SPARSE(host, cusparseDestroyDnVec, 1, library::destroy_unless_null<DnVec>)
WEFT_SPARSE(host, cusparseDnVecSetValues, 2, set_values<DnVec>)

WEFT_SPARSE(host, cusparseDestroyDnMat, 1, library::destroy_unless_null<DnMat>)
WEFT_SPARSE(host, cusparseDnMatSetValues, 2, set_values<DnMat>)
WEFT_SPARSE(host, cusparseDnMatSetStridedBatch, 3, set_batch)
WEFT_SPARSE(host, cusparseDnMatGetStridedBatch, 3, get_batch)

}  // namespace weft::cuda::sparse
