/* The routines of cuBLAS. Most come in a second form, whose name ends in _64 and whose sizes have
   64 bits, and cublas_sized.h declares both. */

#define __WEFT_BLAS(name, ...) __WEFT_BLAS_AS(name, __WEFT_ENDING, __VA_ARGS__)
#define __WEFT_BLAS_AS(name, ending, ...) __WEFT_BLAS_JOINED(name, ending, __VA_ARGS__)
#define __WEFT_BLAS_JOINED(name, ending, ...) cublasStatus_t cublas##name##ending(__VA_ARGS__);

#define __WEFT_INT int
#define __WEFT_ENDING
#include "cublas_sized.h"
#undef __WEFT_INT
#undef __WEFT_ENDING

#define __WEFT_INT int64_t
#define __WEFT_ENDING _64
#include "cublas_sized.h"
#undef __WEFT_INT
#undef __WEFT_ENDING

#undef __WEFT_BLAS
#undef __WEFT_BLAS_AS
#undef __WEFT_BLAS_JOINED

cublasStatus_t cublasSrotmg_v2(cublasHandle_t handle, float* d1, float* d2, float* x1,
                               const float* y1, float* rotation);
cublasStatus_t cublasDrotmg_v2(cublasHandle_t handle, double* d1, double* d2, double* x1,
                               const double* y1, double* rotation);

/* Without pivots, rows are not exchanged. The `info` of getrs is one integer, on the host. */
#define __WEFT_UNSIZED(X, T, Real)                                                            \
  cublasStatus_t cublas##X##rotg_v2(cublasHandle_t handle, T* a, T* b, Real* c, T* s);        \
  cublasStatus_t cublas##X##getrfBatched(cublasHandle_t handle, int n, T* const a[], int lda, \
                                         int* pivots, int* infos, int count);                 \
  cublasStatus_t cublas##X##getrsBatched(                                                     \
      cublasHandle_t handle, cublasOperation_t op, int n, int columns, const T* const a[],    \
      int lda, const int* pivots, T* const b[], int ldb, int* info, int count);               \
  cublasStatus_t cublas##X##getriBatched(cublasHandle_t handle, int n, const T* const a[],    \
                                         int lda, const int* pivots, T* const c[], int ldc,   \
                                         int* infos, int count);                              \
  cublasStatus_t cublas##X##matinvBatched(cublasHandle_t handle, int n, const T* const a[],   \
                                          int lda, T* const c[], int ldc, int* infos, int count);

__WEFT_UNSIZED(S, float, float)
__WEFT_UNSIZED(D, double, double)
__WEFT_UNSIZED(C, cuComplex, float)
__WEFT_UNSIZED(Z, cuDoubleComplex, double)
#undef __WEFT_UNSIZED
