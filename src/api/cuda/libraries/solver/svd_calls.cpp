#include <algorithm>
#include <cctype>

#include "api/cuda/libraries/solver/call.hpp"
#include "api/cuda/libraries/solver/jacobi_info.hpp"
#include "math/solver/svd.hpp"

namespace weft::cuda::solver {
namespace {

using math::solver::largest_svd_with_vectors;
using math::solver::nth;

template <class T>
constexpr Matrix<T> no_vectors{nullptr, 0, 0, 1};

template <class T>
math::Time time_of_svd(Index m, Index n) {
  return time_of_products<T>(20, m, n, std::min(m, n));
}

void require_shape(const Call& call, Index m, Index n, bool wants_vectors) {
  call.require_size(m, "m");
  call.require_size(n, "n");
  require(!wants_vectors || std::min(m, n) <= largest_svd_with_vectors, not_supported,
          "the matrix is {} by {}, and the CPU finds singular vectors only if a side is at most {}",
          m, n, largest_svd_with_vectors);
}

/// Which vectors of one side gesvd gives.
enum class Job : char { all = 'A', some = 'S', overwrite = 'O', none = 'N' };

Job job_of(const Call& call, signed char letter, const char* name) {
  const char upper = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  call.require(std::string_view("ASON").find(upper) != std::string_view::npos, name,
               "has the code {}, and must be 'A', 'S', 'O' or 'N'", int{letter});
  return static_cast<Job>(upper);
}

template <class T>
void decompose(const Call& call, signed char jobu, signed char jobvt, Index m, Index n, T* a_data,
               Index lda, Real<T>* s, T* u_data, Index ldu, T* vt_data, Index ldvt) {
  const Job left = job_of(call, jobu, "jobu");
  const Job right = job_of(call, jobvt, "jobvt");
  call.require(left != Job::overwrite || right != Job::overwrite, "jobvt",
               "is 'O', but so is jobu, and A has no room for both");
  require_shape(call, m, n, left != Job::none || right != Job::none);
  const Index shorter = std::min(m, n);
  const Matrix<T> a = call.matrix(a_data, "A", m, n, lda, "lda");
  call.require_array(s, static_cast<double>(shorter), "S");
  const auto place = [&](Job job, T* data, const char* name, Index rows, Index columns,
                         Index stride, const char* stride_name) {
    if (job == Job::none) {
      return no_vectors<T>;
    }
    return job == Job::overwrite ? a.block(0, 0, rows, columns)
                                 : call.matrix(data, name, rows, columns, stride, stride_name);
  };
  const Matrix<T> u = place(left, u_data, "U", m, left == Job::all ? m : shorter, ldu, "ldu");
  const Matrix<T> vt =
      place(right, vt_data, "VT", right == Job::all ? n : shorter, n, ldvt, "ldvt");
  call.submit(time_of_svd<T>(m, n), [=] {
    return math::solver::svd(a, s, u, Op::adjoint, vt) ? 0 : static_cast<int>(shorter);
  });
}

void gesvd_size(cusolverDnHandle_t handle, int m, int n, int* lwork) {
  require_shape(Call::query(handle, lwork), m, n, false);
}

template <class T>
void gesvd(cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n, T* a,
           int lda, Real<T>* s, T* u, int ldu, T* vt, int ldvt, T*, int, Real<T>*, int* info) {
  const Call call(handle, "jobu jobvt m n A lda S U ldu VT ldvt", info);
  decompose(call, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt);
}

void decompose_any(const Call& call, signed char jobu, signed char jobvt, Index m, Index n,
                   cudaDataType a_type, void* a, Index lda, cudaDataType s_type, void* s,
                   cudaDataType u_type, void* u, Index ldu, cudaDataType vt_type, void* vt,
                   Index ldvt, cudaDataType compute_type) {
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<Real<T>>(s_type, "dataTypeS");
    call.require_type<T>(u_type, "dataTypeU");
    call.require_type<T>(vt_type, "dataTypeVT");
    call.require_type<T>(compute_type, "computeType");
    decompose(call, jobu, jobvt, m, n, static_cast<T*>(a), lda, static_cast<Real<T>*>(s),
              static_cast<T*>(u), ldu, static_cast<T*>(vt), ldvt);
  });
}

void xgesvd_size(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu,
                 signed char jobvt, Index m, Index n, cudaDataType a_type, const void*, Index lda,
                 cudaDataType s_type, const void*, cudaDataType u_type, const void*, Index ldu,
                 cudaDataType vt_type, const void*, Index ldvt, cudaDataType compute_type,
                 std::size_t* device_bytes, std::size_t* host_bytes) {
  decompose_any(Call::query(handle, params, device_bytes, host_bytes), jobu, jobvt, m, n, a_type,
                nullptr, lda, s_type, nullptr, u_type, nullptr, ldu, vt_type, nullptr, ldvt,
                compute_type);
}

void xgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu,
            signed char jobvt, Index m, Index n, cudaDataType a_type, void* a, Index lda,
            cudaDataType s_type, void* s, cudaDataType u_type, void* u, Index ldu,
            cudaDataType vt_type, void* vt, Index ldvt, cudaDataType compute_type, void*,
            std::size_t, void*, std::size_t, int* info) {
  const Call call(handle, params,
                  "params jobu jobvt m n dataTypeA A lda dataTypeS S dataTypeU U ldu dataTypeVT VT "
                  "ldvt computeType",
                  info);
  decompose_any(call, jobu, jobvt, m, n, a_type, a, lda, s_type, s, u_type, u, ldu, vt_type, vt,
                ldvt, compute_type);
}

/// gesvdj, with a `batch` or without. A direct method meets any tolerance with no sweeps.
template <class T>
void decompose_each(const Call& call, cusolverEigMode_t jobz, bool is_economical, int m, int n,
                    T* a_data, int lda, Real<T>* s, T* u_data, int ldu, T* v_data, int ldv,
                    gesvdjInfo_t jacobi, std::optional<int> batch) {
  const bool wants_vectors = call.wants_vectors(jobz);
  require_shape(call, m, n, wants_vectors);
  const Index count = batch.value_or(1);
  call.require_size(count, "batchSize");
  const int shorter = std::min(m, n);
  const Matrix<T> a = call.matrix(a_data, "A", m, n, lda, "lda", count);
  call.require_array(s, static_cast<double>(shorter * count), "S");
  const auto place = [&](T* data, const char* name, int side, int stride, const char* stride_name) {
    return wants_vectors ? call.matrix(data, name, side, is_economical ? shorter : side, stride,
                                       stride_name, count)
                         : no_vectors<T>;
  };
  const Matrix<T> u = place(u_data, "U", m, ldu, "ldu");
  const Matrix<T> v = place(v_data, "V", n, ldv, "ldv");
  SvdInfo& info = unwrap<SvdInfo>(jacobi);
  if (call.is_query()) {
    return;
  }
  const math::Time time = time_of_svd<T>(m, n) * count;
  call.submit_batch(count, time, [=](int* infos) {
    math::parallel_for_each(count, time, [&](Index index) {
      const bool has_converged =
          shorter == 0 || math::solver::svd(nth(a, index), s + index * shorter, nth(u, index),
                                            Op::none, nth(v, index));
      infos[index] = has_converged ? 0 : shorter + 1;
    });
  });
  info.remember({.was_batched = batch.has_value()});
}

template <class T>
void gesvdj_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n,
                 const T*, int lda, const Real<T>*, const T*, int ldu, const T*, int ldv,
                 int* lwork, gesvdjInfo_t jacobi) {
  decompose_each<T>(Call::query(handle, lwork), jobz, econ != 0, m, n, nullptr, lda, nullptr,
                    nullptr, ldu, nullptr, ldv, jacobi, {});
}

template <class T>
void gesvdj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, T* a,
            int lda, Real<T>* s, T* u, int ldu, T* v, int ldv, T*, int, int* info,
            gesvdjInfo_t jacobi) {
  const Call call(handle, "jobz econ m n A lda S U ldu V ldv", info);
  decompose_each(call, jobz, econ != 0, m, n, a, lda, s, u, ldu, v, ldv, jacobi, {});
}

template <class T>
void gesvdj_batched_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, const T*,
                         int lda, const Real<T>*, const T*, int ldu, const T*, int ldv, int* lwork,
                         gesvdjInfo_t jacobi, int batch) {
  decompose_each<T>(Call::query(handle, lwork), jobz, false, m, n, nullptr, lda, nullptr, nullptr,
                    ldu, nullptr, ldv, jacobi, batch);
}

template <class T>
void gesvdj_batched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, T* a, int lda,
                    Real<T>* s, T* u, int ldu, T* v, int ldv, T*, int, int* infos,
                    gesvdjInfo_t jacobi, int batch) {
  const Call call(handle, "jobz m n A lda S U ldu V ldv work lwork info params batchSize", infos);
  decompose_each(call, jobz, false, m, n, a, lda, s, u, ldu, v, ldv, jacobi, batch);
}

}  // namespace

#define WEFT_SVD_ENTRIES(X, T, ...)                                                \
  WEFT_SOLVER_ENTRY(host, X##gesvd_bufferSize, 4, gesvd_size)                      \
  WEFT_SOLVER_ENTRY(work, X##gesvd, 16, gesvd<T>)                                  \
  WEFT_SOLVER_ENTRY(host, X##gesvdj_bufferSize, 14, gesvdj_size<T>)                \
  WEFT_SOLVER_ENTRY(work, X##gesvdj, 16, gesvdj<T>)                                \
  WEFT_SOLVER_ENTRY(host, X##gesvdjBatched_bufferSize, 14, gesvdj_batched_size<T>) \
  WEFT_SOLVER_ENTRY(work, X##gesvdjBatched, 16, gesvdj_batched<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_SVD_ENTRIES)

WEFT_SOLVER_ENTRY(host, Xgesvd_bufferSize, 20, xgesvd_size)
WEFT_SOLVER_ENTRY(work, Xgesvd, 23, xgesvd)

}  // namespace weft::cuda::solver
