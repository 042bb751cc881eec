#include "api/cuda/libraries/blas/lt_descriptors.hpp"

namespace weft::cuda::blas {
namespace {

template <class T>
Field bytes_of(T& member) {
  return std::as_writable_bytes(std::span(&member, 1));
}

template <class T>
Field field_of(typename T::Handle handle, typename T::Attribute attribute) {
  const Field field = described<T>(handle).field(attribute);
  require(!field.empty(), invalid_value, "{} is not an attribute of a {}",
          static_cast<int>(attribute), T::noun);
  return field;
}

void require_buffer(Field field, int attribute, const void* value, std::size_t bytes) {
  require(value != nullptr, invalid_value, "the address of the value is null");
  require(bytes == field.size(), invalid_value, "attribute {} has {} bytes, not {}", attribute,
          field.size(), bytes);
}

template <class T>
void set_attribute(typename T::Handle handle, typename T::Attribute attribute, const void* value,
                   std::size_t bytes) {
  const Field field = field_of<T>(handle, attribute);
  require_buffer(field, attribute, value, bytes);
  std::memcpy(field.data(), value, bytes);
}

template <class T>
void get_attribute(typename T::Handle handle, typename T::Attribute attribute, void* value,
                   std::size_t bytes, std::size_t* written) {
  const Field field = field_of<T>(handle, attribute);
  if (bytes != 0 || written == nullptr) {
    require_buffer(field, attribute, value, bytes);
    std::memcpy(value, field.data(), bytes);
  }
  if (written != nullptr) {
    *written = field.size();
  }
}

/// The two ways to make a descriptor from the arguments of `Make`.
template <auto Make>
struct Maker;

template <class T, class... Arguments, T (*Make)(Arguments...)>
struct Maker<Make> {
  static void create(typename T::Handle* handle, Arguments... arguments) {
    auto& place = out(handle, "the place for the descriptor");
    place = publish(std::make_shared<T>(Make(arguments...)));
  }

  static void initialise(typename T::Handle place, std::size_t bytes, Arguments... arguments) {
    static_assert(sizeof(T) <= sizeof *place);
    require(place != nullptr, invalid_value, "the place for the descriptor is null");
    require(bytes >= sizeof(T), CUBLAS_STATUS_ALLOC_FAILED, "a {} does not fit in {} bytes",
            T::noun, bytes);
    new (place) T(Make(arguments...));
  }
};

Layout make_layout(cudaDataType type, Index rows, Index columns, Index ld) {
  return {.type = type, .rows = rows, .columns = columns, .ld = ld};
}

Operation make_operation(cublasComputeType_t compute, cudaDataType scale_type) {
  return {.compute = compute, .scale_type = scale_type};
}

Preference make_preference() { return {}; }

}  // namespace

#define WEFT_FIELD(attribute, member) \
  case CUBLASLT_##attribute:          \
    return bytes_of(member);

Field Layout::field(Attribute attribute) {
  switch (attribute) {
    WEFT_FIELD(MATRIX_LAYOUT_TYPE, type)
    WEFT_FIELD(MATRIX_LAYOUT_ORDER, order)
    WEFT_FIELD(MATRIX_LAYOUT_ROWS, rows)
    WEFT_FIELD(MATRIX_LAYOUT_COLS, columns)
    WEFT_FIELD(MATRIX_LAYOUT_LD, ld)
    WEFT_FIELD(MATRIX_LAYOUT_BATCH_COUNT, count)
    WEFT_FIELD(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride)
    WEFT_FIELD(MATRIX_LAYOUT_PLANE_OFFSET, plane_offset)
    WEFT_FIELD(MATRIX_LAYOUT_BATCH_MODE, batch_mode)
  }
  return {};
}

Field Operation::field(Attribute attribute) {
  switch (attribute) {
    WEFT_FIELD(MATMUL_DESC_COMPUTE_TYPE, compute)
    WEFT_FIELD(MATMUL_DESC_SCALE_TYPE, scale_type)
    WEFT_FIELD(MATMUL_DESC_POINTER_MODE, pointer_mode)
    WEFT_FIELD(MATMUL_DESC_TRANSA, op_a)
    WEFT_FIELD(MATMUL_DESC_TRANSB, op_b)
    WEFT_FIELD(MATMUL_DESC_TRANSC, op_c)
    WEFT_FIELD(MATMUL_DESC_FILL_MODE, fill)
    WEFT_FIELD(MATMUL_DESC_EPILOGUE, epilogue)
    WEFT_FIELD(MATMUL_DESC_BIAS_POINTER, bias)
    WEFT_FIELD(MATMUL_DESC_BIAS_BATCH_STRIDE, bias_stride)
    WEFT_FIELD(MATMUL_DESC_BIAS_DATA_TYPE, bias_type)
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_POINTER, aux)
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_LD, aux_ld)
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, aux_stride)
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE, aux_type)
    WEFT_FIELD(MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, alpha_stride)
    WEFT_FIELD(MATMUL_DESC_SM_COUNT_TARGET, multiprocessors)
    WEFT_FIELD(MATMUL_DESC_FAST_ACCUM, accumulates_fast)
    WEFT_FIELD(MATMUL_DESC_A_SCALE_POINTER, scales[0])
    WEFT_FIELD(MATMUL_DESC_B_SCALE_POINTER, scales[1])
    WEFT_FIELD(MATMUL_DESC_C_SCALE_POINTER, scales[2])
    WEFT_FIELD(MATMUL_DESC_D_SCALE_POINTER, scales[3])
    WEFT_FIELD(MATMUL_DESC_D_OUT_SCALE_POINTER, scales[4])
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER, scales[5])
    WEFT_FIELD(MATMUL_DESC_AMAX_D_POINTER, scales[6])
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER, scales[7])
    WEFT_FIELD(MATMUL_DESC_A_SCALE_MODE, scale_modes[0])
    WEFT_FIELD(MATMUL_DESC_B_SCALE_MODE, scale_modes[1])
    WEFT_FIELD(MATMUL_DESC_C_SCALE_MODE, scale_modes[2])
    WEFT_FIELD(MATMUL_DESC_D_SCALE_MODE, scale_modes[3])
    WEFT_FIELD(MATMUL_DESC_D_OUT_SCALE_MODE, scale_modes[4])
    WEFT_FIELD(MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE, scale_modes[5])
  }
  return {};
}

Field Preference::field(Attribute attribute) {
  switch (attribute) {
    WEFT_FIELD(MATMUL_PREF_SEARCH_MODE, search_mode)
    WEFT_FIELD(MATMUL_PREF_MAX_WORKSPACE_BYTES, workspace_bytes)
    WEFT_FIELD(MATMUL_PREF_REDUCTION_SCHEME_MASK, reduction_schemes)
    WEFT_FIELD(MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignments[0])
    WEFT_FIELD(MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignments[1])
    WEFT_FIELD(MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignments[2])
    WEFT_FIELD(MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignments[3])
    WEFT_FIELD(MATMUL_PREF_MAX_WAVES_COUNT, waves)
    WEFT_FIELD(MATMUL_PREF_IMPL_MASK, implementations)
  }
  return {};
}

#define WEFT_DESCRIPTOR(name, T, make, create_count, init_count)                       \
  WEFT_ENTRY(CublasLt, host, name##Create, create_count, Maker<make>::create)          \
  WEFT_ENTRY(CublasLt, host, name##Init_internal, init_count, Maker<make>::initialise) \
  WEFT_ENTRY(CublasLt, host, name##Destroy, 1, library::destroy_unless_null<T>)        \
  WEFT_ENTRY(CublasLt, host, name##SetAttribute, 4, set_attribute<T>)                  \
  WEFT_ENTRY(CublasLt, host, name##GetAttribute, 5, get_attribute<T>)

WEFT_DESCRIPTOR(cublasLtMatrixLayout, Layout, make_layout, 5, 6)
WEFT_DESCRIPTOR(cublasLtMatmulDesc, Operation, make_operation, 3, 4)
WEFT_DESCRIPTOR(cublasLtMatmulPreference, Preference, make_preference, 1, 2)

}  // namespace weft::cuda::blas
