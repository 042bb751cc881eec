#include "api/cuda/libraries/solver/call.hpp"
#include "math/solver/cholesky.hpp"

namespace weft::cuda::solver {
namespace {

template <class T>
using InPlace = int(Fill, Matrix<T>);

/// potrf and potri, which differ only in their routine.
template <class T>
void transform(const Call& call, InPlace<T>* routine, cublasFillMode_t uplo, Index n, T* data,
               Index lda) {
  const Fill fill = call.fill(uplo);
  call.require_size(n, "n");
  const Matrix<T> a = call.matrix(data, "A", n, n, lda, "lda");
  call.submit(time_of_products<T>(0.5, n, n, n), [=] { return routine(fill, a); });
}

template <class T, InPlace<T>* Routine>
void in_place_size(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda,
                   int* lwork) {
  transform(Call::query(handle, lwork), Routine, uplo, n, a, lda);
}

template <class T, InPlace<T>* Routine>
void in_place(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* a, int lda, T*, int,
              int* info) {
  transform(Call(handle, "uplo n A lda", info), Routine, uplo, n, a, lda);
}

void factorise_any(const Call& call, cublasFillMode_t uplo, Index n, cudaDataType a_type, void* a,
                   Index lda, cudaDataType compute_type) {
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<T>(compute_type, "computeType");
    transform(call, math::solver::cholesky<T>, uplo, n, static_cast<T*>(a), lda);
  });
}

void xpotrf_size(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo,
                 Index n, cudaDataType a_type, const void*, Index lda, cudaDataType compute_type,
                 std::size_t* device_bytes, std::size_t* host_bytes) {
  factorise_any(Call::query(handle, params, device_bytes, host_bytes), uplo, n, a_type, nullptr,
                lda, compute_type);
}

void xpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo, Index n,
            cudaDataType a_type, void* a, Index lda, cudaDataType compute_type, void*, std::size_t,
            void*, std::size_t, int* info) {
  const Call call(handle, params, "params uplo n dataTypeA A lda computeType", info);
  factorise_any(call, uplo, n, a_type, a, lda, compute_type);
}

template <class T>
void solve(const Call& call, cublasFillMode_t uplo, Index n, Index nrhs, const T* a_data, Index lda,
           T* b_data, Index ldb) {
  const Fill fill = call.fill(uplo);
  call.require_size(n, "n");
  call.require_size(nrhs, "nrhs");
  const Matrix<const T> a = call.matrix(a_data, "A", n, n, lda, "lda");
  const Matrix<T> b = call.matrix(b_data, "B", n, nrhs, ldb, "ldb");
  call.submit(time_of_products<T>(1, n, n, nrhs), [=] {
    math::solver::cholesky_solve(fill, a, b);
    return 0;
  });
}

template <class T>
void potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* a, int lda,
           T* b, int ldb, int* info) {
  solve(Call(handle, "uplo n nrhs A lda B ldb", info), uplo, n, nrhs, a, lda, b, ldb);
}

void xpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo, Index n,
            Index nrhs, cudaDataType a_type, const void* a, Index lda, cudaDataType b_type, void* b,
            Index ldb, int* info) {
  const Call call(handle, params, "params uplo n nrhs dataTypeA A lda dataTypeB B ldb", info);
  call.with_type(a_type, [&]<class T>(T) {
    call.require_type<T>(b_type, "dataTypeB");
    solve(call, uplo, n, nrhs, static_cast<const T*>(a), lda, static_cast<T*>(b), ldb);
  });
}

/// The addresses of a batch are on the device, so they can be checked only when the work runs.
template <class T>
Matrix<T> member(T* data, Index rows, Index columns, Index stride) {
  library::require_array(data, Call::extent(rows, static_cast<double>(columns), stride),
                         "a matrix of the batch");
  return {data, rows, columns, stride};
}

template <class T>
void potrf_batched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T** a, int lda,
                   int* info, int batch) {
  const Call call(handle, "uplo n Aarray lda infoArray batchSize", info);
  const Fill fill = call.fill(uplo);
  call.require_size(n, "n");
  call.require_stride(lda, "lda", n);
  call.require_size(batch, "batchSize");
  call.require_array(a, batch, "Aarray");
  const math::Time time = time_of_products<T>(batch, n, n, n);
  call.submit_batch(batch, time, [=](int* infos) {
    math::parallel_for_each(batch, time, [&](Index index) {
      infos[index] = math::solver::cholesky(fill, member(a[index], n, n, lda));
    });
  });
}

template <class T>
void potrs_batched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, T** a,
                   int lda, T** b, int ldb, int* info, int batch) {
  const Call call(handle, "uplo n nrhs Aarray lda Barray ldb info batchSize", info);
  const Fill fill = call.fill(uplo);
  call.require_size(n, "n");
  call.require_size(nrhs, "nrhs");
  call.require_stride(lda, "lda", n);
  call.require_stride(ldb, "ldb", n);
  call.require_size(batch, "batchSize");
  call.require_array(a, batch, "Aarray");
  call.require_array(b, batch, "Barray");
  const math::Time time = time_of_products<T>(batch, n, n, nrhs);
  call.submit(time, [=] {
    math::parallel_for_each(batch, time, [&](Index index) {
      math::solver::cholesky_solve<T>(fill, member(a[index], n, n, lda),
                                      member(b[index], n, nrhs, ldb));
    });
    return 0;
  });
}

}  // namespace

#define WEFT_CHOLESKY_ENTRIES(X, T, ...)                                                           \
  WEFT_SOLVER_ENTRY(host, X##potrf_bufferSize, 6, in_place_size<T, math::solver::cholesky>)        \
  WEFT_SOLVER_ENTRY(work, X##potrf, 8, in_place<T, math::solver::cholesky>)                        \
  WEFT_SOLVER_ENTRY(host, X##potri_bufferSize, 6, in_place_size<T, math::solver::cholesky_invert>) \
  WEFT_SOLVER_ENTRY(work, X##potri, 8, in_place<T, math::solver::cholesky_invert>)                 \
  WEFT_SOLVER_ENTRY(work, X##potrs, 9, potrs<T>)                                                   \
  WEFT_SOLVER_ENTRY(work, X##potrfBatched, 7, potrf_batched<T>)                                    \
  WEFT_SOLVER_ENTRY(work, X##potrsBatched, 10, potrs_batched<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_CHOLESKY_ENTRIES)

WEFT_SOLVER_ENTRY(host, Xpotrf_bufferSize, 10, xpotrf_size)
WEFT_SOLVER_ENTRY(work, Xpotrf, 13, xpotrf)
WEFT_SOLVER_ENTRY(work, Xpotrs, 12, xpotrs)

}  // namespace weft::cuda::solver
