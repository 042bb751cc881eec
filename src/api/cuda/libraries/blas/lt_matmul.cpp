// cublasLtMatmul, and the calls that ask whether it would work.

#include "api/cuda/libraries/blas/lt_descriptors.hpp"
#include "api/cuda/libraries/blas/products.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Activation;
using dense::Summed;

struct EpilogueParts {
  cublasLtEpilogue_t name;
  Activation activation;
  bool has_bias;  ///< Or writes its gradient.
  bool has_aux;
  Summed summed = Summed::nothing;
};

constexpr std::array<EpilogueParts, 16> epilogues{{
    {CUBLASLT_EPILOGUE_DEFAULT, Activation::none, false, false},
    {CUBLASLT_EPILOGUE_BIAS, Activation::none, true, false},
    {CUBLASLT_EPILOGUE_RELU, Activation::relu, false, false},
    {CUBLASLT_EPILOGUE_RELU_BIAS, Activation::relu, true, false},
    {CUBLASLT_EPILOGUE_RELU_AUX, Activation::relu, false, true},
    {CUBLASLT_EPILOGUE_RELU_AUX_BIAS, Activation::relu, true, true},
    {CUBLASLT_EPILOGUE_GELU, Activation::gelu, false, false},
    {CUBLASLT_EPILOGUE_GELU_BIAS, Activation::gelu, true, false},
    {CUBLASLT_EPILOGUE_GELU_AUX, Activation::gelu, false, true},
    {CUBLASLT_EPILOGUE_GELU_AUX_BIAS, Activation::gelu, true, true},
    {CUBLASLT_EPILOGUE_DRELU, Activation::relu_slope, false, true},
    {CUBLASLT_EPILOGUE_DRELU_BGRAD, Activation::relu_slope, true, true, Summed::d},
    {CUBLASLT_EPILOGUE_DGELU, Activation::gelu_slope, false, true},
    {CUBLASLT_EPILOGUE_DGELU_BGRAD, Activation::gelu_slope, true, true, Summed::d},
    {CUBLASLT_EPILOGUE_BGRADA, Activation::none, true, false, Summed::a},
    {CUBLASLT_EPILOGUE_BGRADB, Activation::none, true, false, Summed::b},
}};

const EpilogueParts& parts_of(cublasLtEpilogue_t epilogue) {
  const auto* const found = std::ranges::find(epilogues, epilogue, &EpilogueParts::name);
  require(found != epilogues.end(), invalid_value, "{} is not a cublasLtEpilogue_t",
          static_cast<int>(epilogue));
  return *found;
}

Series series_of(cublasLtMatrixLayout_t handle, cublasOperation_t op, Index count,
                 const char* name) {
  const Layout& layout = described<Layout>(handle);
  require_side(layout.rows, "the number of rows");
  require_side(layout.columns, "the number of columns");
  require(layout.count == count, invalid_value, "the batch of {} has {} matrices, and D's has {}",
          name, layout.count, count);
  require_enumerator(layout.batch_mode, CUBLASLT_BATCH_MODE_POINTER_ARRAY, "cublasLtBatchMode_t");
  require_enumerator(layout.order, CUBLASLT_ORDER_COL32_2R_4R4, "cublasLtOrder_t");
  require(layout.order <= CUBLASLT_ORDER_ROW, not_supported,
          "{} is in a tiled order, and the CPU has only CUBLASLT_ORDER_COL and CUBLASLT_ORDER_ROW",
          name);
  require(layout.plane_offset == 0, not_supported,
          "{} has its imaginary parts in a plane of their own, which is not supported", name);
  const bool is_by_rows = layout.order == CUBLASLT_ORDER_ROW;
  require_stride(layout.ld, is_by_rows ? layout.columns : layout.rows, name);
  const dense::Operand stored{.type = type_from(layout.type),
                              .rows = layout.rows,
                              .columns = layout.columns,
                              .row_step = is_by_rows ? layout.ld : 1,
                              .column_step = is_by_rows ? 1 : layout.ld};
  return {stored.with(checked(op)), layout.stride,
          layout.batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY, name};
}

void require_shapes(const dense::Operand& a, const dense::Operand& b, const dense::Operand& c,
                    const dense::Operand& d) {
  require(a.rows == d.rows && a.columns == b.rows && b.columns == d.columns, invalid_value,
          "op(A) is {} by {} and op(B) is {} by {}, which do not give a D of {} by {}", a.rows,
          a.columns, b.rows, b.columns, d.rows, d.columns);
  require(c.rows == d.rows && c.columns == d.columns, invalid_value,
          "op(C) is {} by {}, and D is {} by {}", c.rows, c.columns, d.rows, d.columns);
  require(c.type == d.type, not_supported, "C is {} and D is {}, and they must be the same",
          name_of(c.type), name_of(d.type));
}

/// The product as far as descriptors give it, without the call's arrays and factors.
Products plan(cublasLtHandle_t handle, const Operation& operation, cublasLtMatrixLayout_t a,
              cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d) {
  require_live(handle);
  const Index count = described<Layout>(d).count;
  require_count(count, "the batch's count");
  const EpilogueParts& parts = parts_of(operation.epilogue);
  Products products{.count = count,
                    .a = series_of(a, operation.op_a, count, "A"),
                    .b = series_of(b, operation.op_b, count, "B"),
                    .c = series_of(c != nullptr ? c : d, operation.op_c, count, "C"),
                    .d = series_of(d, CUBLAS_OP_N, count, "D"),
                    .activation = parts.activation,
                    .summed = parts.summed};
  require_shapes(products.a.first, products.b.first, products.c.first, products.d.first);
  const auto [arithmetic, factors] = precision_of(operation.compute, products.a.first.type,
                                                  products.b.first.type, products.d.first.type);
  products.arithmetic = arithmetic;
  const Type scale = type_from(operation.scale_type);
  require(scale == factors, not_supported, "the scale type is {}, and with these types must be {}",
          name_of(scale), name_of(factors));
  require(parts.name == CUBLASLT_EPILOGUE_DEFAULT || !is_complex(arithmetic), not_supported,
          "complex matrices take no epilogue");
  require_enumerator(operation.pointer_mode, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
                     "cublasLtPointerMode_t");
  require(operation.fill == CUBLAS_FILL_MODE_FULL, not_supported,
          "a fill mode other than CUBLAS_FILL_MODE_FULL is not supported");
  require(
      operation.scales == Operation{}.scales && operation.scale_modes == Operation{}.scale_modes,
      not_supported, "the CPU has no floats of 8 bits, nor their scales and maxima");
  return products;
}

Type type_or(std::int32_t type, Type otherwise) {
  return type == Operation::unset ? otherwise : type_from(static_cast<cudaDataType>(type));
}

Series columns(const void* data, Type type, Index size, Index stride, Index count,
               const char* name) {
  const Series series{{const_cast<void*>(data), type, size, 1}, stride, false, name};
  series.require_items(count);
  return series;
}

Series bias_of(const Operation& operation, const Products& products) {
  const dense::Operand& d = products.d.first;
  const Type type = type_or(operation.bias_type, d.type == Type::i8 ? Type::f32 : d.type);
  return columns(operation.bias, type, products.summed == Summed::b ? d.columns : d.rows,
                 operation.bias_stride, products.count, "the bias");
}

Series saved_of(const Operation& operation, const Products& products) {
  constexpr const char* name = "the epilogue's AUX matrix";
  const dense::Operand& d = products.d.first;
  require_stride(operation.aux_ld, d.rows, name);
  Series saved{
      {operation.aux, type_or(operation.aux_type, d.type), d.rows, d.columns, 1, operation.aux_ld},
      operation.aux_stride,
      false,
      name};
  if (products.activation == Activation::relu || products.activation == Activation::relu_slope) {
    require(operation.aux_ld % 8 == 0 && operation.aux_stride % 8 == 0, invalid_value,
            "ReLU's mask has a leading dimension of {} bits and a stride of {}, and both must be "
            "whole bytes",
            operation.aux_ld, operation.aux_stride);
    saved.first = {operation.aux, Type::i8, (d.rows + 7) / 8, d.columns, 1, operation.aux_ld / 8};
    saved.stride /= 8;
  }
  saved.require_items(products.count);
  return saved;
}

void set_factors(Products& products, const Operation& operation, const void* alpha,
                 const void* beta) {
  const Type type = type_from(operation.scale_type);
  const auto for_rows = [&](const void* values, Index stride, const char* name) {
    return AnyFactor(columns(values, type, products.d.first.rows, stride, products.count, name));
  };
  const cublasLtPointerMode_t mode = operation.pointer_mode;
  const bool is_on_device = mode == CUBLASLT_POINTER_MODE_DEVICE;
  products.alpha = mode <= CUBLASLT_POINTER_MODE_DEVICE
                       ? AnyFactor(alpha, type, is_on_device, "alpha")
                       : for_rows(alpha, operation.alpha_stride, "alpha");
  if (mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR) {
    products.beta = for_rows(beta, 0, "beta");
  } else if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) {
    products.beta = AnyFactor(beta, type, is_on_device, "beta");
  }
}

void matmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t descriptor, const void* alpha,
            const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
            cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
            cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
            const cublasLtMatmulAlgo_t* /*algorithm*/, void* /*workspace*/, std::size_t /*bytes*/,
            cudaStream_t stream) {
  const Operation& operation = described<Operation>(descriptor);
  Products products = plan(handle, operation, a_layout, b_layout, c_layout, d_layout);
  products.a.first.data = const_cast<void*>(a);
  products.b.first.data = const_cast<void*>(b);
  products.c.first.data = const_cast<void*>(c);
  products.d.first.data = d;
  set_factors(products, operation, alpha, beta);
  require(c != d || !products.beta.may_be_nonzero() ||
              (products.c.first.row_step == products.d.first.row_step &&
               products.c.first.column_step == products.d.first.column_step),
          invalid_value, "C is D, so they must have the same layout, and C must not be transposed");
  const EpilogueParts& parts = parts_of(operation.epilogue);
  if (parts.has_bias) {
    products.bias = bias_of(operation, products);
  }
  if (parts.has_aux) {
    products.saved = saved_of(operation, products);
  }
  enqueue_products(stream, products);
}

constexpr cublasLtMatmulHeuristicResult_t only_algorithm{.state = CUBLAS_STATUS_SUCCESS,
                                                         .wavesCount = 1};

void get_heuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                   cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                   cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int capacity,
                   cublasLtMatmulHeuristicResult_t* results, int* count) {
  out(count, "the place for the count") = 0;
  require(capacity > 0, invalid_value, "{} algorithms are asked for", capacity);
  described<Preference>(preference);
  plan(handle, described<Operation>(operation), a, b, c, d);
  out(results, "the array of results") = only_algorithm;
  std::fill(results + 1, results + capacity,
            cublasLtMatmulHeuristicResult_t{.state = not_supported});
  *count = 1;
}

void check_algorithm(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                     cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c,
                     cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t* algorithm,
                     cublasLtMatmulHeuristicResult_t* result) {
  require(algorithm != nullptr, invalid_value, "the algorithm is null");
  plan(handle, described<Operation>(operation), a, b, c, d);
  out(result, "the place for the result") = only_algorithm;
}

}  // namespace

WEFT_ENTRY(CublasLt, work, cublasLtMatmul, 16, matmul)
WEFT_ENTRY(CublasLt, host, cublasLtMatmulAlgoGetHeuristic, 10, get_heuristic)
WEFT_ENTRY(CublasLt, host, cublasLtMatmulAlgoCheck, 8, check_algorithm)

}  // namespace weft::cuda::blas
