#include "api/cuda/libraries/solver/call.hpp"

#include <algorithm>

namespace weft::cuda::solver {
namespace {

void require_live_or_null(cusolverDnParams_t params) {
  if (params != nullptr) {
    unwrap<Params>(params);
  }
}

void require_32_bits(Index size, const char* name) {
  require(size <= math::dense::longest_side, not_supported,
          "{} is {}, and the most that the CPU takes is {}", name, size, math::dense::longest_side);
}

}  // namespace

Call::Call(cusolverDnHandle_t handle) : stream_(unwrap<Context>(handle).stream) {}

Call::Call(cusolverDnHandle_t handle, std::string_view parameters, int* info)
    : stream_(unwrap<Context>(handle).stream), parameters_(parameters), info_(info) {
  library::require_array(info, 1, "info");
}

Call::Call(cusolverDnHandle_t handle, cusolverDnParams_t params, std::string_view parameters,
           int* info)
    : Call(handle, parameters, info) {
  require_live_or_null(params);
}

Call Call::query(cusolverDnHandle_t handle, int* lwork) {
  const Call call(handle);
  out(lwork, "the place for lwork") = 1;
  return call;
}

Call Call::query(cusolverDnHandle_t handle, cusolverDnParams_t params, std::size_t* device_bytes,
                 std::size_t* host_bytes) {
  const Call call(handle);
  require_live_or_null(params);
  out(device_bytes, "the place for the size on the device") = sizeof(cuDoubleComplex);
  out(host_bytes, "the place for the size on the host") = 0;
  return call;
}

void Call::require_size(Index size, const char* name) const {
  require(size >= 0, name, "is {}, and must not be negative", size);
  require_32_bits(size, name);
}

void Call::require_stride(Index stride, const char* name, Index rows) const {
  const Index least = std::max<Index>(rows, 1);
  require(stride >= least, name, "is {}, and must be at least {}", stride, least);
  require_32_bits(stride, name);
}

Fill Call::fill(cublasFillMode_t uplo) const {
  require(uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER, "uplo",
          "is {}, and must be CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER",
          static_cast<int>(uplo));
  return uplo == CUBLAS_FILL_MODE_LOWER ? Fill::lower : Fill::upper;
}

Op Call::op(cublasOperation_t trans) const {
  require(trans == CUBLAS_OP_N || trans == CUBLAS_OP_T || trans == CUBLAS_OP_C, "trans",
          "is {}, and must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C", static_cast<int>(trans));
  return trans == CUBLAS_OP_N ? Op::none : trans == CUBLAS_OP_T ? Op::transpose : Op::adjoint;
}

bool Call::wants_vectors(cusolverEigMode_t jobz) const {
  require(jobz == CUSOLVER_EIG_MODE_NOVECTOR || jobz == CUSOLVER_EIG_MODE_VECTOR, "jobz",
          "is {}, and must be CUSOLVER_EIG_MODE_NOVECTOR or CUSOLVER_EIG_MODE_VECTOR",
          static_cast<int>(jobz));
  return jobz == CUSOLVER_EIG_MODE_VECTOR;
}

void Call::submit(math::Time time, std::function<int()> work) const {
  if (!is_query()) {
    library::enqueue(stream_, time, [info = info_, work = std::move(work)] { *info = work(); });
  }
}

void Call::run_now(math::Time time, const std::function<int()>& work) const {
  if (!is_query()) {
    library::run_now(stream_, time, [&] { *info_ = work(); });
  }
}

void Call::submit_batch(Index count, math::Time time, std::function<void(int*)> work) const {
  if (!is_query() && count > 0) {
    library::require_array(info_, static_cast<double>(count), "info");
    library::enqueue(stream_, time, [infos = info_, work = std::move(work)] { work(infos); });
  }
}

double Call::extent(Index rows, double columns, Index stride) {
  return rows == 0 || columns == 0
             ? 0
             : (columns - 1) * static_cast<double>(stride) + static_cast<double>(rows);
}

void Call::require_bytes(const void* start, double bytes, const char* name) const {
  if (is_query()) {
    return;
  }
  try {
    library::require_bytes(start, bytes, name);
  } catch (const Refusal&) {
    blame(name);
    throw;
  }
}

void Call::require_type(cudaDataType type, const char* name, bool is_complex,
                        bool is_double) const {
  const cudaDataType real = is_double ? CUDA_R_64F : CUDA_R_32F;
  const cudaDataType complex = is_double ? CUDA_C_64F : CUDA_C_32F;
  require(type == (is_complex ? complex : real), name,
          "is {}, and must be CUDA_{}_{}F to go with dataTypeA", static_cast<int>(type),
          is_complex ? 'C' : 'R', is_double ? 64 : 32);
}

void Call::refuse_argument(const char* name, fmt::string_view format,
                           fmt::format_args arguments) const {
  blame(name);
  refuse(invalid_value, "{} {}", name, fmt::vformat(format, arguments));
}

int Call::position_of(std::string_view name) const {
  std::string_view rest = parameters_;
  int position = 1;
  while (!rest.empty() && rest.substr(0, rest.find(' ')) != name) {
    rest.remove_prefix(std::min(rest.find(' '), rest.size() - 1) + 1);
    ++position;
  }
  return position;
}

void Call::blame(std::string_view name) const {
  submit({}, [position = position_of(name)] { return -position; });
}

}  // namespace weft::cuda::solver
