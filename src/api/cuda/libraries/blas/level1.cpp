#include "api/cuda/libraries/blas/level1.hpp"

#include "math/dense/rotations.hpp"

namespace weft::cuda::blas {
namespace {

using dense::Extreme;
using dense::Real;

template <class T>
void rotg(cublasHandle_t handle, T* a, T* b, Real<T>* c, T* s) {
  const Context& context = unwrap<Context>(handle);
  require_array(a, 1, "a");
  require_array(b, 1, "b");
  require_array(c, 1, "c");
  require_array(s, 1, "s");
  context.deliver({}, [=] { dense::make_rotation(*a, *b, *c, *s); });
}

template <class T>
void rotm(cublasHandle_t handle, Index n, T* x, Index incx, T* y, Index incy, const T* rotation) {
  const Context& context = unwrap<Context>(handle);
  enqueue(
      context.stream, time_of_vectors<T>(n, 2),
      [x = vector(x, n, incx, "x"), y = vector(y, n, incy, "y"),
       h = context.scalar(reinterpret_cast<const std::array<T, 5>*>(rotation), "the rotation")] {
        if ((*h)[0] != -2) {
          dense::transform_pairs(dense::decode_modified_rotation(*h), x, y);
        }
      });
}

template <class T>
void rotmg(cublasHandle_t handle, T* d1, T* d2, T* x1, const T* y1, T* rotation) {
  const Context& context = unwrap<Context>(handle);
  require_array(d1, 1, "d1");
  require_array(d2, 1, "d2");
  require_array(x1, 1, "x1");
  require_array(y1, 1, "y1");
  require_array(rotation, 5, "the rotation");
  context.deliver(
      {}, [=] { std::ranges::copy(dense::make_modified_rotation(*d1, *d2, *x1, *y1), rotation); });
}

}  // namespace

#define WEFT_EXTREME(name, wanted, T)                                              \
  WEFT_ENTRY(Cublas, work, cublas##name, 5, find_extreme<Extreme::wanted, T, int>) \
  WEFT_ENTRY(Cublas, work, cublas##name##_64, 5, find_extreme<Extreme::wanted, T, Index>)

#define WEFT_MEASURES(small, To, T)            \
  WEFT_EXTREME(I##small##amax_v2, largest, T)  \
  WEFT_EXTREME(I##small##amin_v2, smallest, T) \
  WEFT_BLAS(To##asum_v2, 5, asum<T, Real<T>>)  \
  WEFT_BLAS(To##nrm2_v2, 5, nrm2<T, Real<T>>)

#define WEFT_SCALED_BY(X, T, Factor)        \
  WEFT_BLAS(X##scal_v2, 5, scal<T, Factor>) \
  WEFT_BLAS(X##rot_v2, 8, rot<T, Real<T>, Factor>)

#define WEFT_ANY(X, T)                  \
  WEFT_BLAS(X##axpy_v2, 7, axpy<T>)     \
  WEFT_BLAS(X##copy_v2, 6, copy<T>)     \
  WEFT_BLAS(X##swap_v2, 6, exchange<T>) \
  WEFT_SCALED_BY(X, T, T)               \
  WEFT_ENTRY(Cublas, work, cublas##X##rotg_v2, 5, rotg<T>)

#define WEFT_REAL(X, T)                  \
  WEFT_BLAS(X##dot_v2, 7, dot<false, T>) \
  WEFT_BLAS(X##rotm_v2, 7, rotm<T>)      \
  WEFT_ENTRY(Cublas, work, cublas##X##rotmg_v2, 6, rotmg<T>)

#define WEFT_COMPLEX(X, T)                \
  WEFT_BLAS(X##dotu_v2, 7, dot<false, T>) \
  WEFT_BLAS(X##dotc_v2, 7, dot<true, T>)

WEFT_ALL_ROUTINES(WEFT_ANY)
WEFT_REAL_ROUTINES(WEFT_REAL)
WEFT_COMPLEX_ROUTINES(WEFT_COMPLEX)
WEFT_MEASURES(s, S, float)
WEFT_MEASURES(d, D, double)
WEFT_MEASURES(c, Sc, std::complex<float>)
WEFT_MEASURES(z, Dz, std::complex<double>)
WEFT_SCALED_BY(Cs, std::complex<float>, float)
WEFT_SCALED_BY(Zd, std::complex<double>, double)

}  // namespace weft::cuda::blas
