#pragma once

#include "api/cuda/libraries/blas/arguments.hpp"
#include "math/dense/level1.hpp"
#include "math/dense/sharing.hpp"

/// The routines on vectors that also come in Ex forms. A count under 1 leaves nothing to do.
namespace weft::cuda::blas {

template <class T>
math::Time time_of_vectors(Index n, int vectors) {
  return dense::time_of_pass<T>(1.0 * std::max<Index>(n, 0) * vectors);
}

/// Writes what `compute` returns where the pointer mode says.
template <class Result, class Compute>
void deliver_result(const Context& context, Result* result, math::Time time, Compute compute) {
  require_array(result, 1, "the result");
  context.deliver(time, [=] { *result = static_cast<Result>(compute()); });
}

/// For the routines that have one vector, which a step under 1 makes empty.
template <class T>
dense::Vector<T> lone_vector(T* x, Index n, Index step) {
  return vector(x, step > 0 ? n : 0, step, "x");
}

template <dense::Extreme Wanted, class T, class Result>
void find_extreme(cublasHandle_t handle, Index n, const T* x, Index incx, Result* result) {
  const Context& context = unwrap<Context>(handle);
  deliver_result(context, result, time_of_vectors<T>(n, 4),
                 [x = lone_vector(x, n, incx)] { return dense::find_extreme(Wanted, x) + 1; });
}

template <class T, class Result>
void asum(cublasHandle_t handle, Index n, const T* x, Index incx, Result* result) {
  const Context& context = unwrap<Context>(handle);
  deliver_result(context, result, time_of_vectors<T>(n, 1),
                 [x = lone_vector(x, n, incx)] { return dense::asum(x); });
}

template <class T, class Result>
void nrm2(cublasHandle_t handle, Index n, const T* x, Index incx, Result* result) {
  const Context& context = unwrap<Context>(handle);
  deliver_result(context, result, time_of_vectors<T>(n, 1),
                 [x = lone_vector(x, n, incx)] { return dense::norm(x); });
}

template <bool ConjugatesX, class T, class Result = T>
void dot(cublasHandle_t handle, Index n, const T* x, Index incx, const T* y, Index incy,
         Result* result) {
  const Context& context = unwrap<Context>(handle);
  deliver_result(context, result, time_of_vectors<T>(n, 2),
                 [x = vector(x, n, incx, "x"), y = vector(y, n, incy, "y")] {
                   return dense::dot(ConjugatesX, x, y);
                 });
}

template <class T>
void axpy(cublasHandle_t handle, Index n, const math::Wide<T>* alpha, const T* x, Index incx, T* y,
          Index incy) {
  const Context& context = unwrap<Context>(handle);
  enqueue(context.stream, time_of_vectors<T>(n, 2),
          [alpha = context.scalar(alpha, "alpha"), x = vector(x, n, incx, "x"),
           y = vector(y, n, incy, "y")] { dense::axpy(*alpha, x, y); });
}

template <class T, class Factor>
void scal(cublasHandle_t handle, Index n, const Factor* alpha, T* x, Index incx) {
  const Context& context = unwrap<Context>(handle);
  enqueue(context.stream, time_of_vectors<T>(n, 1),
          [alpha = context.scalar(alpha, "alpha"), x = lone_vector(x, n, incx)] {
            dense::scale(*alpha, x);
          });
}

template <class T>
void copy(cublasHandle_t handle, Index n, const T* x, Index incx, T* y, Index incy) {
  const Context& context = unwrap<Context>(handle);
  enqueue(context.stream, time_of_vectors<T>(n, 2),
          [x = vector(x, n, incx, "x"), y = vector(y, n, incy, "y")] { dense::copy(x, y); });
}

template <class T>
void exchange(cublasHandle_t handle, Index n, T* x, Index incx, T* y, Index incy) {
  const Context& context = unwrap<Context>(handle);
  enqueue(context.stream, time_of_vectors<T>(n, 2),
          [x = vector(x, n, incx, "x"), y = vector(y, n, incy, "y")] { dense::swap(x, y); });
}

template <class T, class Cosine, class Sine>
void rot(cublasHandle_t handle, Index n, T* x, Index incx, T* y, Index incy, const Cosine* c,
         const Sine* s) {
  const Context& context = unwrap<Context>(handle);
  enqueue(context.stream, time_of_vectors<T>(n, 2),
          [x = vector(x, n, incx, "x"), y = vector(y, n, incy, "y"), c = context.scalar(c, "c"),
           s = context.scalar(s, "s")] {
            const math::Wide<T> cosine = *c;
            const math::Wide<T> sine = *s;
            dense::transform_pairs({cosine, -dense::conjugate_if(true, sine), sine, cosine}, x, y);
          });
}

}  // namespace weft::cuda::blas
