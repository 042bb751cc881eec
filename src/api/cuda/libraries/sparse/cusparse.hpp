#pragma once

#include "api/cuda/cuda.hpp"

#pragma GCC visibility push(default)
#include <cusparse.h>
#pragma GCC visibility pop

#include <functional>
#include <memory>

#include "api/cuda/libraries/data_types.hpp"
#include "api/cuda/libraries/entry.hpp"
#include "api/cuda/libraries/handles.hpp"
#include "math/sparse/matrix.hpp"

/// What all of cuSPARSE's entry points share.
namespace weft::cuda::sparse {

using library::cuda_type_of;
using library::name_of;
using math::Type;
using math::sparse::DenseMatrix;
using math::sparse::Format;
using math::sparse::Indices;
using math::sparse::Number;
using math::sparse::Pattern;
using math::sparse::SparseMatrix;

struct Cusparse {
  using Status = cusparseStatus_t;
  static constexpr library::Original original{
      "cuSPARSE", {"libcusparse.so.12", "libcusparse.so.12"}, "cusparseSetStream"};
  static constexpr library::Statuses<Status> statuses{
      .not_initialised = CUSPARSE_STATUS_NOT_INITIALIZED,
      .invalid_value = CUSPARSE_STATUS_INVALID_VALUE,
      .not_supported = CUSPARSE_STATUS_NOT_SUPPORTED,
      .out_of_memory = CUSPARSE_STATUS_ALLOC_FAILED,
      .execution_failed = CUSPARSE_STATUS_EXECUTION_FAILED,
      .internal = CUSPARSE_STATUS_INTERNAL_ERROR};
  static const char* name_of(Status status) { return cusparseGetErrorName(status); }
};

inline constexpr cusparseStatus_t invalid_value = CUSPARSE_STATUS_INVALID_VALUE;
/// For what NVIDIA's library does not do either.
inline constexpr cusparseStatus_t not_supported = CUSPARSE_STATUS_NOT_SUPPORTED;

/// No routine uses its buffer, but programs take a size of 0, or a null buffer, to mean failure.
inline constexpr int buffer_bytes = 128;

/// What a cusparseHandle_t stands for.
struct Context {
  using Handle = cusparseHandle_t;
  static constexpr const char* noun = "cuSPARSE handle";
  static constexpr auto invalid = CUSPARSE_STATUS_NOT_INITIALIZED;

  /// For work that may find fault with the application's indices. The call waits for it, so as to
  /// return that fault, unless the stream is capturing.
  void run_checked(math::Time time, std::function<void()> work) const;

  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

Context& context_of(cusparseHandle_t handle);

template <class T>
void create_descriptor(typename T::Handle* handle) {
  auto& place = out(handle, "the place for the descriptor");
  place = publish(std::make_shared<T>());
}

/// Like library::Scalar, for a type that is known only at run time.
class Factor {
 public:
  Factor(const Context& context, const void* value, Type type, const char* name);

  Number operator*() const {
    return on_device_ != nullptr ? math::sparse::load(type_, on_device_) : value_;
  }

 private:
  Type type_;
  Number value_;
  const void* on_device_ = nullptr;
};

Type type_from(cudaDataType type);
void require_size(std::int64_t size, const char* name);

}  // namespace weft::cuda::sparse

#define WEFT_SPARSE(role, name, count, ...) \
  WEFT_ENTRY(weft::cuda::sparse::Cusparse, role, name, count, __VA_ARGS__)
