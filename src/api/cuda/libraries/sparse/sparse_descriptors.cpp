#include <array>
#include <cstring>

#include "api/cuda/libraries/sparse/operands.hpp"

namespace weft::cuda::sparse {
namespace {

constexpr const char* result = "the place for a result";

constexpr cusparseFormat_t cuda_format_of(Format format) {
  return std::array{CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC,
                    CUSPARSE_FORMAT_COO}[static_cast<int>(format)];
}

const char* name_of(Format format) {
  return std::array{"CSR", "CSC", "COO"}[static_cast<int>(format)];
}

Indices indices_from(void* start, cusparseIndexType_t type) {
  require(type != CUSPARSE_INDEX_16U, not_supported, "indices must have 32 or 64 bits, not 16");
  require(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I, invalid_value,
          "{} is not an index type", static_cast<int>(type));
  return {start, type == CUSPARSE_INDEX_64I};
}

cusparseIndexType_t index_type_of(Indices indices) {
  return indices.is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

SpMat& unwrap_as(Format format, SpMat::Handle handle) {
  auto& descriptor = unwrap<SpMat>(handle);
  require(descriptor.matrix.format == format, invalid_value, "the matrix is {}, and not {}",
          name_of(descriptor.matrix.format), name_of(format));
  return descriptor;
}

template <class T>
void create_sparse(typename T::Handle* handle, const Pattern& pattern, void* values,
                   cudaDataType type) {
  const SparseMatrix matrix{pattern, values, type_from(type)};
  require_aligned(values, matrix.type);
  create_descriptor<T>(handle);
  unwrap<T>(*handle).matrix = {matrix};
}

template <Format Layout>
void create_matrix(SpMat::Handle* handle, std::int64_t rows, std::int64_t columns,
                   std::int64_t entries, void* major, void* minor, void* values,
                   cusparseIndexType_t major_type, cusparseIndexType_t minor_type,
                   cusparseIndexBase_t base, cudaDataType type) {
  const Pattern pattern =
      make_pattern(Layout, rows, columns, entries, indices_from(major, major_type),
                   indices_from(minor, minor_type), base);
  require(entries <= static_cast<double>(rows) * columns, invalid_value,
          "nnz is {}, which is more than a matrix of {} by {} can hold", entries, rows, columns);
  create_sparse<SpMat>(handle, pattern, values, type);
}

void create_coo(SpMat::Handle* handle, std::int64_t rows, std::int64_t columns,
                std::int64_t entries, void* major, void* minor, void* values,
                cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  create_matrix<Format::coo>(handle, rows, columns, entries, major, minor, values, index_type,
                             index_type, base, type);
}

void create_vector(SpVec::Handle* handle, std::int64_t size, std::int64_t entries, void* start,
                   void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                   cudaDataType type) {
  const Indices indices = indices_from(start, index_type);
  create_sparse<SpVec>(
      handle, make_pattern(Format::coo, size, size, entries, indices, indices, base), values, type);
}

void get_size(SpMat::Handle handle, std::int64_t* rows, std::int64_t* columns,
              std::int64_t* entries) {
  const SparseMatrix& matrix = unwrap<SpMat>(handle).matrix;
  out(rows, result) = matrix.rows();
  out(columns, result) = matrix.columns();
  out(entries, result) = matrix.entries;
}

void get_entries(const SparseMatrix& matrix, void** indices, void** values,
                 cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  out(indices, result) = matrix.minor.start;
  out(values, result) = matrix.values;
  out(index_type, result) = index_type_of(matrix.minor);
  out(base, result) = static_cast<cusparseIndexBase_t>(matrix.base);
  out(type, result) = cuda_type_of(matrix.type);
}

template <Format Layout>
void get_matrix(SpMat::Handle handle, std::int64_t* rows, std::int64_t* columns,
                std::int64_t* entries, void** major, void** minor, void** values,
                cusparseIndexType_t* major_type, cusparseIndexType_t* minor_type,
                cusparseIndexBase_t* base, cudaDataType* type) {
  const SparseMatrix& matrix = unwrap_as(Layout, handle).matrix;
  get_size(handle, rows, columns, entries);
  out(major, result) = matrix.major.start;
  out(major_type, result) = index_type_of(matrix.major);
  get_entries(matrix, minor, values, minor_type, base, type);
}

void get_coo(SpMat::Handle handle, std::int64_t* rows, std::int64_t* columns, std::int64_t* entries,
             void** major, void** minor, void** values, cusparseIndexType_t* index_type,
             cusparseIndexBase_t* base, cudaDataType* type) {
  get_matrix<Format::coo>(handle, rows, columns, entries, major, minor, values, index_type,
                          index_type, base, type);
}

void get_vector(SpVec::Handle handle, std::int64_t* size, std::int64_t* entries, void** indices,
                void** values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                cudaDataType* type) {
  const SparseMatrix& matrix = unwrap<SpVec>(handle).matrix;
  out(size, result) = matrix.rows();
  out(entries, result) = matrix.entries;
  get_entries(matrix, indices, values, index_type, base, type);
}

void get_format(SpMat::Handle handle, cusparseFormat_t* format) {
  out(format, result) = cuda_format_of(unwrap<SpMat>(handle).matrix.format);
}

template <class T>
void get_base(typename T::Handle handle, cusparseIndexBase_t* base) {
  out(base, result) = static_cast<cusparseIndexBase_t>(unwrap<T>(handle).matrix.base);
}

template <Format Layout>
void set_pointers(SpMat::Handle handle, void* major, void* minor, void* values) {
  SpMat& descriptor = unwrap_as(Layout, handle);
  SparseBatch matrix = descriptor.matrix;
  matrix.major.start = major;
  matrix.minor.start = minor;
  matrix.values = values;
  require_aligned(matrix);
  require_aligned(values, matrix.type);
  descriptor.matrix = matrix;
  descriptor.is_checked = false;  // Even the same addresses may now hold another matrix.
}

void require_attribute(cusparseSpMatAttribute_t attribute, const void* value, std::size_t bytes) {
  require_enumerator(attribute, CUSPARSE_SPMAT_DIAG_TYPE, "matrix attribute");
  require(value != nullptr, invalid_value, "the attribute's value is null");
  require(bytes == sizeof(int), invalid_value, "the attribute has {} bytes, and not {}",
          sizeof(int), bytes);
}

void get_attribute(SpMat::Handle handle, cusparseSpMatAttribute_t attribute, void* value,
                   std::size_t bytes) {
  const auto& descriptor = unwrap<SpMat>(handle);
  require_attribute(attribute, value, bytes);
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    std::memcpy(value, &descriptor.fill_mode, bytes);
  } else {
    std::memcpy(value, &descriptor.diagonal, bytes);
  }
}

void set_attribute(SpMat::Handle handle, cusparseSpMatAttribute_t attribute, const void* value,
                   std::size_t bytes) {
  auto& descriptor = unwrap<SpMat>(handle);
  require_attribute(attribute, value, bytes);
  int choice = 0;
  std::memcpy(&choice, value, bytes);
  if (attribute == CUSPARSE_SPMAT_FILL_MODE) {
    require_enumerator<int>(choice, CUSPARSE_FILL_MODE_UPPER, "fill mode");
    descriptor.fill_mode = static_cast<cusparseFillMode_t>(choice);
  } else {
    require_enumerator<int>(choice, CUSPARSE_DIAG_TYPE_UNIT, "diagonal type");
    descriptor.diagonal = static_cast<cusparseDiagType_t>(choice);
  }
}

template <Format Layout>
void set_batch(SpMat::Handle handle, int count, std::int64_t major_stride,
               std::int64_t entry_stride) {
  SpMat& descriptor = unwrap_as(Layout, handle);
  require_batch(count, entry_stride, descriptor.matrix.entries);
  require_size(major_stride, "the stride of the offsets");
  descriptor.matrix.count = count;
  descriptor.matrix.major_stride = major_stride;
  descriptor.matrix.entry_stride = entry_stride;
  descriptor.is_checked = false;
}

void set_coo_batch(SpMat::Handle handle, int count, std::int64_t stride) {
  set_batch<Format::coo>(handle, count, stride, stride);
}

void get_batch(SpMat::Handle handle, int* count) {
  out(count, result) = unwrap<SpMat>(handle).matrix.count;
}

}  // namespace

#define WEFT_DESCRIPTORS(Const)                                                 \
  WEFT_SPARSE(host, cusparseCreate##Const##Csr, 11, create_matrix<Format::csr>) \
  WEFT_SPARSE(host, cusparseCreate##Const##Csc, 11, create_matrix<Format::csc>) \
  WEFT_SPARSE(host, cusparseCreate##Const##Coo, 10, create_coo)                 \
  WEFT_SPARSE(host, cusparseCreate##Const##SpVec, 8, create_vector)             \
  WEFT_SPARSE(host, cusparse##Const##CsrGet, 11, get_matrix<Format::csr>)       \
  WEFT_SPARSE(host, cusparse##Const##CscGet, 11, get_matrix<Format::csc>)       \
  WEFT_SPARSE(host, cusparse##Const##CooGet, 10, get_coo)                       \
  WEFT_SPARSE(host, cusparse##Const##SpVecGet, 8, get_vector)                   \
  WEFT_SPARSE(host, cusparse##Const##SpMatGetValues, 2, get_values<SpMat>)      \
  WEFT_SPARSE(host, cusparse##Const##SpVecGetValues, 2, get_values<SpVec>)
WEFT_DESCRIPTORS()
WEFT_DESCRIPTORS(Const)

WEFT_SPARSE(host, cusparseDestroySpMat, 1, library::destroy_unless_null<SpMat>)
WEFT_SPARSE(host, cusparseSpMatGetFormat, 2, get_format)
WEFT_SPARSE(host, cusparseSpMatGetIndexBase, 2, get_base<SpMat>)
WEFT_SPARSE(host, cusparseSpMatGetSize, 4, get_size)
WEFT_SPARSE(host, cusparseSpMatSetValues, 2, set_values<SpMat>)
WEFT_SPARSE(host, cusparseCsrSetPointers, 4, set_pointers<Format::csr>)
WEFT_SPARSE(host, cusparseCscSetPointers, 4, set_pointers<Format::csc>)
WEFT_SPARSE(host, cusparseCooSetPointers, 4, set_pointers<Format::coo>)
WEFT_SPARSE(host, cusparseSpMatGetAttribute, 4, get_attribute)
WEFT_SPARSE(host, cusparseSpMatSetAttribute, 4, set_attribute)
WEFT_SPARSE(host, cusparseSpMatGetStridedBatch, 2, get_batch)
WEFT_SPARSE(host, cusparseCsrSetStridedBatch, 4, set_batch<Format::csr>)
WEFT_SPARSE(host, cusparseCooSetStridedBatch, 3, set_coo_batch)

WEFT_SPARSE(host, cusparseDestroySpVec, 1, library::destroy_unless_null<SpVec>)
WEFT_SPARSE(host, cusparseSpVecGetIndexBase, 2, get_base<SpVec>)
WEFT_SPARSE(host, cusparseSpVecSetValues, 2, set_values<SpVec>)

}  // namespace weft::cuda::sparse
