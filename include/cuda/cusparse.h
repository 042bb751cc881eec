/* cuSPARSE, which works on sparse matrices. Link with -lcusparse. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <stdint.h>
#include <stdio.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 5
#define CUSPARSE_VER_PATCH 7
#define CUSPARSE_VER_BUILD 53
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

#ifndef CUSPARSEAPI
#define CUSPARSEAPI
#endif

#include "detail/cusparse_types.h"

#ifdef __cplusplus
extern "C" {
#endif

const char* cusparseGetErrorName(cusparseStatus_t status);
const char* cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value);

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode);

/* Descriptors. Those with Const in their names are of arrays that are only read. */
#define __WEFT_COMPRESSED(Const, Void, Format)                                                 \
  cusparseStatus_t cusparseCreate##Const##Format(                                              \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t entries,   \
      Void* offsets, Void* indices, Void* values, cusparseIndexType_t offset_type,             \
      cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type);            \
  cusparseStatus_t cusparse##Const##Format##Get(                                               \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* entries, \
      Void** offsets, Void** indices, Void** values, cusparseIndexType_t* offset_type,         \
      cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type);
#define __WEFT_DESCRIPTORS(Const, Void)                                                           \
  __WEFT_COMPRESSED(Const, Void, Csr)                                                             \
  __WEFT_COMPRESSED(Const, Void, Csc)                                                             \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                    \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t entries,      \
      Void* row_indices, Void* column_indices, Void* values, cusparseIndexType_t index_type,      \
      cusparseIndexBase_t base, cudaDataType type);                                               \
  cusparseStatus_t cusparse##Const##CooGet(                                                       \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* entries,    \
      Void** row_indices, Void** column_indices, Void** values, cusparseIndexType_t* index_type,  \
      cusparseIndexBase_t* base, cudaDataType* type);                                             \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t matrix,          \
                                                   Void** values);                                \
  cusparseStatus_t cusparseCreate##Const##SpVec(                                                  \
      cusparse##Const##SpVecDescr_t* vector, int64_t size, int64_t entries, Void* indices,        \
      Void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type); \
  cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector, int64_t* size, \
                                             int64_t* entries, Void** indices, Void** values,     \
                                             cusparseIndexType_t* index_type,                     \
                                             cusparseIndexBase_t* base, cudaDataType* type);      \
  cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t vector,          \
                                                   Void** values);                                \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* vector,            \
                                                int64_t size, Void* values, cudaDataType type);   \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t* size, \
                                             Void** values, cudaDataType* type);                  \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t vector,          \
                                                   Void** values);                                \
  cusparseStatus_t cusparseCreate##Const##DnMat(                                                  \
      cusparse##Const##DnMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t leading,      \
      Void* values, cudaDataType type, cusparseOrder_t order);                                    \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix, int64_t* rows, \
                                             int64_t* columns, int64_t* leading, Void** values,   \
                                             cudaDataType* type, cusparseOrder_t* order);         \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t matrix,          \
                                                   Void** values);
__WEFT_DESCRIPTORS(, void)
__WEFT_DESCRIPTORS(Const, const void)
#undef __WEFT_DESCRIPTORS
#undef __WEFT_COMPRESSED

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows,
                                      int64_t* columns, int64_t* entries);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* row_indices,
                                        void* column_indices, void* values);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* value,
                                           size_t bytes);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* value,
                                           size_t bytes);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* count);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offset_stride, int64_t entry_stride);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride);

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector,
                                           cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t vector, void* values);

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values);

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* count,
                                              int64_t* stride);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride);

/* The steps of an operation all start with the same parameters. */

/* y = alpha op(A) x + beta y */
#define __WEFT_OPERANDS                                                           \
  cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha,           \
      cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void *beta, \
      cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpMVAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSpMV_preprocess(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseSpMV(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

/* C = alpha op(A) op(B) + beta C */
#define __WEFT_OPERANDS                                                                           \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, \
      cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta,                 \
      cusparseDnMatDescr_t c, cudaDataType compute_type, cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMM_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSpMM_preprocess(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseSpMM(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

/* The same with dense A and B, only where C has entries. */
#define __WEFT_OPERANDS                                                                           \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, \
      cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void *beta,                 \
      cusparseSpMatDescr_t c, cudaDataType compute_type, cusparseSDDMMAlg_t algorithm
cusparseStatus_t cusparseSDDMM_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSDDMM_preprocess(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseSDDMM(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

/* The same with three sparse matrices. A step that has no buffer only gives the size of one. */
#define __WEFT_OPERANDS                                                                           \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, \
      cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, const void *beta,                 \
      cusparseSpMatDescr_t c, cudaDataType compute_type, cusparseSpGEMMAlg_t algorithm,           \
      cusparseSpGEMMDescr_t product
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* product);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t product);
cusparseStatus_t cusparseSpGEMM_workEstimation(__WEFT_OPERANDS, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_compute(__WEFT_OPERANDS, size_t* bytes, void* buffer);
cusparseStatus_t cusparseSpGEMM_copy(__WEFT_OPERANDS);
#undef __WEFT_OPERANDS

/* op(A) y = alpha x, for a triangle of A, with the values that it had at the analysis. */
#define __WEFT_OPERANDS                                                                 \
  cusparseHandle_t handle, cusparseOperation_t op_a, const void *alpha,                 \
      cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, \
      cudaDataType compute_type, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t analysis
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* analysis);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t analysis);
cusparseStatus_t cusparseSpSV_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSpSV_analysis(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseSpSV_solve(__WEFT_OPERANDS);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t analysis,
                                           void* values, cusparseSpSVUpdate_t part);
#undef __WEFT_OPERANDS

/* op(A) C = alpha op(B), in the same way. */
#define __WEFT_OPERANDS                                                                           \
  cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void *alpha, \
      cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c,           \
      cudaDataType compute_type, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t analysis
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* analysis);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t analysis);
cusparseStatus_t cusparseSpSM_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSpSM_analysis(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseSpSM_solve(__WEFT_OPERANDS);
cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t analysis,
                                           void* values, cusparseSpSMUpdate_t part);
#undef __WEFT_OPERANDS

/* Between sparse and dense. */
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t from,
                                cusparseSpVecDescr_t to);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t from,
                                 cusparseDnVecDescr_t to);

#define __WEFT_OPERANDS                                                             \
  cusparseHandle_t handle, cusparseConstSpMatDescr_t from, cusparseDnMatDescr_t to, \
      cusparseSparseToDenseAlg_t algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseSparseToDense(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

#define __WEFT_OPERANDS                                                             \
  cusparseHandle_t handle, cusparseConstDnMatDescr_t from, cusparseSpMatDescr_t to, \
      cusparseDenseToSparseAlg_t algorithm
cusparseStatus_t cusparseDenseToSparse_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseDenseToSparse_analysis(__WEFT_OPERANDS, void* buffer);
cusparseStatus_t cusparseDenseToSparse_convert(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

/* The older routines take bare arrays, and keep the rest in a cusparseMatDescr_t. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* properties);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t properties);
#define __WEFT_PROPERTY(Name, Value)                                                 \
  cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t properties, Value value); \
  Value cusparseGetMat##Name(cusparseMatDescr_t properties);
__WEFT_PROPERTY(Type, cusparseMatrixType_t)
__WEFT_PROPERTY(FillMode, cusparseFillMode_t)
__WEFT_PROPERTY(DiagType, cusparseDiagType_t)
__WEFT_PROPERTY(IndexBase, cusparseIndexBase_t)
#undef __WEFT_PROPERTY

/* Between sparse formats. */
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* row_indices, int entries,
                                  int rows, int* offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int entries,
                                  int rows, int* row_indices, cusparseIndexBase_t base);

#define __WEFT_OPERANDS                                                                       \
  cusparseHandle_t handle, int rows, int columns, int entries, const void *csr_values,        \
      const int *csr_offsets, const int *csr_indices, void *csc_values, int *csc_offsets,     \
      int *csc_indices, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base, \
      cusparseCsr2CscAlg_t algorithm
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__WEFT_OPERANDS, size_t* bytes);
cusparseStatus_t cusparseCsr2cscEx2(__WEFT_OPERANDS, void* buffer);
#undef __WEFT_OPERANDS

/* A sort moves the elements of `permutation` as it moves the entries. */
#define __WEFT_OPERANDS cusparseHandle_t handle, int rows, int columns, int entries
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int size,
                                                   int* permutation);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(__WEFT_OPERANDS, const int* row_indices,
                                                const int* column_indices, size_t* bytes);
cusparseStatus_t cusparseXcoosortByRow(__WEFT_OPERANDS, int* row_indices, int* column_indices,
                                       int* permutation, void* buffer);
cusparseStatus_t cusparseXcoosortByColumn(__WEFT_OPERANDS, int* row_indices, int* column_indices,
                                          int* permutation, void* buffer);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(__WEFT_OPERANDS, const int* offsets,
                                                const int* indices, size_t* bytes);
cusparseStatus_t cusparseXcsrsort(__WEFT_OPERANDS, cusparseMatDescr_t properties,
                                  const int* offsets, int* indices, int* permutation, void* buffer);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(__WEFT_OPERANDS, const int* offsets,
                                                const int* indices, size_t* bytes);
cusparseStatus_t cusparseXcscsort(__WEFT_OPERANDS, cusparseMatDescr_t properties,
                                  const int* offsets, int* indices, int* permutation, void* buffer);
#undef __WEFT_OPERANDS

/* Incomplete LU and Cholesky factorisations with no fill, in place. */
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int* row);
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t* info);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);
cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info, int* row);

#define __WEFT_OPERANDS(Value, Info)                                                            \
  cusparseHandle_t handle, int size, int entries, cusparseMatDescr_t properties, Value *values, \
      const int *offsets, const int *indices, Info info
#define __WEFT_FACTORISATION(name, Value, Info)                                       \
  cusparseStatus_t name##_bufferSize(__WEFT_OPERANDS(Value, Info), int* bytes);       \
  cusparseStatus_t name##_bufferSizeExt(__WEFT_OPERANDS(Value, Info), size_t* bytes); \
  cusparseStatus_t name##_analysis(__WEFT_OPERANDS(const Value, Info),                \
                                   cusparseSolvePolicy_t policy, void* buffer);       \
  cusparseStatus_t name(__WEFT_OPERANDS(Value, Info), cusparseSolvePolicy_t policy, void* buffer);
#define __WEFT_FACTORISATIONS(X, Value)                                                    \
  __WEFT_FACTORISATION(cusparse##X##csrilu02, Value, csrilu02Info_t)                       \
  __WEFT_FACTORISATION(cusparse##X##csric02, Value, csric02Info_t)                         \
  cusparseStatus_t cusparse##X##csrilu02_numericBoost(cusparseHandle_t handle,             \
                                                      csrilu02Info_t info, int is_enabled, \
                                                      double* tolerance, Value* boost);
__WEFT_FACTORISATIONS(S, float)
__WEFT_FACTORISATIONS(D, double)
__WEFT_FACTORISATIONS(C, cuComplex)
__WEFT_FACTORISATIONS(Z, cuDoubleComplex)
#undef __WEFT_FACTORISATIONS
#undef __WEFT_FACTORISATION
#undef __WEFT_OPERANDS

#ifdef __cplusplus
}
#endif

#endif
