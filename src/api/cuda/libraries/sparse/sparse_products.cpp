#include "api/cuda/libraries/sparse/operands.hpp"
#include "api/cuda/libraries/sparse/steps.hpp"
#include "math/sparse/pattern.hpp"
#include "math/sparse/sparse_product.hpp"

namespace weft::cuda::sparse {
namespace {

using math::sparse::SparseProduct;

struct SpGemm {
  using Handle = cusparseSpGEMMDescr_t;
  static constexpr const char* noun = "SpGEMM descriptor";
  static constexpr auto invalid = invalid_value;

  std::shared_ptr<const SparseProduct> product;
};

class Multiplication {
 public:
  Multiplication(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                 const void* alpha, SpMat::Handle a, SpMat::Handle b, const void* beta,
                 SpMat::Handle c, cudaDataType compute_type, cusparseSpGEMMAlg_t algorithm,
                 SpGemm::Handle descriptor)
      : context_(context_of(handle)),
        product_(unwrap<SpGemm>(descriptor).product),
        alpha_(alpha),
        beta_(beta),
        a_(apply(op_a, unwrap<SpMat>(a).matrix)),
        b_(apply(op_b, unwrap<SpMat>(b).matrix)),
        c_(unwrap<SpMat>(c).matrix) {
    require_enumerator(algorithm, CUSPARSE_SPGEMM_ALG3, "known algorithm");
    for (const auto& [matrix, name] : {std::pair(a_, "A"), {b_, "B"}, {c_, "C"}}) {
      require(matrix.format == Format::csr && !matrix.is_transposed, not_supported,
              "{} must be CSR, and not transposed", name);
      require_type(matrix.type, field_from(compute_type), name);
      require_single(matrix, name);
    }
    require(a_.columns() == b_.rows() && c_.rows() == a_.rows() && c_.columns() == b_.columns(),
            invalid_value, "A is {} by {} and B is {} by {}, so their product cannot be {} by {}",
            a_.rows(), a_.columns(), b_.rows(), b_.columns(), c_.rows(), c_.columns());
  }

  void estimate(std::size_t* bytes, void* buffer) const {
    std::size_t& size = out(bytes, "the place for the size");
    if (buffer == nullptr) {
      size = buffer_bytes;
    }
  }

  void compute(std::size_t* bytes, void* buffer) const {
    estimate(bytes, buffer);
    if (buffer == nullptr) {
      return;
    }
    require_arrays(a_);
    require_arrays(b_);
    product_ = nullptr;
    library::run_now(context_.stream, (time_of(a_) + time_of(b_)) * 16,
                     [&] { product_ = std::make_shared<SparseProduct>(a_, b_); });
    require_room(c_, product_->entries());
    c_.entries = product_->entries();
  }

  void copy() const {
    require(product_ != nullptr && product_->rows() == c_.rows() &&
                product_->entries() == c_.entries && product_->type() == c_.type,
            invalid_value, "cusparseSpGEMM_compute has not made a product for this C");
    require_arrays(c_);
    library::enqueue(context_.stream, time_of(c_),
                     [product = product_, alpha = Factor(context_, alpha_, c_.type, "alpha"),
                      beta = Factor(context_, beta_, c_.type, "beta"),
                      c = c_] { product->write(*alpha, *beta, c); });
  }

 private:
  const Context& context_;
  std::shared_ptr<const SparseProduct>& product_;
  const void* alpha_;
  const void* beta_;
  SparseBatch a_;
  SparseBatch b_;
  SparseBatch& c_;
};

}  // namespace

WEFT_SPARSE(host, cusparseSpGEMM_createDescr, 1, create_descriptor<SpGemm>)
WEFT_SPARSE(host, cusparseSpGEMM_destroyDescr, 1, library::destroy_unless_null<SpGemm>)
WEFT_SPARSE_STEP(cusparseSpGEMM_workEstimation, 13, &Multiplication::estimate)
WEFT_SPARSE_STEP(cusparseSpGEMM_compute, 13, &Multiplication::compute)
WEFT_SPARSE_STEP(cusparseSpGEMM_copy, 11, &Multiplication::copy)

}  // namespace weft::cuda::sparse
