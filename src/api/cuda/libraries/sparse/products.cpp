#include <algorithm>

#include "api/cuda/libraries/sparse/operands.hpp"
#include "api/cuda/libraries/sparse/steps.hpp"
#include "math/sparse/product.hpp"

namespace weft::cuda::sparse {
namespace {

struct Precision {
  Type a;
  Type b;
  Type c;
  Type compute;

  bool operator==(const Precision&) const = default;
};

Type compute_type_for(Type a, Type b, Type c, cudaDataType compute_type) {
  using enum Type;
  static constexpr auto provided = std::to_array<Precision>({
      {f32, f32, f32, f32},
      {f64, f64, f64, f64},
      {c32, c32, c32, c32},
      {c64, c64, c64, c64},
      {i8, i8, i32, i32},
      {i8, i8, f32, f32},
      {f16, f16, f32, f32},
      {f16, f16, f16, f32},
      {bf16, bf16, f32, f32},
      {bf16, bf16, bf16, f32},
      {f32, f64, f64, f64},
      {f32, c32, c32, c32},
      {f64, c64, c64, c64},
  });
  const Type compute = type_from(compute_type);
  if (std::ranges::find(provided, Precision{a, b, c, compute}) == provided.end()) {
    refuse(not_supported, "there is no product of {} and {} into {} that computes in {}",
           name_of(a), name_of(b), name_of(c), name_of(compute));
  }
  return compute;
}

void require_batches(int a, int b, int c, bool results_coincide) {
  require((a == 1 || a == c) && (b == 1 || b == c), invalid_value,
          "A is a batch of {} and B of {}, but each must be of 1 or, like C, of {}", a, b, c);
  require(c == 1 || !results_coincide, invalid_value, "C is a batch of {} with a stride of 0", c);
}

/// Threads share out the batch if it has enough for all of them, and otherwise each product.
void for_each_member(int count, math::Time time, const std::function<void(std::int64_t)>& work) {
  const bool is_shared = count >= 4 * static_cast<int>(math::threads_for(time));
  math::parallel_for_each(count, is_shared ? time : math::Time(), work);
}

/// The operands of SpMV or SpMM, whose shapes and types agree.
class Product {
 public:
  Product(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, SpMat::Handle a,
          DnVec::Handle x, const void* beta, DnVec::Handle y, cudaDataType compute_type,
          cusparseSpMVAlg_t algorithm)
      : Product(handle, op_a, alpha, a, unwrap<DnVec>(x).matrix, beta, unwrap<DnVec>(y).matrix,
                compute_type, "x", "y") {
    require_enumerator(algorithm, CUSPARSE_SPMV_BSR_ALG1, "known algorithm");
  }

  Product(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
          const void* alpha, SpMat::Handle a, DnMat::Handle b, const void* beta, DnMat::Handle c,
          cudaDataType compute_type, cusparseSpMMAlg_t algorithm)
      : Product(handle, op_a, alpha, a, apply(op_b, unwrap<DnMat>(b).matrix), beta,
                unwrap<DnMat>(c).matrix, compute_type, "op(B)", "C") {
    require_enumerator(algorithm, CUSPARSE_SPMM_BSR_ALG1, "known algorithm");
  }

  void preprocess(void* /*buffer*/) const {
    require_arrays(a_);
    descriptor_.check_once(context_);
  }

  void run(void* buffer) const {
    const Factor alpha(context_, alpha_, compute_, "alpha");
    const Factor beta(context_, beta_, compute_, "beta");
    require_arrays(b_, b_name_);
    require_arrays(c_, c_name_);
    preprocess(buffer);
    const math::Time time = time_of_product(a_, c_.columns) * c_.count;
    library::enqueue(context_.stream, time, [=, compute = compute_, a = a_, b = b_, c = c_] {
      for_each_member(c.count, time, [&](std::int64_t index) {
        multiply(compute, *alpha, a[index], b[index], *beta, c[index]);
      });
    });
  }

 private:
  Product(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, SpMat::Handle a,
          const DenseBatch& b, const void* beta, const DenseBatch& c, cudaDataType compute_type,
          const char* b_name, const char* c_name)
      : context_(context_of(handle)),
        descriptor_(unwrap<SpMat>(a)),
        alpha_(alpha),
        beta_(beta),
        a_(apply(op_a, descriptor_.matrix)),
        b_(b),
        c_(c),
        compute_(compute_type_for(a_.type, b.type, c.type, compute_type)),
        b_name_(b_name),
        c_name_(c_name) {
    require_shape(b, a_.columns(), b.columns, b_name);
    require_shape(c, a_.rows(), b.columns, c_name);
    require_batches(a_.count, b.count, c.count, c.stride == 0 && !c.is_empty());
  }

  const Context& context_;
  SpMat& descriptor_;
  const void* alpha_;
  const void* beta_;
  SparseBatch a_;
  DenseBatch b_;
  DenseBatch c_;
  Type compute_;
  const char* b_name_;
  const char* c_name_;
};

/// The same for SDDMM.
class SampledProduct {
 public:
  SampledProduct(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                 const void* alpha, DnMat::Handle a, DnMat::Handle b, const void* beta,
                 SpMat::Handle c, cudaDataType compute_type, cusparseSDDMMAlg_t algorithm)
      : context_(context_of(handle)),
        descriptor_(unwrap<SpMat>(c)),
        alpha_(alpha),
        beta_(beta),
        a_(apply(op_a, unwrap<DnMat>(a).matrix)),
        b_(apply(op_b, unwrap<DnMat>(b).matrix)),
        compute_(field_from(compute_type)) {
    const SparseBatch& result = descriptor_.matrix;
    require_enumerator(algorithm, CUSPARSE_SDDMM_ALG_DEFAULT, "known algorithm");
    require(result.format == Format::csr, not_supported, "C must be CSR");
    compute_type_for(a_.type, b_.type, result.type, compute_type);
    require_shape(a_, result.rows(), a_.columns, "op(A)");
    require_shape(b_, a_.columns, result.columns(), "op(B)");
    require_batches(a_.count, b_.count, result.count,
                    result.entry_stride == 0 && result.entries > 0);
  }

  void preprocess(void* /*buffer*/) const {
    require_arrays(descriptor_.matrix);
    descriptor_.check_once(context_);
  }

  void run(void* buffer) const {
    const Factor alpha(context_, alpha_, compute_, "alpha");
    const Factor beta(context_, beta_, compute_, "beta");
    require_arrays(a_, "A");
    require_arrays(b_, "B");
    preprocess(buffer);
    const SparseBatch c = descriptor_.matrix;
    const math::Time time = time_of_product(c, a_.columns) * c.count;
    library::enqueue(context_.stream, time, [=, compute = compute_, a = a_, b = b_] {
      for_each_member(c.count, time, [&](std::int64_t index) {
        multiply_sampled(compute, *alpha, a[index], b[index], *beta, c[index]);
      });
    });
  }

 private:
  const Context& context_;
  SpMat& descriptor_;
  const void* alpha_;
  const void* beta_;
  DenseBatch a_;
  DenseBatch b_;
  Type compute_;
};

}  // namespace

WEFT_SPARSE_SIZE(cusparseSpMV_bufferSize, 10, Product)
WEFT_SPARSE_STEP(cusparseSpMV_preprocess, 10, &Product::preprocess)
WEFT_SPARSE_STEP(cusparseSpMV, 10, &Product::run)
WEFT_SPARSE_SIZE(cusparseSpMM_bufferSize, 11, Product)
WEFT_SPARSE_STEP(cusparseSpMM_preprocess, 11, &Product::preprocess)
WEFT_SPARSE_STEP(cusparseSpMM, 11, &Product::run)
WEFT_SPARSE_SIZE(cusparseSDDMM_bufferSize, 11, SampledProduct)
WEFT_SPARSE_STEP(cusparseSDDMM_preprocess, 11, &SampledProduct::preprocess)
WEFT_SPARSE_STEP(cusparseSDDMM, 11, &SampledProduct::run)

}  // namespace weft::cuda::sparse
