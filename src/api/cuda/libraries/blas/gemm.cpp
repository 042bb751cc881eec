// The forms of GEMM, and batches of GEMV.

#include "api/cuda/libraries/blas/products.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Op;

/// A matrix or a batch of them, as the call gives it.
struct Array {
  const void* data;
  cudaDataType type;
  Index ld;
  Index stride = 0;
  bool is_list = false;

  /// Given the shape that they have after `op`.
  [[nodiscard]] Series matrices(Op op, Index rows, Index columns, const char* name) const {
    if (op != Op::none) {
      std::swap(rows, columns);
    }
    require_stride(ld, rows, name);
    const dense::Operand stored{const_cast<void*>(data), type_from(type), rows, columns, 1, ld};
    return {stored.with(op), stride, is_list, name};
  }

  /// `ld` is the step between their elements.
  [[nodiscard]] Series vectors(Index size, const char* name) const {
    require_step(ld, name);
    require(ld >= -dense::longest_side && ld <= dense::longest_side, not_supported,
            "the step of {} is {}, and the CPU's limit is {}", name, ld, dense::longest_side);
    dense::Operand first{const_cast<void*>(data), type_from(type), size, 1, ld, size};
    if (ld < 0 && !is_list && data != nullptr && size > 0) {
      first.data = first.block(1 - size, 0, 0, 0).data;
    }
    return {first, stride, is_list, name};
  }
};

void multiply(const Context& context, cublasComputeType_t compute, const void* alpha,
              const Series& a, const Series& b, const void* beta, const Series& c, Index count) {
  require_count(count, "the batch's count");
  require(c.first.type != Type::i8, not_supported,
          "only cublasLtMatmul gives results of CUDA_R_8I");
  const auto [arithmetic, factors] =
      precision_of(compute, a.first.type, b.first.type, c.first.type);
  const bool is_on_device = context.has_device_pointers();
  enqueue_products(context.stream, {arithmetic,
                                    count,
                                    {alpha, factors, is_on_device, "alpha"},
                                    a,
                                    b,
                                    {beta, factors, is_on_device, "beta"},
                                    c,
                                    c});
}

void any_gemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
              Index n, Index k, const void* alpha, const Array& a, const Array& b, const void* beta,
              const Array& c, Index count, cublasComputeType_t compute,
              cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  const Context& context = unwrap<Context>(handle);
  require_side(m, "m");
  require_side(n, "n");
  require_side(k, "k");
  require((algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
              (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
               algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
              algorithm == CUBLAS_GEMM_AUTOTUNE,
          invalid_value, "{} is not a cublasGemmAlgo_t", static_cast<int>(algorithm));
  const Series left = a.matrices(checked(op_a), m, k, "A");
  const Series right = b.matrices(checked(op_b), k, n, "B");
  multiply(context, compute, alpha, left, right, beta, c.matrices(Op::none, m, n, "C"), count);
}

void any_gemv(cublasHandle_t handle, cublasOperation_t operation, Index m, Index n,
              const void* alpha, const Array& a, const Array& x, const void* beta, const Array& y,
              Index count, cublasComputeType_t compute) {
  const Context& context = unwrap<Context>(handle);
  const Op op = checked(operation);
  require_side(m, "m");
  require_side(n, "n");
  if (op != Op::none) {
    std::swap(m, n);
  }
  const Series matrices = a.matrices(op, m, n, "A");
  const Series inputs = x.vectors(n, "x");
  // As gemv has it, an empty matrix leaves y alone.
  multiply(context, compute, alpha, matrices, inputs, beta, y.vectors(n > 0 ? m : 0, "y"), count);
}

void gemm_ex(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
             Index n, Index k, const void* alpha, const void* a, cudaDataType a_type, Index lda,
             const void* b, cudaDataType b_type, Index ldb, const void* beta, void* c,
             cudaDataType c_type, Index ldc, cublasComputeType_t compute,
             cublasGemmAlgo_t algorithm) {
  any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta,
           {c, c_type, ldc}, 1, compute, algorithm);
}

void gemm_batched_ex(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
                     Index n, Index k, const void* alpha, const void* a, cudaDataType a_type,
                     Index lda, const void* b, cudaDataType b_type, Index ldb, const void* beta,
                     const void* c, cudaDataType c_type, Index ldc, Index count,
                     cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
  any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, a_type, lda, 0, true}, {b, b_type, ldb, 0, true},
           beta, {c, c_type, ldc, 0, true}, count, compute, algorithm);
}

void gemm_strided_ex(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
                     Index n, Index k, const void* alpha, const void* a, cudaDataType a_type,
                     Index lda, Index a_stride, const void* b, cudaDataType b_type, Index ldb,
                     Index b_stride, const void* beta, void* c, cudaDataType c_type, Index ldc,
                     Index c_stride, Index count, cublasComputeType_t compute,
                     cublasGemmAlgo_t algorithm) {
  any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, a_type, lda, a_stride},
           {b, b_type, ldb, b_stride}, beta, {c, c_type, ldc, c_stride}, count, compute, algorithm);
}

/// SgemmEx and CgemmEx, whose factors are of that type.
template <cudaDataType Factors>
void gemm_single_ex(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
                    Index n, Index k, const void* alpha, const void* a, cudaDataType a_type,
                    Index lda, const void* b, cudaDataType b_type, Index ldb, const void* beta,
                    void* c, cudaDataType c_type, Index ldc) {
  require((c_type == CUDA_C_32F) == (Factors == CUDA_C_32F), not_supported,
          "C is {}, which does not go with factors of {}", name_of(type_from(c_type)),
          name_of(type_from(Factors)));
  any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, a_type, lda}, {b, b_type, ldb}, beta,
           {c, c_type, ldc}, 1, CUBLAS_COMPUTE_32F);
}

/// The routines whose names give their types.
template <cudaDataType In, cudaDataType Out, cublasComputeType_t Compute>
struct Named {
  static void gemm(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, Index m,
                   Index n, Index k, const void* alpha, const void* a, Index lda, const void* b,
                   Index ldb, const void* beta, void* c, Index ldc) {
    any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, In, lda}, {b, In, ldb}, beta, {c, Out, ldc}, 1,
             Compute);
  }

  static void gemm_batched(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                           Index m, Index n, Index k, const void* alpha, const void* a, Index lda,
                           const void* b, Index ldb, const void* beta, const void* c, Index ldc,
                           Index count) {
    gemm_batched_ex(handle, op_a, op_b, m, n, k, alpha, a, In, lda, b, In, ldb, beta, c, Out, ldc,
                    count, Compute, CUBLAS_GEMM_DEFAULT);
  }

  static void gemm_strided(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                           Index m, Index n, Index k, const void* alpha, const void* a, Index lda,
                           Index a_stride, const void* b, Index ldb, Index b_stride,
                           const void* beta, void* c, Index ldc, Index c_stride, Index count) {
    any_gemm(handle, op_a, op_b, m, n, k, alpha, {a, In, lda, a_stride}, {b, In, ldb, b_stride},
             beta, {c, Out, ldc, c_stride}, count, Compute);
  }

  static void gemv_batched(cublasHandle_t handle, cublasOperation_t op, Index m, Index n,
                           const void* alpha, const void* a, Index lda, const void* x, Index incx,
                           const void* beta, const void* y, Index incy, Index count) {
    any_gemv(handle, op, m, n, alpha, {a, In, lda, 0, true}, {x, In, incx, 0, true}, beta,
             {y, Out, incy, 0, true}, count, Compute);
  }

  static void gemv_strided(cublasHandle_t handle, cublasOperation_t op, Index m, Index n,
                           const void* alpha, const void* a, Index lda, Index a_stride,
                           const void* x, Index incx, Index x_stride, const void* beta, void* y,
                           Index incy, Index y_stride, Index count) {
    any_gemv(handle, op, m, n, alpha, {a, In, lda, a_stride}, {x, In, incx, x_stride}, beta,
             {y, Out, incy, y_stride}, count, Compute);
  }
};

using S = Named<CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F>;
using D = Named<CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F>;
using C = Named<CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F>;
using Z = Named<CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F>;
using H = Named<CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F>;
using HSH = Named<CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F>;
using HSS = Named<CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F>;
using TST = Named<CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F>;
using TSS = Named<CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F>;

}  // namespace

#define WEFT_GEMM_BATCHES(X, name)                 \
  WEFT_BLAS(X##name##Batched, 15, X::gemm_batched) \
  WEFT_BLAS(X##name##StridedBatched, 18, X::gemm_strided)

#define WEFT_GEMV_BATCHES(X)                     \
  WEFT_BLAS(X##gemvBatched, 13, X::gemv_batched) \
  WEFT_BLAS(X##gemvStridedBatched, 16, X::gemv_strided)

#define WEFT_ANY(X, T)               \
  WEFT_BLAS(X##gemm_v2, 14, X::gemm) \
  WEFT_GEMM_BATCHES(X, gemm)         \
  WEFT_GEMV_BATCHES(X)

WEFT_ALL_ROUTINES(WEFT_ANY)
WEFT_BLAS(Hgemm, 14, H::gemm)
WEFT_GEMM_BATCHES(H, gemm)
WEFT_GEMV_BATCHES(HSH)
WEFT_GEMV_BATCHES(HSS)
WEFT_GEMV_BATCHES(TST)
WEFT_GEMV_BATCHES(TSS)
WEFT_BLAS(Cgemm3m, 14, C::gemm)
WEFT_BLAS(Zgemm3m, 14, Z::gemm)
WEFT_GEMM_BATCHES(C, gemm3m)
WEFT_BLAS(SgemmEx, 17, gemm_single_ex<CUDA_R_32F>)
WEFT_BLAS(CgemmEx, 17, gemm_single_ex<CUDA_C_32F>)
WEFT_BLAS(GemmEx, 19, gemm_ex)
WEFT_BLAS(GemmBatchedEx, 20, gemm_batched_ex)
WEFT_BLAS(GemmStridedBatchedEx, 23, gemm_strided_ex)

}  // namespace weft::cuda::blas
