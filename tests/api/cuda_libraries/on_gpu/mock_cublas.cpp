// Stands in for NVIDIA's cuBLAS and cuBLASLt. Like them, it knows only the driver.

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>

#include <bit>

struct cublasContext {  // NOLINT(readability-identifier-naming)
  CUstream stream = nullptr;
};

namespace {

cublasStatus_t status_of(CUresult result) {
  return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

CUdeviceptr address_of(const void* pointer) { return std::bit_cast<CUdeviceptr>(pointer); }

cublasStatus_t fill(void* values, const void* value, int count, CUstream stream) {
  return status_of(
      cuMemsetD32Async(address_of(values), *static_cast<const unsigned*>(value), count, stream));
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  if (CUcontext context = nullptr; cuCtxGetCurrent(&context) != CUDA_SUCCESS || !context) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  if (handle == nullptr) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  *stream = handle->stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasScopy(cublasHandle_t handle, int count, const float* from, int /*step*/,
                           float* to, int /*step*/) {
  if (count < 0) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  return status_of(
      cuMemcpyDtoDAsync(address_of(to), address_of(from), count * sizeof(float), handle->stream));
}

/// Sets the values to the factor, which a test can tell from what Weft's own routine does.
cublasStatus_t cublasSscal(cublasHandle_t handle, int count, const float* factor, float* values,
                           int /*step*/) {
  return fill(values, factor, count, handle->stream);
}

/// Sets the first value of the result to alpha.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t, const void* alpha,
                              const void*, cublasLtMatrixLayout_t, const void*,
                              cublasLtMatrixLayout_t, const void*, const void*,
                              cublasLtMatrixLayout_t, void* result, cublasLtMatrixLayout_t,
                              const cublasLtMatmulAlgo_t*, void*, size_t, cudaStream_t stream) {
  return fill(result, alpha, 1, stream);
}
