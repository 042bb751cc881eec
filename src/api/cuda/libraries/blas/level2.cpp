// The routines on a matrix and vectors.

#include "math/dense/level2.hpp"

#include "api/cuda/libraries/blas/arguments.hpp"
#include "math/dense/sharing.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Band;
using dense::Op;
using dense::Real;
using dense::Storage;
using enum dense::Symmetry;

template <class T>
dense::Vector<T> stepped(T* data, Index size, Index step, const char* name, bool is_used = true) {
  require_step(step, name);
  return vector(data, size, step, name, is_used);
}

template <class T>
math::Time time_of(const Band<T>& a) {
  return dense::time_of_pass<T>(a.elements());
}

/// Half of a square matrix, as the call gives it.
template <class T>
struct Triangle {
  Storage storage;
  cublasFillMode_t fill;
  Index n;
  T* data;
  Index stride = 0;
  Index diagonals = n;  ///< Beside the main one.

  [[nodiscard]] Band<T> band(bool is_used = true) const {
    const bool is_lower = checked(fill) == dense::Fill::lower;
    require_side(n, "n");
    require_side(diagonals, "k");
    if (storage == Storage::packed) {
      require_array(data, is_used ? n * (n + 1.0) / 2 : 0, "A");
    } else if (storage == Storage::full) {
      matrix(data, n, n, stride, "A", is_used);
    } else {
      require_stride(stride, diagonals + 1, "A");
      matrix(data, is_lower ? 1 : diagonals + 1, n, stride, "A", is_used);
    }
    return {data, storage, n, n, is_lower ? diagonals : 0, is_lower ? 0 : diagonals, stride};
  }
};

template <class T>
void gemv(cublasHandle_t handle, cublasOperation_t operation, Index m, Index n, const T* alpha,
          const T* a, Index lda, const T* x, Index incx, const T* beta, T* y, Index incy) {
  const Context& context = unwrap<Context>(handle);
  const Op op = checked(operation);
  require_side(m, "m");
  require_side(n, "n");
  const bool has_work = m > 0 && n > 0;
  const library::Scalar factor = context.scalar(alpha, "alpha");
  const bool reads = has_work && context.may_be_nonzero(factor);
  const auto work = [op, factor, a = matrix(a, m, n, lda, "A", reads),
                     x = stepped(x, op == Op::none ? n : m, incx, "x", reads),
                     beta = context.scalar(beta, "beta"),
                     y = stepped(y, op == Op::none ? m : n, incy, "y", has_work)] {
    dense::gemv(op, *factor, a, x, *beta, y);
  };
  if (has_work) {
    enqueue(context.stream, dense::time_of_pass<T>(1.0 * m * n), work);
  }
}

template <class T>
void gbmv(cublasHandle_t handle, cublasOperation_t operation, Index m, Index n, Index below,
          Index above, const T* alpha, const T* a, Index lda, const T* x, Index incx, const T* beta,
          T* y, Index incy) {
  const Context& context = unwrap<Context>(handle);
  const Op op = checked(operation);
  require_side(m, "m");
  require_side(n, "n");
  require_side(below, "kl");
  require_side(above, "ku");
  require_stride(lda, below + above + 1, "A");
  const bool has_work = m > 0 && n > 0;
  const library::Scalar factor = context.scalar(alpha, "alpha");
  const bool reads = has_work && context.may_be_nonzero(factor);
  const Index last = std::min(n, m + above) - 1;  // The last column with any elements.
  require_array(a, reads ? 1.0 * last * lda + above + std::min(below, m - 1 - last) + 1 : 0, "A");
  const Band<const T> band{a, Storage::banded, m, n, below, above, lda};
  const auto work = [op, factor, band, x = stepped(x, op == Op::none ? n : m, incx, "x", reads),
                     beta = context.scalar(beta, "beta"),
                     y = stepped(y, op == Op::none ? m : n, incy, "y", has_work)] {
    dense::band_product(op, *factor, band, x, *beta, y);
  };
  if (has_work) {
    enqueue(context.stream, time_of(band), work);
  }
}

template <bool ConjugatesY, class T>
void ger(cublasHandle_t handle, Index m, Index n, const T* alpha, const T* x, Index incx,
         const T* y, Index incy, T* a, Index lda) {
  const Context& context = unwrap<Context>(handle);
  require_side(m, "m");
  require_side(n, "n");
  const Band<T> band{matrix(a, m, n, lda, "A").data, Storage::full, m, n, m, n, lda};
  const bool has_work = m > 0 && n > 0;
  const auto work = [band, alpha = context.scalar(alpha, "alpha"),
                     x = stepped(x, m, incx, "x", has_work),
                     y = stepped(y, n, incy, "y", has_work)] {
    dense::add_outer_product(ConjugatesY, *alpha, x, y, band);
  };
  if (has_work) {
    enqueue(context.stream, time_of(band), work);
  }
}

/// The routines of a symmetric or Hermitian matrix, in each storage.
template <dense::Symmetry Kind, class T>
struct Symmetric {
  /// That of an update by one vector.
  using Factor = std::conditional_t<Kind == hermitian, Real<T>, T>;

  static void multiply(cublasHandle_t handle, Triangle<const T> a, const T* alpha, const T* x,
                       Index incx, const T* beta, T* y, Index incy) {
    const Context& context = unwrap<Context>(handle);
    const library::Scalar factor = context.scalar(alpha, "alpha");
    const bool reads = context.may_be_nonzero(factor);
    const Band<const T> band = a.band(reads);
    enqueue(context.stream, time_of(band),
            [factor, band, x = stepped(x, a.n, incx, "x", reads),
             beta = context.scalar(beta, "beta"), y = stepped(y, a.n, incy, "y")] {
              dense::symmetric_product(Kind, *factor, band, x, *beta, y);
            });
  }

  static void update(cublasHandle_t handle, Triangle<T> a, const Factor* alpha, const T* x,
                     Index incx) {
    const Context& context = unwrap<Context>(handle);
    const Band<T> band = a.band();
    enqueue(context.stream, time_of(band),
            [band, alpha = context.scalar(alpha, "alpha"), x = stepped(x, a.n, incx, "x")] {
              dense::symmetric_update<T>(Kind, *alpha, x, nullptr, band);
            });
  }

  static void update(cublasHandle_t handle, Triangle<T> a, const T* alpha, const T* x, Index incx,
                     const T* y, Index incy) {
    const Context& context = unwrap<Context>(handle);
    const Band<T> band = a.band();
    enqueue(
        context.stream, 2 * time_of(band),
        [band, alpha = context.scalar(alpha, "alpha"), x = stepped(x, a.n, incx, "x"),
         y = stepped(y, a.n, incy, "y")] { dense::symmetric_update(Kind, *alpha, x, &y, band); });
  }

  static void mv(cublasHandle_t handle, cublasFillMode_t fill, Index n, const T* alpha, const T* a,
                 Index lda, const T* x, Index incx, const T* beta, T* y, Index incy) {
    multiply(handle, {Storage::full, fill, n, a, lda}, alpha, x, incx, beta, y, incy);
  }

  static void bmv(cublasHandle_t handle, cublasFillMode_t fill, Index n, Index k, const T* alpha,
                  const T* a, Index lda, const T* x, Index incx, const T* beta, T* y, Index incy) {
    multiply(handle, {Storage::banded, fill, n, a, lda, k}, alpha, x, incx, beta, y, incy);
  }

  static void pmv(cublasHandle_t handle, cublasFillMode_t fill, Index n, const T* alpha, const T* a,
                  const T* x, Index incx, const T* beta, T* y, Index incy) {
    multiply(handle, {Storage::packed, fill, n, a}, alpha, x, incx, beta, y, incy);
  }

  static void r(cublasHandle_t handle, cublasFillMode_t fill, Index n, const Factor* alpha,
                const T* x, Index incx, T* a, Index lda) {
    update(handle, {Storage::full, fill, n, a, lda}, alpha, x, incx);
  }

  static void pr(cublasHandle_t handle, cublasFillMode_t fill, Index n, const Factor* alpha,
                 const T* x, Index incx, T* a) {
    update(handle, {Storage::packed, fill, n, a}, alpha, x, incx);
  }

  static void r2(cublasHandle_t handle, cublasFillMode_t fill, Index n, const T* alpha, const T* x,
                 Index incx, const T* y, Index incy, T* a, Index lda) {
    update(handle, {Storage::full, fill, n, a, lda}, alpha, x, incx, y, incy);
  }

  static void pr2(cublasHandle_t handle, cublasFillMode_t fill, Index n, const T* alpha, const T* x,
                  Index incx, const T* y, Index incy, T* a) {
    update(handle, {Storage::packed, fill, n, a}, alpha, x, incx, y, incy);
  }
};

/// The product or the solve of a triangular matrix, in each storage.
template <class T, auto Action>
struct Triangular {
  static void apply(cublasHandle_t handle, Triangle<const T> a, cublasOperation_t op,
                    cublasDiagType_t diagonal, T* x, Index incx) {
    const Context& context = unwrap<Context>(handle);
    const Band<const T> band = a.band();
    enqueue(context.stream, time_of(band),
            [band, op = checked(op), diagonal = checked(diagonal), x = stepped(x, a.n, incx, "x")] {
              Action(op, diagonal, band, x);
            });
  }

  static void full(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op,
                   cublasDiagType_t diagonal, Index n, const T* a, Index lda, T* x, Index incx) {
    apply(handle, {Storage::full, fill, n, a, lda}, op, diagonal, x, incx);
  }

  static void banded(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op,
                     cublasDiagType_t diagonal, Index n, Index k, const T* a, Index lda, T* x,
                     Index incx) {
    apply(handle, {Storage::banded, fill, n, a, lda, k}, op, diagonal, x, incx);
  }

  static void packed(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t op,
                     cublasDiagType_t diagonal, Index n, const T* a, T* x, Index incx) {
    apply(handle, {Storage::packed, fill, n, a}, op, diagonal, x, incx);
  }
};

}  // namespace

#define WEFT_TRIANGULAR(X, T, name, action)                                 \
  WEFT_BLAS(X##tr##name##_v2, 9, Triangular<T, &dense::action<T>>::full)    \
  WEFT_BLAS(X##tb##name##_v2, 10, Triangular<T, &dense::action<T>>::banded) \
  WEFT_BLAS(X##tp##name##_v2, 8, Triangular<T, &dense::action<T>>::packed)

#define WEFT_FULL(name, kind, T)                     \
  WEFT_BLAS(name##mv_v2, 11, Symmetric<kind, T>::mv) \
  WEFT_BLAS(name##r_v2, 8, Symmetric<kind, T>::r)    \
  WEFT_BLAS(name##r2_v2, 10, Symmetric<kind, T>::r2)

#define WEFT_COMPACT(name, kind, T)                    \
  WEFT_BLAS(name##bmv_v2, 12, Symmetric<kind, T>::bmv) \
  WEFT_BLAS(name##pmv_v2, 10, Symmetric<kind, T>::pmv) \
  WEFT_BLAS(name##pr_v2, 7, Symmetric<kind, T>::pr)    \
  WEFT_BLAS(name##pr2_v2, 9, Symmetric<kind, T>::pr2)

#define WEFT_ANY(X, T)                          \
  WEFT_BLAS(X##gemv_v2, 12, gemv<T>)            \
  WEFT_BLAS(X##gbmv_v2, 14, gbmv<T>)            \
  WEFT_TRIANGULAR(X, T, mv, triangular_product) \
  WEFT_TRIANGULAR(X, T, sv, triangular_solve)   \
  WEFT_FULL(X##sy, symmetric, T)

#define WEFT_REAL(X, T)                   \
  WEFT_BLAS(X##ger_v2, 10, ger<false, T>) \
  WEFT_COMPACT(X##s, symmetric, T)

#define WEFT_COMPLEX(X, T)                 \
  WEFT_BLAS(X##geru_v2, 10, ger<false, T>) \
  WEFT_BLAS(X##gerc_v2, 10, ger<true, T>)  \
  WEFT_FULL(X##he, hermitian, T)           \
  WEFT_COMPACT(X##h, hermitian, T)

WEFT_ALL_ROUTINES(WEFT_ANY)
WEFT_REAL_ROUTINES(WEFT_REAL)
WEFT_COMPLEX_ROUTINES(WEFT_COMPLEX)

}  // namespace weft::cuda::blas
