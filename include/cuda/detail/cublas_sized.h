/* The routines of cuBLAS that take sizes. cublas_routines.h includes this once for each width.
   X is a type's letter, T the type, and Real the type of its parts. */

#define __WEFT_COPIES(Way)                                                                     \
  __WEFT_BLAS(Way##Vector, __WEFT_INT n, __WEFT_INT element_bytes, const void* from,           \
              __WEFT_INT from_step, void* to, __WEFT_INT to_step)                              \
  __WEFT_BLAS(Way##VectorAsync, __WEFT_INT n, __WEFT_INT element_bytes, const void* from,      \
              __WEFT_INT from_step, void* to, __WEFT_INT to_step, cudaStream_t stream)         \
  __WEFT_BLAS(Way##Matrix, __WEFT_INT rows, __WEFT_INT columns, __WEFT_INT element_bytes,      \
              const void* from, __WEFT_INT from_ld, void* to, __WEFT_INT to_ld)                \
  __WEFT_BLAS(Way##MatrixAsync, __WEFT_INT rows, __WEFT_INT columns, __WEFT_INT element_bytes, \
              const void* from, __WEFT_INT from_ld, void* to, __WEFT_INT to_ld,                \
              cudaStream_t stream)

/* Level 1. `small` is the letter in lower case, and `To` the letters of a real result. */
#define __WEFT_LEVEL_1(X, small, To, T, Real)                                                      \
  __WEFT_BLAS(I##small##amax_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx, \
              __WEFT_INT* result)                                                                  \
  __WEFT_BLAS(I##small##amin_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx, \
              __WEFT_INT* result)                                                                  \
  __WEFT_BLAS(To##asum_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx,       \
              Real* result)                                                                        \
  __WEFT_BLAS(To##nrm2_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx,       \
              Real* result)                                                                        \
  __WEFT_BLAS(X##axpy_v2, cublasHandle_t handle, __WEFT_INT n, const T* alpha, const T* x,         \
              __WEFT_INT incx, T* y, __WEFT_INT incy)                                              \
  __WEFT_BLAS(X##copy_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx, T* y,  \
              __WEFT_INT incy)                                                                     \
  __WEFT_BLAS(X##swap_v2, cublasHandle_t handle, __WEFT_INT n, T* x, __WEFT_INT incx, T* y,        \
              __WEFT_INT incy)

#define __WEFT_SCALED_BY(X, T, Real, Factor)                                               \
  __WEFT_BLAS(X##scal_v2, cublasHandle_t handle, __WEFT_INT n, const Factor* alpha, T* x,  \
              __WEFT_INT incx)                                                             \
  __WEFT_BLAS(X##rot_v2, cublasHandle_t handle, __WEFT_INT n, T* x, __WEFT_INT incx, T* y, \
              __WEFT_INT incy, const Real* c, const Factor* s)

/* `kind` is u, or c to conjugate, for complex types. */
#define __WEFT_VECTOR_PRODUCTS(X, kind, T)                                                         \
  __WEFT_BLAS(X##dot##kind##_v2, cublasHandle_t handle, __WEFT_INT n, const T* x, __WEFT_INT incx, \
              const T* y, __WEFT_INT incy, T* result)                                              \
  __WEFT_BLAS(X##ger##kind##_v2, cublasHandle_t handle, __WEFT_INT m, __WEFT_INT n,                \
              const T* alpha, const T* x, __WEFT_INT incx, const T* y, __WEFT_INT incy, T* a,      \
              __WEFT_INT lda)

/* Level 2. */
#define __WEFT_LEVEL_2(X, T)                                                                       \
  __WEFT_BLAS(X##gemv_v2, cublasHandle_t handle, cublasOperation_t op, __WEFT_INT m, __WEFT_INT n, \
              const T* alpha, const T* a, __WEFT_INT lda, const T* x, __WEFT_INT incx,             \
              const T* beta, T* y, __WEFT_INT incy)                                                \
  __WEFT_BLAS(X##gbmv_v2, cublasHandle_t handle, cublasOperation_t op, __WEFT_INT m, __WEFT_INT n, \
              __WEFT_INT below, __WEFT_INT above, const T* alpha, const T* a, __WEFT_INT lda,      \
              const T* x, __WEFT_INT incx, const T* beta, T* y, __WEFT_INT incy)                   \
  __WEFT_TRIANGULAR(X, mv, T)                                                                      \
  __WEFT_TRIANGULAR(X, sv, T)

#define __WEFT_TRIANGULAR(X, action, T)                                                       \
  __WEFT_BLAS(X##tr##action##_v2, cublasHandle_t handle, cublasFillMode_t fill,               \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT n, const T* a,      \
              __WEFT_INT lda, T* x, __WEFT_INT incx)                                          \
  __WEFT_BLAS(X##tb##action##_v2, cublasHandle_t handle, cublasFillMode_t fill,               \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT n, __WEFT_INT k,    \
              const T* a, __WEFT_INT lda, T* x, __WEFT_INT incx)                              \
  __WEFT_BLAS(X##tp##action##_v2, cublasHandle_t handle, cublasFillMode_t fill,               \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT n, const T* packed, \
              T* x, __WEFT_INT incx)

#define __WEFT_GEMV_BATCHES(X, In, T, Factor)                                                     \
  __WEFT_BLAS(X##gemvBatched, cublasHandle_t handle, cublasOperation_t op, __WEFT_INT m,          \
              __WEFT_INT n, const Factor* alpha, const In* const a[], __WEFT_INT lda,             \
              const In* const x[], __WEFT_INT incx, const Factor* beta, T* const y[],             \
              __WEFT_INT incy, __WEFT_INT count)                                                  \
  __WEFT_BLAS(X##gemvStridedBatched, cublasHandle_t handle, cublasOperation_t op, __WEFT_INT m,   \
              __WEFT_INT n, const Factor* alpha, const In* a, __WEFT_INT lda, long long a_stride, \
              const In* x, __WEFT_INT incx, long long x_stride, const Factor* beta, T* y,         \
              __WEFT_INT incy, long long y_stride, __WEFT_INT count)

/* Levels 2 and 3 of symmetric matrices, where `kind` is sy, and Hermitian ones, where it is he. */
#define __WEFT_SYMMETRIC(X, kind, T, Factor)                                                       \
  __WEFT_BLAS(X##kind##mv_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,          \
              const T* alpha, const T* a, __WEFT_INT lda, const T* x, __WEFT_INT incx,             \
              const T* beta, T* y, __WEFT_INT incy)                                                \
  __WEFT_BLAS(X##kind##r_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,           \
              const Factor* alpha, const T* x, __WEFT_INT incx, T* a, __WEFT_INT lda)              \
  __WEFT_BLAS(X##kind##r2_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,          \
              const T* alpha, const T* x, __WEFT_INT incx, const T* y, __WEFT_INT incy, T* a,      \
              __WEFT_INT lda)                                                                      \
  __WEFT_BLAS(X##kind##mm_v2, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
              __WEFT_INT m, __WEFT_INT n, const T* alpha, const T* a, __WEFT_INT lda, const T* b,  \
              __WEFT_INT ldb, const T* beta, T* c, __WEFT_INT ldc)                                 \
  __WEFT_BLAS(X##kind##rk_v2, cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op,  \
              __WEFT_INT n, __WEFT_INT k, const Factor* alpha, const T* a, __WEFT_INT lda,         \
              const Factor* beta, T* c, __WEFT_INT ldc)                                            \
  __WEFT_BLAS(X##kind##r2k_v2, cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op, \
              __WEFT_INT n, __WEFT_INT k, const T* alpha, const T* a, __WEFT_INT lda, const T* b,  \
              __WEFT_INT ldb, const Factor* beta, T* c, __WEFT_INT ldc)                            \
  __WEFT_BLAS(X##kind##rkx, cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op,    \
              __WEFT_INT n, __WEFT_INT k, const T* alpha, const T* a, __WEFT_INT lda, const T* b,  \
              __WEFT_INT ldb, const Factor* beta, T* c, __WEFT_INT ldc)

/* Their banded and packed forms, where `kind` is s or h. */
#define __WEFT_COMPACT(X, kind, T, Real)                                                         \
  __WEFT_BLAS(X##kind##bmv_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,       \
              __WEFT_INT k, const T* alpha, const T* a, __WEFT_INT lda, const T* x,              \
              __WEFT_INT incx, const T* beta, T* y, __WEFT_INT incy)                             \
  __WEFT_BLAS(X##kind##pmv_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,       \
              const T* alpha, const T* packed, const T* x, __WEFT_INT incx, const T* beta, T* y, \
              __WEFT_INT incy)                                                                   \
  __WEFT_BLAS(X##kind##pr_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,        \
              const Real* alpha, const T* x, __WEFT_INT incx, T* packed)                         \
  __WEFT_BLAS(X##kind##pr2_v2, cublasHandle_t handle, cublasFillMode_t fill, __WEFT_INT n,       \
              const T* alpha, const T* x, __WEFT_INT incx, const T* y, __WEFT_INT incy, T* packed)

/* Level 3. */
#define __WEFT_GEMM(name, T)                                                               \
  __WEFT_BLAS(name, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, \
              __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const T* alpha, const T* a,        \
              __WEFT_INT lda, const T* b, __WEFT_INT ldb, const T* beta, T* c, __WEFT_INT ldc)

#define __WEFT_GEMM_BATCHES(name, T)                                                            \
  __WEFT_BLAS(name##Batched, cublasHandle_t handle, cublasOperation_t op_a,                     \
              cublasOperation_t op_b, __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const T* alpha, \
              const T* const a[], __WEFT_INT lda, const T* const b[], __WEFT_INT ldb,           \
              const T* beta, T* const c[], __WEFT_INT ldc, __WEFT_INT count)                    \
  __WEFT_BLAS(name##StridedBatched, cublasHandle_t handle, cublasOperation_t op_a,              \
              cublasOperation_t op_b, __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const T* alpha, \
              const T* a, __WEFT_INT lda, long long a_stride, const T* b, __WEFT_INT ldb,       \
              long long b_stride, const T* beta, T* c, __WEFT_INT ldc, long long c_stride,      \
              __WEFT_INT count)

#define __WEFT_LEVEL_3(X, T)                                                                       \
  __WEFT_BLAS(X##trmm_v2, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT m, __WEFT_INT n,         \
              const T* alpha, const T* a, __WEFT_INT lda, const T* b, __WEFT_INT ldb, T* c,        \
              __WEFT_INT ldc)                                                                      \
  __WEFT_BLAS(X##trsm_v2, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,     \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT m, __WEFT_INT n,         \
              const T* alpha, const T* a, __WEFT_INT lda, T* b, __WEFT_INT ldb)                    \
  __WEFT_BLAS(X##trsmBatched, cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, \
              cublasOperation_t op, cublasDiagType_t diagonal, __WEFT_INT m, __WEFT_INT n,         \
              const T* alpha, const T* const a[], __WEFT_INT lda, T* const b[], __WEFT_INT ldb,    \
              __WEFT_INT count)                                                                    \
  __WEFT_BLAS(X##geam, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,      \
              __WEFT_INT m, __WEFT_INT n, const T* alpha, const T* a, __WEFT_INT lda,              \
              const T* beta, const T* b, __WEFT_INT ldb, T* c, __WEFT_INT ldc)                     \
  __WEFT_BLAS(X##dgmm, cublasHandle_t handle, cublasSideMode_t side, __WEFT_INT m, __WEFT_INT n,   \
              const T* a, __WEFT_INT lda, const T* x, __WEFT_INT incx, T* c, __WEFT_INT ldc)       \
  __WEFT_GEMM(X##gemm_v2, T)                                                                       \
  __WEFT_GEMM_BATCHES(X##gemm, T)

#define __WEFT_ANY_TYPE(X, small, To, T, Real) \
  __WEFT_LEVEL_1(X, small, To, T, Real)        \
  __WEFT_SCALED_BY(X, T, Real, T)              \
  __WEFT_LEVEL_2(X, T)                         \
  __WEFT_GEMV_BATCHES(X, T, T, T)              \
  __WEFT_SYMMETRIC(X, sy, T, T)                \
  __WEFT_LEVEL_3(X, T)

#define __WEFT_REAL_TYPE(X, small, T)                                                       \
  __WEFT_BLAS(X##rotm_v2, cublasHandle_t handle, __WEFT_INT n, T* x, __WEFT_INT incx, T* y, \
              __WEFT_INT incy, const T* rotation)                                           \
  __WEFT_ANY_TYPE(X, small, X, T, T)                                                        \
  __WEFT_VECTOR_PRODUCTS(X, , T)                                                            \
  __WEFT_COMPACT(X, s, T, T)

#define __WEFT_COMPLEX_TYPE(X, small, To, By, T, Real) \
  __WEFT_ANY_TYPE(X, small, To, T, Real)               \
  __WEFT_SCALED_BY(By, T, Real, Real)                  \
  __WEFT_VECTOR_PRODUCTS(X, u, T)                      \
  __WEFT_VECTOR_PRODUCTS(X, c, T)                      \
  __WEFT_SYMMETRIC(X, he, T, Real)                     \
  __WEFT_COMPACT(X, h, T, Real)                        \
  __WEFT_GEMM(X##gemm3m, T)

__WEFT_COPIES(Set)
__WEFT_COPIES(Get)
__WEFT_REAL_TYPE(S, s, float)
__WEFT_REAL_TYPE(D, d, double)
__WEFT_COMPLEX_TYPE(C, c, Sc, Cs, cuComplex, float)
__WEFT_COMPLEX_TYPE(Z, z, Dz, Zd, cuDoubleComplex, double)
__WEFT_GEMM_BATCHES(Cgemm3m, cuComplex)

#ifdef __cplusplus
__WEFT_GEMM(Hgemm, __half)
__WEFT_GEMM_BATCHES(Hgemm, __half)
__WEFT_GEMV_BATCHES(HSH, __half, __half, float)
__WEFT_GEMV_BATCHES(HSS, __half, float, float)
__WEFT_GEMV_BATCHES(TST, __nv_bfloat16, __nv_bfloat16, float)
__WEFT_GEMV_BATCHES(TSS, __nv_bfloat16, float, float)
#endif

/* These take their types as arguments. */
__WEFT_BLAS(IamaxEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, __WEFT_INT* result)
__WEFT_BLAS(IaminEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, __WEFT_INT* result)
__WEFT_BLAS(AsumEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, void* result, cudaDataType result_type, cudaDataType execution_type)
__WEFT_BLAS(Nrm2Ex, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, void* result, cudaDataType result_type, cudaDataType execution_type)
__WEFT_BLAS(DotEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, const void* y, cudaDataType y_type, __WEFT_INT incy, void* result,
            cudaDataType result_type, cudaDataType execution_type)
__WEFT_BLAS(DotcEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, const void* y, cudaDataType y_type, __WEFT_INT incy, void* result,
            cudaDataType result_type, cudaDataType execution_type)
__WEFT_BLAS(AxpyEx, cublasHandle_t handle, __WEFT_INT n, const void* alpha, cudaDataType alpha_type,
            const void* x, cudaDataType x_type, __WEFT_INT incx, void* y, cudaDataType y_type,
            __WEFT_INT incy, cudaDataType execution_type)
__WEFT_BLAS(ScalEx, cublasHandle_t handle, __WEFT_INT n, const void* alpha, cudaDataType alpha_type,
            void* x, cudaDataType x_type, __WEFT_INT incx, cudaDataType execution_type)
__WEFT_BLAS(CopyEx, cublasHandle_t handle, __WEFT_INT n, const void* x, cudaDataType x_type,
            __WEFT_INT incx, void* y, cudaDataType y_type, __WEFT_INT incy)
__WEFT_BLAS(SwapEx, cublasHandle_t handle, __WEFT_INT n, void* x, cudaDataType x_type,
            __WEFT_INT incx, void* y, cudaDataType y_type, __WEFT_INT incy)
__WEFT_BLAS(RotEx, cublasHandle_t handle, __WEFT_INT n, void* x, cudaDataType x_type,
            __WEFT_INT incx, void* y, cudaDataType y_type, __WEFT_INT incy, const void* c,
            const void* s, cudaDataType cs_type, cudaDataType execution_type)
__WEFT_BLAS(SgemmEx, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
            __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const float* alpha, const void* a,
            cudaDataType a_type, __WEFT_INT lda, const void* b, cudaDataType b_type, __WEFT_INT ldb,
            const float* beta, void* c, cudaDataType c_type, __WEFT_INT ldc)
__WEFT_BLAS(CgemmEx, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
            __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const cuComplex* alpha, const void* a,
            cudaDataType a_type, __WEFT_INT lda, const void* b, cudaDataType b_type, __WEFT_INT ldb,
            const cuComplex* beta, void* c, cudaDataType c_type, __WEFT_INT ldc)
__WEFT_BLAS(GemmEx, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
            __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const void* alpha, const void* a,
            cudaDataType a_type, __WEFT_INT lda, const void* b, cudaDataType b_type, __WEFT_INT ldb,
            const void* beta, void* c, cudaDataType c_type, __WEFT_INT ldc,
            cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
__WEFT_BLAS(GemmBatchedEx, cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
            __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const void* alpha, const void* const a[],
            cudaDataType a_type, __WEFT_INT lda, const void* const b[], cudaDataType b_type,
            __WEFT_INT ldb, const void* beta, void* const c[], cudaDataType c_type, __WEFT_INT ldc,
            __WEFT_INT count, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
__WEFT_BLAS(GemmStridedBatchedEx, cublasHandle_t handle, cublasOperation_t op_a,
            cublasOperation_t op_b, __WEFT_INT m, __WEFT_INT n, __WEFT_INT k, const void* alpha,
            const void* a, cudaDataType a_type, __WEFT_INT lda, long long a_stride, const void* b,
            cudaDataType b_type, __WEFT_INT ldb, long long b_stride, const void* beta, void* c,
            cudaDataType c_type, __WEFT_INT ldc, long long c_stride, __WEFT_INT count,
            cublasComputeType_t compute, cublasGemmAlgo_t algorithm)

#undef __WEFT_COPIES
#undef __WEFT_LEVEL_1
#undef __WEFT_SCALED_BY
#undef __WEFT_VECTOR_PRODUCTS
#undef __WEFT_LEVEL_2
#undef __WEFT_TRIANGULAR
#undef __WEFT_GEMV_BATCHES
#undef __WEFT_SYMMETRIC
#undef __WEFT_COMPACT
#undef __WEFT_GEMM
#undef __WEFT_GEMM_BATCHES
#undef __WEFT_LEVEL_3
#undef __WEFT_ANY_TYPE
#undef __WEFT_REAL_TYPE
#undef __WEFT_COMPLEX_TYPE
