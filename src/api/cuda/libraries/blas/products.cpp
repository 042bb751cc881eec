#include "api/cuda/libraries/blas/products.hpp"

#include <optional>

#include "math/dense/sharing.hpp"

namespace weft::cuda::blas {
namespace {

using enum math::Type;

std::optional<Precision> find_precision(cublasComputeType_t compute, Type in, Type out) {
  const auto if_so = [](bool holds, Precision precision) {
    return holds ? std::optional(precision) : std::nullopt;
  };
  switch (compute) {
    case CUBLAS_COMPUTE_16F:  // It promises at least the precision of half.
      return if_so(in == f16 && out == f16, {f32, f16});
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return if_so(in == f16 && out == f16, {f16, f16});
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      if (in == f16 || in == bf16) {
        return if_so(out == in || out == f32, {f32, f32});
      }
      return if_so(in == c32 ? out == c32 : (in == f32 || in == i8) && out == f32, {out, out});
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
      return if_so((in == f64 || in == c64) && out == in, {out, out});
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      // A double holds any sum of products of bytes exactly.
      return if_so(in == i8 && (out == i32 || out == i8), {f64, out == i32 ? i32 : f32});
  }
  refuse(invalid_value, "{} is not a cublasComputeType_t", static_cast<int>(compute));
}

std::complex<double> read_value(const dense::Operand& value) {
  std::complex<double> result;
  dense::load(value, dense::Matrix<std::complex<double>>{&result, 1, 1, 1});
  return result;
}

dense::Matmul matmul_of(const Products& all, Index item) {
  const bool sums = all.summed != dense::Summed::nothing;
  const dense::Operand bias = all.bias[item];
  return {all.arithmetic,
          all.alpha[item],
          all.a[item],
          all.b[item],
          all.beta[item],
          all.c[item],
          all.d[item],
          {sums ? dense::Operand() : bias, all.activation, all.saved[item], all.summed, bias}};
}

}  // namespace

Precision precision_of(cublasComputeType_t compute, Type a, Type b, Type c) {
  const std::optional<Precision> precision = find_precision(compute, a, c);
  require(precision && a == b, not_supported,
          "compute type {} does not multiply {} by {} to give {}", static_cast<int>(compute),
          name_of(a), name_of(b), name_of(c));
  return *precision;
}

AnyFactor::AnyFactor(const void* value, Type type, bool is_on_device, const char* name) {
  const Series scalar{.first = {const_cast<void*>(value), type, 1, 1}, .name = name};
  if (is_on_device) {
    scalar.require_items(1);
    on_device_ = scalar;
  } else {
    require(value != nullptr, invalid_value, "{} is null", name);
    value_ = read_value(scalar.first);
  }
}

dense::Factor AnyFactor::operator[](Index item) const {
  if (is_for_rows_) {
    return {0, on_device_[item]};
  }
  return {on_device_.first.data != nullptr ? read_value(on_device_.first) : value_};
}

void enqueue_products(cudaStream_t stream, Products products) {
  const dense::Operand& d = products.d.first;
  if (products.count == 0 || d.rows == 0 || d.columns == 0) {
    return;
  }
  const auto require_if = [&](bool is_used, Series& series) {
    if (is_used) {
      series.require_items(products.count);
    } else {
      series.first.data = nullptr;
    }
  };
  const Index depth = products.a.first.columns;
  const bool multiplies = depth > 0 && products.alpha.may_be_nonzero();
  require_if(multiplies || products.summed == dense::Summed::a, products.a);
  require_if(multiplies || products.summed == dense::Summed::b, products.b);
  require_if(true, products.d);
  require_if(products.beta.may_be_nonzero(), products.c);
  const math::Time each = with_type(products.arithmetic, [&]<class T>(T) {
    return dense::time_of_product<T>(d.rows, d.columns, depth);
  });
  enqueue(stream, each * products.count, [products, each] {
    dense::share_batch(products.count, each, [&](Index item) { matmul_of(products, item).run(); });
  });
}

}  // namespace weft::cuda::blas
