// LU factors of batches of square matrices, and what is done with them.

#include "math/solver/lu.hpp"

#include <vector>

#include "api/cuda/libraries/blas/arguments.hpp"
#include "math/dense/elementwise.hpp"
#include "math/dense/sharing.hpp"

namespace weft::cuda::blas {
namespace {

void require_batch(int n, int count, const int* pivots) {
  require_count(n, "n");
  require_count(count, "the batch's count");
  require_array(pivots, pivots != nullptr ? 1.0 * n * count : 0, "the array of pivots");
}

template <class Int>
Int* pivots_of(Int* pivots, int n, Index item) {
  return pivots != nullptr ? pivots + item * n : nullptr;
}

/// For pivots that the program gives, which the solves would follow anywhere.
const int* checked_pivots_of(const int* all, int n, Index item) {
  const int* const pivots = pivots_of(all, n, item);
  for (int row = 0; pivots != nullptr && row < n; ++row) {
    require(pivots[row] >= 1 && pivots[row] <= n, cudaErrorIllegalAddress,
            "pivot {} is {}, and the rows run from 1 to {}", row + 1, pivots[row], n);
  }
  return pivots;
}

/// Small matrices run far below the peak, which the factor allows for.
template <class T, class Run>
void enqueue_batch(const Context& context, int n, int columns, int count, Run run) {
  const math::Time each = 4 * dense::time_of_product<T>(n, n, columns);
  enqueue(context.stream, each * count, [=] { dense::share_batch(count, each, run); });
}

template <class T>
void getrf(cublasHandle_t handle, int n, T* const* a, int lda, int* pivots, int* infos, int count) {
  const Context& context = unwrap<Context>(handle);
  require_batch(n, count, pivots);
  require_array(infos, infos != nullptr || pivots != nullptr ? count : 0, "the array of infos");
  enqueue_batch<T>(context, n, n, count,
                   [=, a = MatrixList(a, count, n, n, lda, "A", n > 0)](Index item) {
                     const int info = math::solver::lu(a[item], pivots_of(pivots, n, item));
                     if (infos != nullptr) {
                       infos[item] = info;
                     }
                   });
}

template <class T>
void getrs(cublasHandle_t handle, cublasOperation_t op, int n, int columns, const T* const* a,
           int lda, const int* pivots, T* const* b, int ldb, int* info, int count) {
  const Context& context = unwrap<Context>(handle);
  // As in LAPACK, this is minus the place of the first bad argument.
  const int least = std::max(n, 1);
  out(info, "the place for info") = static_cast<unsigned>(op) > CUBLAS_OP_C ? -1
                                    : n < 0                                 ? -2
                                    : columns < 0                           ? -3
                                    : lda < least                           ? -5
                                    : ldb < least                           ? -8
                                                                            : 0;
  require_batch(n, count, pivots);
  require_count(columns, "the number of right-hand sides");
  const bool has_work = n > 0 && columns > 0;
  enqueue_batch<T>(context, n, columns, has_work ? count : 0,
                   [=, op = checked(op), a = MatrixList(a, count, n, n, lda, "A", has_work),
                    b = MatrixList(b, count, n, columns, ldb, "B", has_work)](Index item) {
                     math::solver::lu_solve(op, a[item], checked_pivots_of(pivots, n, item),
                                            b[item]);
                   });
}

template <class T>
void getri(cublasHandle_t handle, int n, const T* const* a, int lda, const int* pivots, T* const* c,
           int ldc, int* infos, int count) {
  const Context& context = unwrap<Context>(handle);
  require_batch(n, count, pivots);
  require_array(infos, count, "the array of infos");
  enqueue_batch<T>(context, n, n, count,
                   [=, a = MatrixList(a, count, n, n, lda, "A", n > 0),
                    c = MatrixList(c, count, n, n, ldc, "C", n > 0)](Index item) {
                     infos[item] = math::solver::lu_invert(
                         a[item], checked_pivots_of(pivots, n, item), c[item]);
                   });
}

template <class T>
void matinv(cublasHandle_t handle, int n, const T* const* a, int lda, T* const* c, int ldc,
            int* infos, int count) {
  const Context& context = unwrap<Context>(handle);
  require_batch(n, count, nullptr);
  require(n <= 32, invalid_value, "n is {}, and over 32 it takes getrfBatched and getriBatched", n);
  require_array(infos, count, "the array of infos");
  enqueue_batch<T>(context, n, 2 * n, count,
                   [=, a = MatrixList(a, count, n, n, lda, "A", n > 0),
                    c = MatrixList(c, count, n, n, ldc, "C", n > 0)](Index item) {
                     std::vector<T> values(n * n);
                     std::array<int, 32> pivots;
                     const dense::Matrix<T> factors{values.data(), n, n, n};
                     dense::add_matrices<T>(dense::Op::none, dense::Op::none, 1, a[item], 0, {},
                                            factors);
                     math::solver::lu(factors, pivots.data());
                     infos[item] = math::solver::lu_invert(factors, pivots.data(), c[item]);
                   });
}

}  // namespace

#define WEFT_ANY(X, T)                                            \
  WEFT_ENTRY(Cublas, work, cublas##X##getrfBatched, 7, getrf<T>)  \
  WEFT_ENTRY(Cublas, work, cublas##X##getrsBatched, 11, getrs<T>) \
  WEFT_ENTRY(Cublas, work, cublas##X##getriBatched, 9, getri<T>)  \
  WEFT_ENTRY(Cublas, work, cublas##X##matinvBatched, 8, matinv<T>)

WEFT_ALL_ROUTINES(WEFT_ANY)

}  // namespace weft::cuda::blas
