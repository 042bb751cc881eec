#include "api/cuda/libraries/sparse/cusparse.hpp"

#include <array>

#include "api/cuda/libraries/version.hpp"

namespace weft::cuda::sparse {
namespace {

struct StatusText {
  const char* name;
  const char* meaning;
};

StatusText text_of(cusparseStatus_t status) {
  static constexpr auto texts = std::to_array<StatusText>({
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "the library or the handle is not initialised"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "the device lacks a feature"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "memory could not be mapped"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "the work could not be run"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "the type of matrix is not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "too few resources"},
  });
  const auto index = static_cast<std::size_t>(status);
  return index < texts.size() ? texts[index] : StatusText{"unknown status", "unknown status"};
}

constexpr auto get_property =
    library::get_property<CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH>;

void get_version(cusparseHandle_t handle, int* version) {
  context_of(handle);
  library::get_version<CUSPARSE_VERSION>(version);
}

void set_stream(cusparseHandle_t handle, cudaStream_t stream) {
  context_of(handle).stream = stream;
}

void get_stream(cusparseHandle_t handle, cudaStream_t* stream) {
  out(stream, "the place for the stream") = context_of(handle).stream;
}

void set_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  require_enumerator(mode, CUSPARSE_POINTER_MODE_DEVICE, "pointer mode");
  context_of(handle).pointer_mode = mode;
}

void get_pointer_mode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  out(mode, "the place for the mode") = context_of(handle).pointer_mode;
}

}  // namespace

void Context::run_checked(math::Time time, std::function<void()> work) const {
  if (library::is_capturing(stream)) {
    library::enqueue(stream, time, std::move(work));
  } else {
    library::run_now(stream, time, work);
  }
}

Context& context_of(cusparseHandle_t handle) {
  require(handle != nullptr, invalid_value, "the handle is null");
  return unwrap<Context>(handle);
}

Factor::Factor(const Context& context, const void* value, Type type, const char* name)
    : type_(type) {
  require(value != nullptr, invalid_value, "{} is null", name);
  if (context.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) {
    library::require_bytes(value, size_of(type), name);
    on_device_ = value;
  } else {
    value_ = math::sparse::load(type, value);
  }
}

Type type_from(cudaDataType type) {
  const auto* const known = library::find_data_type(type);
  if (known == nullptr) {
    require_enumerator(type, CUDA_R_8F_E5M2, "data type");
    refuse(cudaErrorNotSupported,
           "data type {} is not provided. There are float and double, real or complex, and real "
           "half, bfloat16, int8 and int32",
           static_cast<int>(type));
  }
  return known->ours;
}

void require_size(std::int64_t size, const char* name) {
  require(size >= 0, invalid_value, "{} is {}, which is negative", name, size);
}

extern "C" const char* cusparseGetErrorName(cusparseStatus_t status) {
  return text_of(status).name;
}

extern "C" const char* cusparseGetErrorString(cusparseStatus_t status) {
  return text_of(status).meaning;
}

WEFT_SPARSE(host, cusparseGetProperty, 2, get_property)
WEFT_SPARSE(host, cusparseCreate, 1, library::create_on_device<Context>)
WEFT_SPARSE(destroy, cusparseDestroy, 1, library::destroy_unless_null<Context>)
WEFT_SPARSE(host, cusparseGetVersion, 2, get_version)
WEFT_SPARSE(set_stream, cusparseSetStream, 2, set_stream)
WEFT_SPARSE(get_stream, cusparseGetStream, 2, get_stream)
WEFT_SPARSE(host, cusparseSetPointerMode, 2, set_pointer_mode)
WEFT_SPARSE(host, cusparseGetPointerMode, 2, get_pointer_mode)

}  // namespace weft::cuda::sparse
