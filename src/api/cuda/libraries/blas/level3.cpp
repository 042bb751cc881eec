// The routines on matrices, apart from the general products.

#include "math/dense/level3.hpp"

#include "api/cuda/libraries/blas/arguments.hpp"
#include "math/dense/elementwise.hpp"
#include "math/dense/sharing.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Op;
using dense::Side;
using enum dense::Symmetry;

/// A square matrix on one side of an m by n one.
template <class T>
struct Sided {
  Sided(cublasSideMode_t side_mode, cublasFillMode_t fill_mode, Index m, Index n)
      : side(checked(side_mode)),
        fill(checked(fill_mode)),
        order(side == Side::left ? m : n),
        has_work(m > 0 && n > 0),
        time(dense::time_of_product<T>(m, n, order)) {
    require_side(m, "m");
    require_side(n, "n");
  }

  Side side;
  dense::Fill fill;
  Index order;
  bool has_work;
  math::Time time;
};

template <dense::Symmetry Kind, class T>
struct Symmetric {
  using Factor = std::conditional_t<Kind == hermitian, dense::Real<T>, T>;
  static constexpr Op mirror = Kind == hermitian ? Op::adjoint : Op::transpose;

  static void mm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, Index m,
                 Index n, const T* alpha, const T* a, Index lda, const T* b, Index ldb,
                 const T* beta, T* c, Index ldc) {
    const Context& context = unwrap<Context>(handle);
    const Sided<T> shape(side, fill, m, n);
    const library::Scalar factor = context.scalar(alpha, "alpha");
    const bool reads = shape.has_work && context.may_be_nonzero(factor);
    const auto work = [shape, factor, a = matrix(a, shape.order, shape.order, lda, "A", reads),
                       b = matrix(b, m, n, ldb, "B", reads), beta = context.scalar(beta, "beta"),
                       c = matrix(c, m, n, ldc, "C")] {
      dense::symm(Kind, shape.side, shape.fill, *factor, a, b, *beta, c);
    };
    if (shape.has_work) {
      enqueue(context.stream, shape.time, work);
    }
  }

  static Op checked_update(cublasOperation_t operation, Index n, Index k) {
    const Op op = checked(operation);
    require(!math::Complex<T> || op == Op::none || op == mirror, invalid_value,
            "the operation must be CUBLAS_OP_N or CUBLAS_OP_{}", Kind == hermitian ? 'C' : 'T');
    require_side(n, "n");
    require_side(k, "k");
    return op;
  }

  static void rk(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation, Index n,
                 Index k, const Factor* alpha, const T* a, Index lda, const Factor* beta, T* c,
                 Index ldc) {
    const Context& context = unwrap<Context>(handle);
    const Op op = checked_update(operation, n, k);
    const library::Scalar factor = context.scalar(alpha, "alpha");
    enqueue(context.stream, dense::time_of_product<T>(n, n, k) / 2,
            [fill = checked(fill), op, factor,
             a = matrix(op, a, n, k, lda, "A", context.may_be_nonzero(factor)),
             beta = context.scalar(beta, "beta"), c = matrix(c, n, n, ldc, "C")] {
              dense::rank_k_update<T>(Kind, fill, op, *factor, a, *beta, c);
            });
  }

  /// One triangle of alpha a b' + beta c, to which r2k adds the mirror image of the product.
  template <bool AddsMirror>
  static void rkx(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t operation,
                  Index n, Index k, const T* alpha, const T* a, Index lda, const T* b, Index ldb,
                  const Factor* beta, T* c, Index ldc) {
    const Context& context = unwrap<Context>(handle);
    const Op op = checked_update(operation, n, k);
    const Op op_b = op == Op::none ? mirror : Op::none;
    const library::Scalar factor = context.scalar(alpha, "alpha");
    const bool reads = context.may_be_nonzero(factor);
    enqueue(context.stream, dense::time_of_product<T>(n, n, k),
            [fill = checked(fill), op, op_b, factor, a = matrix(op, a, n, k, lda, "A", reads),
             b = matrix(op, b, n, k, ldb, "B", reads), beta = context.scalar(beta, "beta"),
             c = matrix(c, n, n, ldc, "C")] {
              dense::gemm_triangle<T>(Kind, fill, op, op_b, *factor, a, b, *beta, c);
              if (AddsMirror) {
                const T mirrored = dense::conjugate_if(Kind == hermitian, *factor);
                dense::gemm_triangle<T>(Kind, fill, op, op_b, mirrored, b, a, 1, c);
              }
            });
  }
};

template <class T>
void trmm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diagonal, Index m, Index n, const T* alpha, const T* a, Index lda,
          const T* b, Index ldb, T* c, Index ldc) {
  const Context& context = unwrap<Context>(handle);
  const Sided<T> shape(side, fill, m, n);
  const library::Scalar factor = context.scalar(alpha, "alpha");
  const bool reads = shape.has_work && context.may_be_nonzero(factor);
  require(b != c || ldb == ldc, invalid_value, "B is C, but ldb is {} and ldc is {}", ldb, ldc);
  const auto work = [shape, op = checked(op), diagonal = checked(diagonal), factor,
                     a = matrix(a, shape.order, shape.order, lda, "A", reads),
                     b = matrix(b, m, n, ldb, "B", reads), c = matrix(c, m, n, ldc, "C")] {
    if (b.data != c.data && *factor != T(0)) {
      dense::add_matrices<T>(Op::none, Op::none, 1, b, 0, b, c);
    }
    dense::trmm(shape.side, shape.fill, op, diagonal, *factor, a, c);
  };
  if (shape.has_work) {
    enqueue(context.stream, shape.time, work);
  }
}

template <class T>
void trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op,
          cublasDiagType_t diagonal, Index m, Index n, const T* alpha, const T* a, Index lda, T* b,
          Index ldb) {
  const Context& context = unwrap<Context>(handle);
  const Sided<T> shape(side, fill, m, n);
  const library::Scalar factor = context.scalar(alpha, "alpha");
  const bool reads = shape.has_work && context.may_be_nonzero(factor);
  const auto work = [shape, op = checked(op), diagonal = checked(diagonal), factor,
                     a = matrix(a, shape.order, shape.order, lda, "A", reads),
                     b = matrix(b, m, n, ldb, "B")] {
    dense::trsm(shape.side, shape.fill, op, diagonal, *factor, a, b);
  };
  if (shape.has_work) {
    enqueue(context.stream, shape.time, work);
  }
}

template <class T>
void trsm_batched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,
                  cublasOperation_t op, cublasDiagType_t diagonal, Index m, Index n, const T* alpha,
                  const T* const* a, Index lda, T* const* b, Index ldb, Index count) {
  const Context& context = unwrap<Context>(handle);
  const Sided<T> shape(side, fill, m, n);
  require_count(count, "the batch's count");
  const library::Scalar factor = context.scalar(alpha, "alpha");
  const bool reads = shape.has_work && context.may_be_nonzero(factor);
  const auto work = [shape, op = checked(op), diagonal = checked(diagonal), factor, count,
                     a = MatrixList(a, count, shape.order, shape.order, lda, "A", reads),
                     b = MatrixList(b, count, m, n, ldb, "B", shape.has_work)] {
    dense::share_batch(count, shape.time, [&](Index item) {
      dense::trsm(shape.side, shape.fill, op, diagonal, *factor, a[item], b[item]);
    });
  };
  if (shape.has_work) {
    enqueue(context.stream, shape.time * count, work);
  }
}

template <class T>
void geam(cublasHandle_t handle, cublasOperation_t operation_a, cublasOperation_t operation_b,
          Index m, Index n, const T* alpha, const T* a, Index lda, const T* beta, const T* b,
          Index ldb, T* c, Index ldc) {
  const Context& context = unwrap<Context>(handle);
  require_side(m, "m");
  require_side(n, "n");
  const auto input = [&](Op op, library::Scalar<T> factor, const T* data, Index stride,
                         const char* name) {
    // A factor on the device may be 0 too, as a null matrix says that it is.
    const bool reads = context.has_device_pointers() ? data != nullptr : *factor != T(0);
    require(!reads || data != c || m * n == 0 || (op == Op::none && stride == ldc), invalid_value,
            "{} is C, so it must not be transposed, and must have the same leading dimension",
            name);
    return matrix(op, data, m, n, stride, name, reads);
  };
  const Op op_a = checked(operation_a);
  const Op op_b = checked(operation_b);
  const library::Scalar of_a = context.scalar(alpha, "alpha");
  const library::Scalar of_b = context.scalar(beta, "beta");
  enqueue(context.stream, dense::time_of_pass<T>(3.0 * m * n),
          [=, a = input(op_a, of_a, a, lda, "A"), b = input(op_b, of_b, b, ldb, "B"),
           c = matrix(c, m, n, ldc, "C")] {
            require(c.rows * c.columns == 0 || ((a.data != nullptr || *of_a == T(0)) &&
                                                (b.data != nullptr || *of_b == T(0))),
                    cudaErrorIllegalAddress, "a matrix is null, and its factor is not 0");
            dense::add_matrices(op_a, op_b, *of_a, a, *of_b, b, c);
          });
}

template <class T>
void dgmm(cublasHandle_t handle, cublasSideMode_t side_mode, Index m, Index n, const T* a,
          Index lda, const T* x, Index incx, T* c, Index ldc) {
  const Context& context = unwrap<Context>(handle);
  const Side side = checked(side_mode);
  require_side(m, "m");
  require_side(n, "n");
  enqueue(context.stream, dense::time_of_pass<T>(2.0 * m * n),
          [side, a = matrix(a, m, n, lda, "A"),
           x = vector(x, side == Side::left ? m : n, incx, "x", m > 0 && n > 0),
           c = matrix(c, m, n, ldc, "C")] { dense::multiply_by_diagonal(side, a, x, c); });
}

}  // namespace

#define WEFT_SYMMETRIC(name, kind, T)                        \
  WEFT_BLAS(name##mm_v2, 13, Symmetric<kind, T>::mm)         \
  WEFT_BLAS(name##rk_v2, 11, Symmetric<kind, T>::rk)         \
  WEFT_BLAS(name##r2k_v2, 13, Symmetric<kind, T>::rkx<true>) \
  WEFT_BLAS(name##rkx, 13, Symmetric<kind, T>::rkx<false>)

#define WEFT_ANY(X, T)                           \
  WEFT_BLAS(X##trmm_v2, 14, trmm<T>)             \
  WEFT_BLAS(X##trsm_v2, 12, trsm<T>)             \
  WEFT_BLAS(X##trsmBatched, 13, trsm_batched<T>) \
  WEFT_BLAS(X##geam, 13, geam<T>)                \
  WEFT_BLAS(X##dgmm, 10, dgmm<T>)                \
  WEFT_SYMMETRIC(X##sy, symmetric, T)

#define WEFT_COMPLEX(X, T) WEFT_SYMMETRIC(X##he, hermitian, T)

WEFT_ALL_ROUTINES(WEFT_ANY)
WEFT_COMPLEX_ROUTINES(WEFT_COMPLEX)

}  // namespace weft::cuda::blas
