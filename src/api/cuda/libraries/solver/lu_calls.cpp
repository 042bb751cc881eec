#include <algorithm>
#include <vector>

#include "api/cuda/libraries/solver/call.hpp"
#include "math/solver/lu.hpp"

namespace weft::cuda::solver {
namespace {

template <class T, class Pivot>
void factorise(const Call& call, Index m, Index n, T* data, Index lda, Pivot* pivots) {
  call.require_size(m, "m");
  call.require_size(n, "n");
  const Matrix<T> a = call.matrix(data, "A", m, n, lda, "lda");
  const Index count = pivots != nullptr ? std::min(m, n) : 0;
  call.require_array(pivots, static_cast<double>(count), "ipiv");
  call.submit(time_of_products<T>(0.5, m, n, std::min(m, n)), [=] {
    std::vector<int> rows(count);
    const int info = math::solver::lu(a, pivots != nullptr ? rows.data() : nullptr);
    std::ranges::copy(rows, pivots);
    return info;
  });
}

template <class T>
void getrf_size(cusolverDnHandle_t handle, int m, int n, T* a, int lda, int* lwork) {
  factorise<T, int>(Call::query(handle, lwork), m, n, a, lda, nullptr);
}

template <class T>
void getrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T*, int* pivots, int* info) {
  factorise(Call(handle, "m n A lda work ipiv", info), m, n, a, lda, pivots);
}

void factorise_any(const Call& call, Index m, Index n, cudaDataType a_type, void* a, Index lda,
                   Index* pivots, cudaDataType compute_type) {
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<T>(compute_type, "computeType");
    factorise(call, m, n, static_cast<T*>(a), lda, pivots);
  });
}

void xgetrf_size(cusolverDnHandle_t handle, cusolverDnParams_t params, Index m, Index n,
                 cudaDataType a_type, const void*, Index lda, cudaDataType compute_type,
                 std::size_t* device_bytes, std::size_t* host_bytes) {
  factorise_any(Call::query(handle, params, device_bytes, host_bytes), m, n, a_type, nullptr, lda,
                nullptr, compute_type);
}

void xgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, Index m, Index n,
            cudaDataType a_type, void* a, Index lda, Index* pivots, cudaDataType compute_type,
            void*, std::size_t, void*, std::size_t, int* info) {
  const Call call(handle, params, "params m n dataTypeA A lda ipiv computeType", info);
  factorise_any(call, m, n, a_type, a, lda, pivots, compute_type);
}

template <class T, class Pivot>
void solve(const Call& call, cublasOperation_t trans, Index n, Index nrhs, const T* a_data,
           Index lda, const Pivot* pivots, T* b_data, Index ldb) {
  const Op op = call.op(trans);
  call.require_size(n, "n");
  call.require_size(nrhs, "nrhs");
  const Matrix<const T> a = call.matrix(a_data, "A", n, n, lda, "lda");
  const Index count = pivots != nullptr ? n : 0;
  call.require_array(pivots, static_cast<double>(count), "ipiv");
  const Matrix<T> b = call.matrix(b_data, "B", n, nrhs, ldb, "ldb");
  call.submit(time_of_products<T>(1, n, n, nrhs), [=, position = call.position_of("ipiv")] {
    std::vector<int> rows(count);
    for (Index index = 0; index < count; ++index) {
      if (pivots[index] < 1 || pivots[index] > n) {
        log(LogLevel::error, "getrs solves nothing: ipiv[{}] is {}, and must be from 1 to {}",
            index, pivots[index], n);
        return -position;
      }
      rows[index] = static_cast<int>(pivots[index]);
    }
    math::solver::lu_solve(op, a, pivots != nullptr ? rows.data() : nullptr, b);
    return 0;
  });
}

template <class T>
void getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* a, int lda,
           const int* pivots, T* b, int ldb, int* info) {
  solve(Call(handle, "trans n nrhs A lda ipiv B ldb", info), trans, n, nrhs, a, lda, pivots, b,
        ldb);
}

void xgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasOperation_t trans, Index n,
            Index nrhs, cudaDataType a_type, const void* a, Index lda, const Index* pivots,
            cudaDataType b_type, void* b, Index ldb, int* info) {
  const Call call(handle, params, "params trans n nrhs dataTypeA A lda ipiv dataTypeB B ldb", info);
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<T>(b_type, "dataTypeB");
    solve(call, trans, n, nrhs, static_cast<const T*>(a), lda, pivots, static_cast<T*>(b), ldb);
  });
}

}  // namespace

#define WEFT_LU_ENTRIES(X, T, ...)                               \
  WEFT_SOLVER_ENTRY(host, X##getrf_bufferSize, 6, getrf_size<T>) \
  WEFT_SOLVER_ENTRY(work, X##getrf, 8, getrf<T>)                 \
  WEFT_SOLVER_ENTRY(work, X##getrs, 10, getrs<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_LU_ENTRIES)

WEFT_SOLVER_ENTRY(host, Xgetrf_bufferSize, 10, xgetrf_size)
WEFT_SOLVER_ENTRY(work, Xgetrf, 14, xgetrf)
WEFT_SOLVER_ENTRY(work, Xgetrs, 13, xgetrs)

}  // namespace weft::cuda::solver
