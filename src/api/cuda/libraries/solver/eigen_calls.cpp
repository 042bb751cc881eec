#include <algorithm>

#include "api/cuda/libraries/solver/eigenproblem.hpp"

namespace weft::cuda::solver {
namespace {

using math::solver::Eigenproblem;

template <class T>
math::Time time_of(const Eigenproblem<T>& problem) {
  return time_of_products<T>(10, problem.a.rows, problem.a.rows, problem.a.rows);
}

template <class T>
void solve(const Call& call, const Eigenproblem<T>& problem) {
  call.submit(time_of(problem), [=] { return diagonalise(problem); });
}

template <class T>
void syevd_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n,
                const T*, int lda, const Real<T>*, int* lwork) {
  eigenproblem<T>(Call::query(handle, lwork), jobz, uplo, n, nullptr, lda, nullptr);
}

template <class T>
void syevd(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* a,
           int lda, Real<T>* w, T*, int, int* info) {
  const Call call(handle, "jobz uplo n A lda W", info);
  solve(call, eigenproblem(call, jobz, uplo, n, a, lda, w));
}

void xsyevd_size(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
                 cublasFillMode_t uplo, Index n, cudaDataType a_type, const void*, Index lda,
                 cudaDataType w_type, const void*, cudaDataType compute_type,
                 std::size_t* device_bytes, std::size_t* host_bytes) {
  with_eigenproblem(Call::query(handle, params, device_bytes, host_bytes), jobz, uplo, n, a_type,
                    nullptr, lda, w_type, nullptr, compute_type, 1, [](const auto&) {});
}

void xsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
            cublasFillMode_t uplo, Index n, cudaDataType a_type, void* a, Index lda,
            cudaDataType w_type, void* w, cudaDataType compute_type, void*, std::size_t, void*,
            std::size_t, int* info) {
  const Call call(handle, params, "params jobz uplo n dataTypeA A lda dataTypeW W computeType",
                  info);
  with_eigenproblem(call, jobz, uplo, n, a_type, a, lda, w_type, w, compute_type, 1,
                    [&](const auto& problem) { solve(call, problem); });
}

/// Which eigenvalues syevdx gives. Each kind of range reads only its own bounds.
template <class R>
struct Selection {
  cusolverEigRange_t range;
  const R* vl;
  const R* vu;
  Index il;
  Index iu;
};

/// How many are found is known only afterwards, so this waits.
template <class T>
Index solve_between(const Call& call, const Eigenproblem<T>& problem, Real<T> above,
                    Real<T> up_to) {
  call.require(above < up_to, "vu", "is {}, and must be more than vl, which is {}", up_to, above);
  Index count = 0;
  call.run_now(time_of(problem), [&] {
    const int info = diagonalise(problem);
    if (info == 0) {
      const auto how_many_up_to = [&](Real<T> bound) {
        return std::upper_bound(problem.values, problem.values + problem.a.rows, bound) -
               problem.values;
      };
      const Index first = how_many_up_to(above);
      count = how_many_up_to(up_to) - first;
      keep_eigenpairs(problem, first, count);
    }
    return info;
  });
  return count;
}

/// Returns how many it finds.
template <class T>
Index solve_some(const Call& call, const Eigenproblem<T>& problem, Selection<Real<T>> selection) {
  const Index n = problem.a.rows;
  if (selection.range == CUSOLVER_EIG_RANGE_V) {
    return solve_between(call, problem, out(selection.vl, "vl"), out(selection.vu, "vu"));
  }
  const bool wants_all = selection.range == CUSOLVER_EIG_RANGE_ALL;
  call.require(wants_all || selection.range == CUSOLVER_EIG_RANGE_I, "range",
               "is {}, and must be CUSOLVER_EIG_RANGE_ALL, _I or _V",
               static_cast<int>(selection.range));
  const Index il = wants_all ? 1 : selection.il;
  const Index iu = wants_all ? n : selection.iu;
  call.require(il >= 1 && il <= std::max<Index>(n, 1), "il",
               "is {}, and must be from 1 to n, which is {}", il, n);
  call.require(iu >= std::min(il, n) && iu <= n, "iu",
               "is {}, and must be from il to n, which are {} and {}", iu, il, n);
  call.submit(time_of(problem), [=] {
    const int info = diagonalise(problem);
    keep_eigenpairs(problem, il - 1, iu - il + 1);
    return info;
  });
  return iu - il + 1;
}

template <class T>
void syevdx_size(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range,
                 cublasFillMode_t uplo, int n, const T*, int lda, Real<T> vl, Real<T> vu, int il,
                 int iu, int*, const Real<T>*, int* lwork) {
  const Call call = Call::query(handle, lwork);
  solve_some(call, eigenproblem<T>(call, jobz, uplo, n, nullptr, lda, nullptr),
             {range, &vl, &vu, il, iu});
}

template <class T>
void syevdx(cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range,
            cublasFillMode_t uplo, int n, T* a, int lda, Real<T> vl, Real<T> vu, int il, int iu,
            int* found, Real<T>* w, T*, int, int* info) {
  const Call call(handle, "jobz range uplo n A lda vl vu il iu meig W", info);
  call.require(found != nullptr, "meig", "is null");
  *found = static_cast<int>(
      solve_some(call, eigenproblem(call, jobz, uplo, n, a, lda, w), {range, &vl, &vu, il, iu}));
}

template <class T>
Index solve_some_of_any(const Call& call, const Eigenproblem<T>& problem,
                        Selection<void> selection) {
  return solve_some(call, problem,
                    {selection.range, static_cast<const Real<T>*>(selection.vl),
                     static_cast<const Real<T>*>(selection.vu), selection.il, selection.iu});
}

void xsyevdx_size(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
                  cusolverEigRange_t range, cublasFillMode_t uplo, Index n, cudaDataType a_type,
                  const void*, Index lda, void* vl, void* vu, Index il, Index iu, Index*,
                  cudaDataType w_type, const void*, cudaDataType compute_type,
                  std::size_t* device_bytes, std::size_t* host_bytes) {
  const Call call = Call::query(handle, params, device_bytes, host_bytes);
  with_eigenproblem(
      call, jobz, uplo, n, a_type, nullptr, lda, w_type, nullptr, compute_type, 1,
      [&](const auto& problem) { solve_some_of_any(call, problem, {range, vl, vu, il, iu}); });
}

void xsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
             cusolverEigRange_t range, cublasFillMode_t uplo, Index n, cudaDataType a_type, void* a,
             Index lda, void* vl, void* vu, Index il, Index iu, Index* found, cudaDataType w_type,
             void* w, cudaDataType compute_type, void*, std::size_t, void*, std::size_t,
             int* info) {
  const Call call(
      handle, params,
      "params jobz range uplo n dataTypeA A lda vl vu il iu meig dataTypeW W computeType", info);
  call.require(found != nullptr, "meig", "is null");
  with_eigenproblem(call, jobz, uplo, n, a_type, a, lda, w_type, w, compute_type, 1,
                    [&](const auto& problem) {
                      *found = solve_some_of_any(call, problem, {range, vl, vu, il, iu});
                    });
}

template <class T>
void solve_pencil(const Call& call, cusolverEigType_t itype, cusolverEigMode_t jobz,
                  cublasFillMode_t uplo, int n, T* a, int lda, T* b_data, int ldb, Real<T>* w) {
  call.require(itype >= CUSOLVER_EIG_TYPE_1 && itype <= CUSOLVER_EIG_TYPE_3, "itype",
               "is {}, and must be CUSOLVER_EIG_TYPE_1, _2 or _3", static_cast<int>(itype));
  const Eigenproblem<T> problem = eigenproblem(call, jobz, uplo, n, a, lda, w);
  const Matrix<T> b = call.matrix(b_data, "B", n, n, ldb, "ldb");
  call.submit(time_of(problem),
              [=] { return diagonalise(problem, static_cast<math::solver::Pencil>(itype), b); });
}

template <class T>
void sygvd_size(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
                cublasFillMode_t uplo, int n, const T*, int lda, const T*, int ldb, const Real<T>*,
                int* lwork) {
  solve_pencil<T>(Call::query(handle, lwork), itype, jobz, uplo, n, nullptr, lda, nullptr, ldb,
                  nullptr);
}

template <class T>
void sygvd(cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,
           cublasFillMode_t uplo, int n, T* a, int lda, T* b, int ldb, Real<T>* w, T*, int,
           int* info) {
  const Call call(handle, "itype jobz uplo n A lda B ldb W", info);
  solve_pencil(call, itype, jobz, uplo, n, a, lda, b, ldb, w);
}

}  // namespace

#define WEFT_EIGEN_ENTRIES(X, T, sy, ...)                             \
  WEFT_SOLVER_ENTRY(host, X##sy##evd_bufferSize, 8, syevd_size<T>)    \
  WEFT_SOLVER_ENTRY(work, X##sy##evd, 10, syevd<T>)                   \
  WEFT_SOLVER_ENTRY(host, X##sy##evdx_bufferSize, 14, syevdx_size<T>) \
  WEFT_SOLVER_ENTRY(work, X##sy##evdx, 16, syevdx<T>)                 \
  WEFT_SOLVER_ENTRY(host, X##sy##gvd_bufferSize, 11, sygvd_size<T>)   \
  WEFT_SOLVER_ENTRY(work, X##sy##gvd, 13, sygvd<T>)
WEFT_EACH_SOLVER_TYPE(WEFT_EIGEN_ENTRIES)

WEFT_SOLVER_ENTRY(host, Xsyevd_bufferSize, 13, xsyevd_size)
WEFT_SOLVER_ENTRY(work, Xsyevd, 16, xsyevd)
WEFT_SOLVER_ENTRY(host, Xsyevdx_bufferSize, 19, xsyevdx_size)
WEFT_SOLVER_ENTRY(work, Xsyevdx, 22, xsyevdx)

}  // namespace weft::cuda::solver
