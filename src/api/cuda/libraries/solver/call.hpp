#pragma once

#include <functional>
#include <string_view>

#include "api/cuda/libraries/solver/cusolver.hpp"
#include "math/solver/types.hpp"

namespace weft::cuda::solver {

using math::dense::Fill;
using math::dense::Index;
using math::dense::Matrix;
using math::dense::Op;
using math::dense::Real;
using math::solver::time_of_products;

/// One call of a routine, which checks its arguments and puts its work into the stream.
///
/// Arguments go by the names in NVIDIA's manual. When one is refused, the call's info becomes minus
/// its position. A _bufferSize form is a query: it makes the same checks but for those of arrays,
/// and then does no work.
class Call {
 public:
  /// `parameters` names those after the handle, with spaces between, as far as any is checked.
  Call(cusolverDnHandle_t handle, std::string_view parameters, int* info);
  Call(cusolverDnHandle_t handle, cusolverDnParams_t params, std::string_view parameters,
       int* info);

  /// Routines find their own memory, so these ask for a token that malloc will not answer with
  /// null.
  static Call query(cusolverDnHandle_t handle, int* lwork);
  static Call query(cusolverDnHandle_t handle, cusolverDnParams_t params, std::size_t* device_bytes,
                    std::size_t* host_bytes);

  [[nodiscard]] bool is_query() const { return info_ == nullptr; }
  [[nodiscard]] int position_of(std::string_view name) const;

  /// The message follows the name.
  template <class... Args>
  void require(bool condition, const char* name, fmt::format_string<Args...> format,
               Args&&... args) const {
    if (!condition) [[unlikely]] {
      refuse_argument(name, format, fmt::make_format_args(args...));
    }
  }

  void require_size(Index size, const char* name) const;
  void require_stride(Index stride, const char* name, Index rows) const;
  [[nodiscard]] Fill fill(cublasFillMode_t uplo) const;
  [[nodiscard]] Op op(cublasOperation_t trans) const;
  [[nodiscard]] bool wants_vectors(cusolverEigMode_t jobz) const;

  template <class T>
  void require_array(const T* start, double count, const char* name) const {
    require_bytes(start, count * sizeof(T), name);
  }

  /// The first of `count` that follow one another. Its sides have been checked already.
  template <class T>
  Matrix<T> matrix(T* data, const char* name, Index rows, Index columns, Index stride,
                   const char* stride_name, Index count = 1) const {
    require_stride(stride, stride_name, rows);
    require_array(data,
                  extent(rows, static_cast<double>(columns) * static_cast<double>(count), stride),
                  name);
    return {data, rows, columns, stride};
  }

  /// For the generic forms. Calls `body` with a value of the type that `a_type` names.
  template <class Body>
  void with_type(cudaDataType a_type, Body body) const {
    switch (a_type) {
      case CUDA_R_32F:
        return body(float{});
      case CUDA_R_64F:
        return body(double{});
      case CUDA_C_32F:
        return body(std::complex<float>{});
      case CUDA_C_64F:
        return body(std::complex<double>{});
      default:
        require(false, "dataTypeA",
                "is {}, and must be CUDA_R_32F, CUDA_R_64F, CUDA_C_32F or CUDA_C_64F",
                static_cast<int>(a_type));
    }
  }

  template <class T>
  void require_type(cudaDataType type, const char* name) const {
    require_type(type, name, math::Complex<T>, std::is_same_v<Real<T>, double>);
  }

  /// What `work` returns becomes the info.
  void submit(math::Time time, std::function<int()> work) const;
  /// The same, but it waits, for work that has a result for the host.
  void run_now(math::Time time, const std::function<int()>& work) const;
  /// For work that writes an info for each of `count` matrices.
  void submit_batch(Index count, math::Time time, std::function<void(int* infos)> work) const;

  /// How many elements a matrix spans.
  static double extent(Index rows, double columns, Index stride);

 private:
  explicit Call(cusolverDnHandle_t handle);

  void require_bytes(const void* start, double bytes, const char* name) const;
  void require_type(cudaDataType type, const char* name, bool is_complex, bool is_double) const;
  [[noreturn]] void refuse_argument(const char* name, fmt::string_view format,
                                    fmt::format_args arguments) const;
  void blame(std::string_view name) const;

  cudaStream_t stream_;
  std::string_view parameters_;
  int* info_ = nullptr;
};

}  // namespace weft::cuda::solver
