/* cuSOLVER's dense factorisations and eigenproblems. Link with -lcusolver. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cuComplex.h"
#include "cublas_v2.h"
#include "cusolver_common.h"
#include "library_types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

typedef enum {
  CUSOLVERDN_GETRF = 0,
  CUSOLVERDN_POTRF = 1,
  CUSOLVERDN_SYEVBATCHED = 2
} cusolverDnFunction_t;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t* mode);

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);

/* The settings of a Jacobi method, and how its last call went. */
#define __WEFT_JACOBI_INFO(Name, name)                                                            \
  cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t* jacobi);                            \
  cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t jacobi);                            \
  cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t jacobi, double tolerance);        \
  cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t jacobi, int sweeps);              \
  cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t jacobi, int sorts);                 \
  cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle, name##Info_t jacobi, \
                                                  double* residual);                              \
  cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t jacobi,   \
                                                int* sweeps);

__WEFT_JACOBI_INFO(Syevj, syevj)
__WEFT_JACOBI_INFO(Gesvdj, gesvdj)
#undef __WEFT_JACOBI_INFO

#define __WEFT_ROUTINE(name, ...) \
  cusolverStatus_t cusolverDn##name(cusolverDnHandle_t handle, __VA_ARGS__);

/* In these, X is the letter of the type T, and R is the type of its real part. */
#define __WEFT_CHOLESKY(X, T)                                                                      \
  __WEFT_ROUTINE(X##potrf_bufferSize, cublasFillMode_t uplo, int n, T* a, int lda, int* lwork)     \
  __WEFT_ROUTINE(X##potrf, cublasFillMode_t uplo, int n, T* a, int lda, T* work, int lwork,        \
                 int* info)                                                                        \
  __WEFT_ROUTINE(X##potrs, cublasFillMode_t uplo, int n, int nrhs, const T* a, int lda, T* b,      \
                 int ldb, int* info)                                                               \
  __WEFT_ROUTINE(X##potri_bufferSize, cublasFillMode_t uplo, int n, T* a, int lda, int* lwork)     \
  __WEFT_ROUTINE(X##potri, cublasFillMode_t uplo, int n, T* a, int lda, T* work, int lwork,        \
                 int* info)                                                                        \
  __WEFT_ROUTINE(X##potrfBatched, cublasFillMode_t uplo, int n, T* a[], int lda, int* infos,       \
                 int batch)                                                                        \
  __WEFT_ROUTINE(X##potrsBatched, cublasFillMode_t uplo, int n, int nrhs, T* a[], int lda, T* b[], \
                 int ldb, int* info, int batch)

/* With null pivots, no rows are exchanged. */
#define __WEFT_LU(X, T)                                                                   \
  __WEFT_ROUTINE(X##getrf_bufferSize, int m, int n, T* a, int lda, int* lwork)            \
  __WEFT_ROUTINE(X##getrf, int m, int n, T* a, int lda, T* work, int* pivots, int* info)  \
  __WEFT_ROUTINE(X##getrs, cublasOperation_t trans, int n, int nrhs, const T* a, int lda, \
                 const int* pivots, T* b, int ldb, int* info)

#define __WEFT_QR(X, T, ormqr, orgqr)                                                              \
  __WEFT_ROUTINE(X##geqrf_bufferSize, int m, int n, T* a, int lda, int* lwork)                     \
  __WEFT_ROUTINE(X##geqrf, int m, int n, T* a, int lda, T* tau, T* work, int lwork, int* info)     \
  __WEFT_ROUTINE(X##ormqr##_bufferSize, cublasSideMode_t side, cublasOperation_t trans, int m,     \
                 int n, int k, const T* a, int lda, const T* tau, const T* c, int ldc, int* lwork) \
  __WEFT_ROUTINE(X##ormqr, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,    \
                 const T* a, int lda, const T* tau, T* c, int ldc, T* work, int lwork, int* info)  \
  __WEFT_ROUTINE(X##orgqr##_bufferSize, int m, int n, int k, const T* a, int lda, const T* tau,    \
                 int* lwork)                                                                       \
  __WEFT_ROUTINE(X##orgqr, int m, int n, int k, T* a, int lda, const T* tau, T* work, int lwork,   \
                 int* info)

/* gesvd gives the adjoint of V, and gesvdj gives V itself. */
#define __WEFT_SVD(X, T, R)                                                                        \
  __WEFT_ROUTINE(X##gesvd_bufferSize, int m, int n, int* lwork)                                    \
  __WEFT_ROUTINE(X##gesvd, signed char jobu, signed char jobvt, int m, int n, T* a, int lda, R* s, \
                 T* u, int ldu, T* vt, int ldvt, T* work, int lwork, R* rwork, int* info)          \
  __WEFT_ROUTINE(X##gesvdj_bufferSize, cusolverEigMode_t jobz, int econ, int m, int n, const T* a, \
                 int lda, const R* s, const T* u, int ldu, const T* v, int ldv, int* lwork,        \
                 gesvdjInfo_t jacobi)                                                              \
  __WEFT_ROUTINE(X##gesvdj, cusolverEigMode_t jobz, int econ, int m, int n, T* a, int lda, R* s,   \
                 T* u, int ldu, T* v, int ldv, T* work, int lwork, int* info, gesvdjInfo_t jacobi) \
  __WEFT_ROUTINE(X##gesvdjBatched_bufferSize, cusolverEigMode_t jobz, int m, int n, const T* a,    \
                 int lda, const R* s, const T* u, int ldu, const T* v, int ldv, int* lwork,        \
                 gesvdjInfo_t jacobi, int batch)                                                   \
  __WEFT_ROUTINE(X##gesvdjBatched, cusolverEigMode_t jobz, int m, int n, T* a, int lda, R* s,      \
                 T* u, int ldu, T* v, int ldv, T* work, int lwork, int* infos,                     \
                 gesvdjInfo_t jacobi, int batch)

#define __WEFT_EIGEN(X, T, R, sy)                                                                 \
  __WEFT_ROUTINE(X##sy##evd_bufferSize, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,     \
                 const T* a, int lda, const R* w, int* lwork)                                     \
  __WEFT_ROUTINE(X##sy##evd, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda, \
                 R* w, T* work, int lwork, int* info)                                             \
  __WEFT_ROUTINE(X##sy##evdx_bufferSize, cusolverEigMode_t jobz, cusolverEigRange_t range,        \
                 cublasFillMode_t uplo, int n, const T* a, int lda, R vl, R vu, int il, int iu,   \
                 int* found, const R* w, int* lwork)                                              \
  __WEFT_ROUTINE(X##sy##evdx, cusolverEigMode_t jobz, cusolverEigRange_t range,                   \
                 cublasFillMode_t uplo, int n, T* a, int lda, R vl, R vu, int il, int iu,         \
                 int* found, R* w, T* work, int lwork, int* info)                                 \
  __WEFT_ROUTINE(X##sy##gvd_bufferSize, cusolverEigType_t itype, cusolverEigMode_t jobz,          \
                 cublasFillMode_t uplo, int n, const T* a, int lda, const T* b, int ldb,          \
                 const R* w, int* lwork)                                                          \
  __WEFT_ROUTINE(X##sy##gvd, cusolverEigType_t itype, cusolverEigMode_t jobz,                     \
                 cublasFillMode_t uplo, int n, T* a, int lda, T* b, int ldb, R* w, T* work,       \
                 int lwork, int* info)                                                            \
  __WEFT_ROUTINE(X##sy##evj_bufferSize, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,     \
                 const T* a, int lda, const R* w, int* lwork, syevjInfo_t jacobi)                 \
  __WEFT_ROUTINE(X##sy##evj, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a, int lda, \
                 R* w, T* work, int lwork, int* info, syevjInfo_t jacobi)                         \
  __WEFT_ROUTINE(X##sy##evjBatched_bufferSize, cusolverEigMode_t jobz, cublasFillMode_t uplo,     \
                 int n, const T* a, int lda, const R* w, int* lwork, syevjInfo_t jacobi,          \
                 int batch)                                                                       \
  __WEFT_ROUTINE(X##sy##evjBatched, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a,   \
                 int lda, R* w, T* work, int lwork, int* infos, syevjInfo_t jacobi, int batch)

#define __WEFT_ROUTINES(X, T, R, sy, ormqr, orgqr) \
  __WEFT_CHOLESKY(X, T)                            \
  __WEFT_LU(X, T)                                  \
  __WEFT_QR(X, T, ormqr, orgqr)                    \
  __WEFT_SVD(X, T, R)                              \
  __WEFT_EIGEN(X, T, R, sy)

__WEFT_ROUTINES(S, float, float, sy, ormqr, orgqr)
__WEFT_ROUTINES(D, double, double, sy, ormqr, orgqr)
__WEFT_ROUTINES(C, cuComplex, float, he, unmqr, ungqr)
__WEFT_ROUTINES(Z, cuDoubleComplex, double, he, unmqr, ungqr)

/* The generic forms have 64-bit sizes, and name the type of each array. */
#define __WEFT_GENERIC(name, ...) __WEFT_ROUTINE(X##name, cusolverDnParams_t params, __VA_ARGS__)
#define __WEFT_SIZES cudaDataType compute_type, size_t *device_bytes, size_t *host_bytes
#define __WEFT_WORK                                                                   \
  cudaDataType compute_type, void *device_work, size_t device_bytes, void *host_work, \
      size_t host_bytes

__WEFT_GENERIC(potrf_bufferSize, cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
               const void* a, int64_t lda, __WEFT_SIZES)
__WEFT_GENERIC(potrf, cublasFillMode_t uplo, int64_t n, cudaDataType a_type, void* a, int64_t lda,
               __WEFT_WORK, int* info)
__WEFT_GENERIC(potrs, cublasFillMode_t uplo, int64_t n, int64_t nrhs, cudaDataType a_type,
               const void* a, int64_t lda, cudaDataType b_type, void* b, int64_t ldb, int* info)

__WEFT_GENERIC(getrf_bufferSize, int64_t m, int64_t n, cudaDataType a_type, const void* a,
               int64_t lda, __WEFT_SIZES)
__WEFT_GENERIC(getrf, int64_t m, int64_t n, cudaDataType a_type, void* a, int64_t lda,
               int64_t* pivots, __WEFT_WORK, int* info)
__WEFT_GENERIC(getrs, cublasOperation_t trans, int64_t n, int64_t nrhs, cudaDataType a_type,
               const void* a, int64_t lda, const int64_t* pivots, cudaDataType b_type, void* b,
               int64_t ldb, int* info)

__WEFT_GENERIC(geqrf_bufferSize, int64_t m, int64_t n, cudaDataType a_type, const void* a,
               int64_t lda, cudaDataType tau_type, const void* tau, __WEFT_SIZES)
__WEFT_GENERIC(geqrf, int64_t m, int64_t n, cudaDataType a_type, void* a, int64_t lda,
               cudaDataType tau_type, void* tau, __WEFT_WORK, int* info)

__WEFT_GENERIC(gesvd_bufferSize, signed char jobu, signed char jobvt, int64_t m, int64_t n,
               cudaDataType a_type, const void* a, int64_t lda, cudaDataType s_type, const void* s,
               cudaDataType u_type, const void* u, int64_t ldu, cudaDataType vt_type,
               const void* vt, int64_t ldvt, __WEFT_SIZES)
__WEFT_GENERIC(gesvd, signed char jobu, signed char jobvt, int64_t m, int64_t n,
               cudaDataType a_type, void* a, int64_t lda, cudaDataType s_type, void* s,
               cudaDataType u_type, void* u, int64_t ldu, cudaDataType vt_type, void* vt,
               int64_t ldvt, __WEFT_WORK, int* info)

__WEFT_GENERIC(syevd_bufferSize, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
               cudaDataType a_type, const void* a, int64_t lda, cudaDataType w_type, const void* w,
               __WEFT_SIZES)
__WEFT_GENERIC(syevd, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n, cudaDataType a_type,
               void* a, int64_t lda, cudaDataType w_type, void* w, __WEFT_WORK, int* info)
__WEFT_GENERIC(syevdx_bufferSize, cusolverEigMode_t jobz, cusolverEigRange_t range,
               cublasFillMode_t uplo, int64_t n, cudaDataType a_type, const void* a, int64_t lda,
               void* vl, void* vu, int64_t il, int64_t iu, int64_t* found, cudaDataType w_type,
               const void* w, __WEFT_SIZES)
__WEFT_GENERIC(syevdx, cusolverEigMode_t jobz, cusolverEigRange_t range, cublasFillMode_t uplo,
               int64_t n, cudaDataType a_type, void* a, int64_t lda, void* vl, void* vu, int64_t il,
               int64_t iu, int64_t* found, cudaDataType w_type, void* w, __WEFT_WORK, int* info)
__WEFT_GENERIC(syevBatched_bufferSize, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
               cudaDataType a_type, const void* a, int64_t lda, cudaDataType w_type, const void* w,
               __WEFT_SIZES, int64_t batch)
__WEFT_GENERIC(syevBatched, cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
               cudaDataType a_type, void* a, int64_t lda, cudaDataType w_type, void* w, __WEFT_WORK,
               int* infos, int64_t batch)

#undef __WEFT_WORK
#undef __WEFT_SIZES
#undef __WEFT_GENERIC
#undef __WEFT_ROUTINES
#undef __WEFT_EIGEN
#undef __WEFT_SVD
#undef __WEFT_QR
#undef __WEFT_LU
#undef __WEFT_CHOLESKY
#undef __WEFT_ROUTINE

#ifdef __cplusplus
}
#endif

#endif
