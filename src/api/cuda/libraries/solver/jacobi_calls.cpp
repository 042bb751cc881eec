#include "api/cuda/libraries/solver/eigenproblem.hpp"
#include "api/cuda/libraries/solver/jacobi_info.hpp"

namespace weft::cuda::solver {
namespace {

using math::solver::EigenBatch;
using math::solver::Eigenproblem;
using math::solver::JacobiSettings;

template <class T>
void solve_each(const Call& call, const Eigenproblem<T>& first, Index count,
                JacobiSettings settings, const std::shared_ptr<JacobiReport>& report = nullptr) {
  call.submit_batch(count, EigenBatch<T>{first, count}.time(), [=](int* infos) {
    const auto outcome = diagonalise_each(EigenBatch<T>{first, count, infos}, settings);
    if (report) {
      report->write(outcome);
    }
  });
}

template <class T>
void syevj_batched_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo,
                        int n, const T*, int lda, const Real<T>*, int* lwork, syevjInfo_t jacobi,
                        int batch) {
  eigenproblem<T>(Call::query(handle, lwork), jobz, uplo, n, nullptr, lda, nullptr, batch);
  unwrap<EigenInfo>(jacobi);
}

template <class T>
void syevj_batched(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                   T* a, int lda, Real<T>* w, T*, int, int* infos, syevjInfo_t jacobi, int batch) {
  const Call call(handle, "jobz uplo n A lda W work lwork info params batchSize", infos);
  EigenInfo& info = unwrap<EigenInfo>(jacobi);
  solve_each(call, eigenproblem(call, jobz, uplo, n, a, lda, w, batch), batch, info.settings);
  info.remember({.was_batched = true});
}

template <class T>
void syevj_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                const T* a, int lda, const Real<T>* w, int* lwork, syevjInfo_t jacobi) {
  syevj_batched_size(handle, jobz, uplo, n, a, lda, w, lwork, jacobi, 1);
}

template <class T>
void syevj(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a,
           int lda, Real<T>* w, T*, int, int* device_info, syevjInfo_t jacobi) {
  const Call call(handle, "jobz uplo n A lda W", device_info);
  EigenInfo& info = unwrap<EigenInfo>(jacobi);
  JacobiSettings settings = info.settings;
  settings.sorts = true;  // Only a batch may be left unsorted.
  const auto report = std::make_shared<JacobiReport>();
  solve_each(call, eigenproblem(call, jobz, uplo, n, a, lda, w), 1, settings, report);
  info.remember({.report = report});
}

void xsyev_batched_size(cusolverDnHandle_t handle, cusolverDnParams_t params,
                        cusolverEigMode_t jobz, cublasFillMode_t uplo, Index n, cudaDataType a_type,
                        const void*, Index lda, cudaDataType w_type, const void*,
                        cudaDataType compute_type, std::size_t* device_bytes,
                        std::size_t* host_bytes, Index batch) {
  with_eigenproblem(Call::query(handle, params, device_bytes, host_bytes), jobz, uplo, n, a_type,
                    nullptr, lda, w_type, nullptr, compute_type, batch, [](const auto&) {});
}

void xsyev_batched(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
                   cublasFillMode_t uplo, Index n, cudaDataType a_type, void* a, Index lda,
                   cudaDataType w_type, void* w, cudaDataType compute_type, void*, std::size_t,
                   void*, std::size_t, int* infos, Index batch) {
  const Call call(handle, params,
                  "params jobz uplo n dataTypeA A lda dataTypeW W computeType work bytes hostWork "
                  "hostBytes info batchSize",
                  infos);
  with_eigenproblem(call, jobz, uplo, n, a_type, a, lda, w_type, w, compute_type, batch,
                    [&](const auto& first) { solve_each(call, first, batch, {}); });
}

}  // namespace

#define WEFT_JACOBI_ENTRIES(X, T, sy, ...)                                         \
  WEFT_SOLVER_ENTRY(host, X##sy##evj_bufferSize, 9, syevj_size<T>)                 \
  WEFT_SOLVER_ENTRY(work, X##sy##evj, 11, syevj<T>)                                \
  WEFT_SOLVER_ENTRY(host, X##sy##evjBatched_bufferSize, 10, syevj_batched_size<T>) \
  WEFT_SOLVER_ENTRY(work, X##sy##evjBatched, 12, syevj_batched<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_JACOBI_ENTRIES)

WEFT_SOLVER_ENTRY(host, XsyevBatched_bufferSize, 14, xsyev_batched_size)
WEFT_SOLVER_ENTRY(work, XsyevBatched, 17, xsyev_batched)

}  // namespace weft::cuda::solver
