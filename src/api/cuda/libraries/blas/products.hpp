#pragma once

#include "api/cuda/libraries/blas/arguments.hpp"
#include "math/dense/matmul.hpp"

/// What every form of GEMM comes to, cuBLASLt's included.
namespace weft::cuda::blas {

struct Precision {
  Type arithmetic;
  Type factors;
};

/// Refuses types that do not go together.
Precision precision_of(cublasComputeType_t compute, Type a, Type b, Type c);

/// Alpha or beta. The default is 0.
class AnyFactor {
 public:
  AnyFactor() = default;
  AnyFactor(const void* value, Type type, bool is_on_device, const char* name);
  /// One for each row of the result, on the device.
  explicit AnyFactor(const Series& rows) : on_device_(rows), is_for_rows_(true) {}

  [[nodiscard]] bool may_be_nonzero() const {
    return on_device_.first.data != nullptr || value_ != 0.0;
  }

  dense::Factor operator[](Index item) const;

 private:
  std::complex<double> value_;
  Series on_device_;
  bool is_for_rows_ = false;
};

/// A batch of dense::Matmul.
struct Products {
  Type arithmetic;
  Index count;
  AnyFactor alpha;
  Series a;
  Series b;
  AnyFactor beta;
  Series c;
  Series d;
  Series bias;  ///< Or its gradient, if something is summed.
  Series saved;
  dense::Activation activation = dense::Activation::none;
  dense::Summed summed = dense::Summed::nothing;
};

/// Checks the arrays a to d, as far as they will be used.
void enqueue_products(cudaStream_t stream, Products products);

}  // namespace weft::cuda::blas
