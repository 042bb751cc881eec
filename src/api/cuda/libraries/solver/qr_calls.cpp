#include <algorithm>

#include "api/cuda/libraries/solver/call.hpp"
#include "math/solver/qr.hpp"

namespace weft::cuda::solver {
namespace {

using math::dense::Side;

template <class T>
void factorise(const Call& call, Index m, Index n, T* data, Index lda, T* tau) {
  call.require_size(m, "m");
  call.require_size(n, "n");
  const Matrix<T> a = call.matrix(data, "A", m, n, lda, "lda");
  call.require_array(tau, static_cast<double>(std::min(m, n)), "tau");
  call.submit(time_of_products<T>(1, m, n, std::min(m, n)), [=] {
    math::solver::qr(a, tau);
    return 0;
  });
}

template <class T>
void geqrf_size(cusolverDnHandle_t handle, int m, int n, T*, int lda, int* lwork) {
  factorise<T>(Call::query(handle, lwork), m, n, nullptr, lda, nullptr);
}

template <class T>
void geqrf(cusolverDnHandle_t handle, int m, int n, T* a, int lda, T* tau, T*, int, int* info) {
  factorise(Call(handle, "m n A lda tau", info), m, n, a, lda, tau);
}

void factorise_any(const Call& call, Index m, Index n, cudaDataType a_type, void* a, Index lda,
                   cudaDataType tau_type, void* tau, cudaDataType compute_type) {
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<T>(tau_type, "dataTypeTau");
    call.require_type<T>(compute_type, "computeType");
    factorise(call, m, n, static_cast<T*>(a), lda, static_cast<T*>(tau));
  });
}

void xgeqrf_size(cusolverDnHandle_t handle, cusolverDnParams_t params, Index m, Index n,
                 cudaDataType a_type, const void*, Index lda, cudaDataType tau_type, const void*,
                 cudaDataType compute_type, std::size_t* device_bytes, std::size_t* host_bytes) {
  factorise_any(Call::query(handle, params, device_bytes, host_bytes), m, n, a_type, nullptr, lda,
                tau_type, nullptr, compute_type);
}

void xgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params, Index m, Index n,
            cudaDataType a_type, void* a, Index lda, cudaDataType tau_type, void* tau,
            cudaDataType compute_type, void*, std::size_t, void*, std::size_t, int* info) {
  const Call call(handle, params, "params m n dataTypeA A lda dataTypeTau tau computeType", info);
  factorise_any(call, m, n, a_type, a, lda, tau_type, tau, compute_type);
}

template <class T>
void multiply(const Call& call, cublasSideMode_t side, cublasOperation_t trans, int m, int n, int k,
              const T* a_data, int lda, const T* tau, T* c_data, int ldc) {
  const bool is_left = side == CUBLAS_SIDE_LEFT;
  call.require(is_left || side == CUBLAS_SIDE_RIGHT, "side",
               "is {}, and must be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT", static_cast<int>(side));
  const Op op = call.op(trans);
  call.require(!math::Complex<T> || op != Op::transpose, "trans",
               "is CUBLAS_OP_T, and for a complex Q must be CUBLAS_OP_N or CUBLAS_OP_C");
  call.require_size(m, "m");
  call.require_size(n, "n");
  const int order = is_left ? m : n;
  call.require(k >= 0 && k <= order, "k", "is {}, and must be from 0 to {}, the order of Q", k,
               order);
  const Matrix<const T> a = call.matrix(a_data, "A", order, k, lda, "lda");
  call.require_array(tau, k, "tau");
  const Matrix<T> c = call.matrix(c_data, "C", m, n, ldc, "ldc");
  call.submit(time_of_products<T>(2, m, n, k), [=] {
    math::solver::multiply_by_q(is_left ? Side::left : Side::right, op, a, tau, c);
    return 0;
  });
}

template <class T>
void multiply_size(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m,
                   int n, int k, const T* a, int lda, const T* tau, const T*, int ldc, int* lwork) {
  multiply<T>(Call::query(handle, lwork), side, trans, m, n, k, a, lda, tau, nullptr, ldc);
}

template <class T>
void multiply_by_q(cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m,
                   int n, int k, const T* a, int lda, const T* tau, T* c, int ldc, T*, int,
                   int* info) {
  const Call call(handle, "side trans m n k A lda tau C ldc", info);
  multiply(call, side, trans, m, n, k, a, lda, tau, c, ldc);
}

template <class T>
void form(const Call& call, int m, int n, int k, T* data, int lda, const T* tau) {
  call.require_size(m, "m");
  call.require(n >= 0 && n <= m, "n", "is {}, and must be from 0 to m, which is {}", n, m);
  call.require(k >= 0 && k <= n, "k", "is {}, and must be from 0 to n, which is {}", k, n);
  const Matrix<T> a = call.matrix(data, "A", m, n, lda, "lda");
  call.require_array(tau, k, "tau");
  call.submit(time_of_products<T>(1, m, n, k), [=] {
    math::solver::form_q(a, k, tau);
    return 0;
  });
}

template <class T>
void form_size(cusolverDnHandle_t handle, int m, int n, int k, const T*, int lda, const T* tau,
               int* lwork) {
  form<T>(Call::query(handle, lwork), m, n, k, nullptr, lda, tau);
}

template <class T>
void form_q(cusolverDnHandle_t handle, int m, int n, int k, T* a, int lda, const T* tau, T*, int,
            int* info) {
  form(Call(handle, "m n k A lda tau", info), m, n, k, a, lda, tau);
}

}  // namespace

#define WEFT_QR_ENTRIES(X, T, sy, ormqr, orgqr)                        \
  WEFT_SOLVER_ENTRY(host, X##geqrf_bufferSize, 6, geqrf_size<T>)       \
  WEFT_SOLVER_ENTRY(work, X##geqrf, 9, geqrf<T>)                       \
  WEFT_SOLVER_ENTRY(host, X##ormqr##_bufferSize, 12, multiply_size<T>) \
  WEFT_SOLVER_ENTRY(work, X##ormqr, 14, multiply_by_q<T>)              \
  WEFT_SOLVER_ENTRY(host, X##orgqr##_bufferSize, 8, form_size<T>)      \
  WEFT_SOLVER_ENTRY(work, X##orgqr, 10, form_q<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_QR_ENTRIES)

WEFT_SOLVER_ENTRY(host, Xgeqrf_bufferSize, 12, xgeqrf_size)
WEFT_SOLVER_ENTRY(work, Xgeqrf, 15, xgeqrf)

}  // namespace weft::cuda::solver
