#pragma once

#include <array>
#include <cstring>
#include <span>

#include "api/cuda/libraries/blas/cublas.hpp"

/// cuBLASLt's descriptors. They hold what they are given, and are checked when they are used. Each
/// starts with a mark, by which one in the application's own memory is known.
namespace weft::cuda::blas {

/// The bytes of an attribute.
using Field = std::span<std::byte>;

struct Layout {
  using Handle = cublasLtMatrixLayout_t;
  using Attribute = cublasLtMatrixLayoutAttribute_t;
  static constexpr const char* noun = "matrix layout";
  static constexpr cublasStatus_t invalid = invalid_value;

  Field field(Attribute attribute);

  std::uint32_t mark = 0x57'4c'41'59;
  cudaDataType type;
  Index rows;
  Index columns;
  Index ld;
  Index stride = 0;
  Index plane_offset = 0;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  std::int32_t count = 1;
  cublasLtBatchMode_t batch_mode = CUBLASLT_BATCH_MODE_STRIDED;
};

struct Operation {
  using Handle = cublasLtMatmulDesc_t;
  using Attribute = cublasLtMatmulDescAttributes_t;
  static constexpr const char* noun = "matmul descriptor";
  static constexpr cublasStatus_t invalid = invalid_value;
  /// For a type that follows from the others.
  static constexpr std::int32_t unset = -1;

  Field field(Attribute attribute);

  std::uint32_t mark = 0x57'4f'50'53;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  cudaDataType scale_type;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t op_a = CUBLAS_OP_N;
  cublasOperation_t op_b = CUBLAS_OP_N;
  cublasOperation_t op_c = CUBLAS_OP_N;
  cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  std::int32_t bias_type = unset;
  void* bias = nullptr;
  Index bias_stride = 0;
  std::int32_t aux_type = unset;
  void* aux = nullptr;
  Index aux_ld = 0;
  Index aux_stride = 0;
  Index alpha_stride = 0;
  std::int32_t multiprocessors = 0;
  std::int8_t accumulates_fast = 0;
  /// These are for formats of 8 bits and fewer.
  std::array<void*, 8> scales{};
  std::array<std::int32_t, 6> scale_modes{};
};

/// The CPU's one algorithm meets any preference.
struct Preference {
  using Handle = cublasLtMatmulPreference_t;
  using Attribute = cublasLtMatmulPreferenceAttributes_t;
  static constexpr const char* noun = "matmul preference";
  static constexpr cublasStatus_t invalid = invalid_value;

  Field field(Attribute attribute);

  std::uint32_t mark = 0x57'50'52'46;
  std::uint32_t search_mode = CUBLASLT_SEARCH_BEST_FIT;
  std::uint64_t workspace_bytes = 0;
  std::uint32_t reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK;
  std::array<std::uint32_t, 4> alignments{256, 256, 256, 256};
  float waves = 0;
  std::uint64_t implementations = UINT64_MAX;
};

/// The descriptor that Create or Init made.
template <class T>
T& described(typename T::Handle handle) {
  if (handle != nullptr && core::SlotTable<Slot<T>>::find(handle) == nullptr) {
    const std::uint32_t mark = T{}.mark;
    if (std::memcmp(handle, &mark, sizeof mark) == 0) {
      return *reinterpret_cast<T*>(handle);
    }
  }
  return unwrap<T>(handle);
}

}  // namespace weft::cuda::blas
