/* cuBLAS, dense linear algebra on matrices that are stored by columns. Programs include
   cublas_v2.h, and link with -lcublas. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "library_types.h"

#ifndef CUBLASAPI
#define CUBLASAPI
#endif
#ifndef CUBLASWINAPI
#define CUBLASWINAPI
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 8
#define CUBLAS_VER_PATCH 4
#define CUBLAS_VER_BUILD 1
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
  CUBLAS_OP_CONJG
} cublasOperation_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;

typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

#define __WEFT_ALGORITHMS(kind)                                                     \
  CUBLAS_GEMM_ALGO0##kind, CUBLAS_GEMM_ALGO1##kind, CUBLAS_GEMM_ALGO2##kind,        \
      CUBLAS_GEMM_ALGO3##kind, CUBLAS_GEMM_ALGO4##kind, CUBLAS_GEMM_ALGO5##kind,    \
      CUBLAS_GEMM_ALGO6##kind, CUBLAS_GEMM_ALGO7##kind, CUBLAS_GEMM_ALGO8##kind,    \
      CUBLAS_GEMM_ALGO9##kind, CUBLAS_GEMM_ALGO10##kind, CUBLAS_GEMM_ALGO11##kind,  \
      CUBLAS_GEMM_ALGO12##kind, CUBLAS_GEMM_ALGO13##kind, CUBLAS_GEMM_ALGO14##kind, \
      CUBLAS_GEMM_ALGO15##kind

/* The CPU has one algorithm, which all of these name. */
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  __WEFT_ALGORITHMS(),
  CUBLAS_GEMM_ALGO16,
  CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20,
  CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  __WEFT_ALGORITHMS(_TENSOR_OP),
  CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;

#undef __WEFT_ALGORITHMS

typedef enum {
  CUBLAS_DEFAULT_MATH = 0,
  CUBLAS_TENSOR_OP_MATH = 1,
  CUBLAS_PEDANTIC_MATH = 2,
  CUBLAS_TF32_TENSOR_OP_MATH = 3,
  CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
  CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78,
  CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT = 79
} cublasComputeType_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext* cublasHandle_t;

const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);
size_t cublasGetCudartVersion(void);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value);

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);

/* These change no result on the CPU. */
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);

#include "detail/cublas_routines.h"

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(__WEFT_PLAIN_SYMBOLS)
/* Before CUDA 11, the compute type was given as a type of data. */
static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t handle, cudaDataType type,
                                                      cublasComputeType_t* compute) {
  cublasMath_t mode = CUBLAS_DEFAULT_MATH;
  const cublasStatus_t status = cublasGetMathMode(handle, &mode);
  const int plain = type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
                    : type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
                    : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
                    : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                                                               : cublasComputeType_t();
  /* Each pedantic type follows its plain one. */
  *compute = static_cast<cublasComputeType_t>(plain + ((mode & 15) == CUBLAS_PEDANTIC_MATH));
  return plain == 0 ? CUBLAS_STATUS_NOT_SUPPORTED : status;
}

#define __WEFT_OLDER_FORM(name, parameters, ...)                                            \
  static inline cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a,          \
                                    cublasOperation_t op_b, int m, int n, int k,            \
                                    const void* alpha, __WEFT_UNWRAP parameters,            \
                                    cudaDataType type, cublasGemmAlgo_t algorithm) {        \
    cublasComputeType_t compute;                                                            \
    const cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute);         \
    return status != CUBLAS_STATUS_SUCCESS                                                  \
               ? status                                                                     \
               : name(handle, op_a, op_b, m, n, k, alpha, __VA_ARGS__, compute, algorithm); \
  }
#define __WEFT_UNWRAP(...) __VA_ARGS__

__WEFT_OLDER_FORM(cublasGemmEx,
                  (const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                   int ldb, const void* beta, void* c, cudaDataType c_type, int ldc),
                  a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc)
__WEFT_OLDER_FORM(cublasGemmBatchedEx,
                  (const void* const a[], cudaDataType a_type, int lda, const void* const b[],
                   cudaDataType b_type, int ldb, const void* beta, void* const c[],
                   cudaDataType c_type, int ldc, int count),
                  a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, count)
__WEFT_OLDER_FORM(cublasGemmStridedBatchedEx,
                  (const void* a, cudaDataType a_type, int lda, long long a_stride, const void* b,
                   cudaDataType b_type, int ldb, long long b_stride, const void* beta, void* c,
                   cudaDataType c_type, int ldc, long long c_stride, int count),
                  a, a_type, lda, a_stride, b, b_type, ldb, b_stride, beta, c, c_type, ldc,
                  c_stride, count)

#undef __WEFT_OLDER_FORM
#undef __WEFT_UNWRAP
#endif

#endif
