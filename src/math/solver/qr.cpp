#include "math/solver/qr.hpp"

#include "math/solver/lapack.hpp"

namespace weft::math::solver {
namespace {

/// How many reflectors are applied at once, as products of matrices.
constexpr Index block_size = 32;

}  // namespace

template <class T>
void qr(Matrix<T> a, T* tau) {
  if (a.rows == 0 || a.columns == 0) {
    return;
  }
  with_workspace<T>([&](T* work, int size) {
    return WEFT_LAPACK(T, geqrf, a.rows, a.columns, a.data, a.stride, tau, work, size);
  });
}

template <class T>
void form_q(Matrix<T> a, Index count, const T* tau) {
  with_workspace<T>([&](T* work, int size) {
    return WEFT_LAPACK_EITHER(T, orgqr, ungqr, a.rows, a.columns, count, a.data, a.stride, tau,
                              work, size);
  });
}

/// LAPACK's ormqr writes on the reflectors for a moment, and other streams may be reading them.
template <class T>
void multiply_by_q(Side side, Op op, MatrixIn<T> reflectors, const T* tau, Matrix<T> c) {
  if (c.rows == 0 || c.columns == 0) {
    return;
  }
  const bool is_left = side == Side::left;
  const char adjoint = math::Complex<T> ? 'C' : 'T';
  const Index breadth = is_left ? c.columns : c.rows;
  const Workspace<T> triangle(block_size * block_size);
  const Workspace<T> work(breadth * std::min(block_size, reflectors.columns));
  const Index blocks = (reflectors.columns + block_size - 1) / block_size;
  for (Index step = 0; step < blocks; ++step) {
    const Index first = block_size * (is_left == (op == Op::none) ? blocks - 1 - step : step);
    const Index count = std::min(block_size, reflectors.columns - first);
    const Index length = reflectors.rows - first;
    const T* const block = &reflectors(first, first);
    const Matrix<T> part =
        is_left ? c.block(first, 0, length, breadth) : c.block(0, first, breadth, length);
    WEFT_LAPACK(T, larft, 'F', 'C', length, count, block, reflectors.stride, tau + first,
                triangle.data(), block_size);
    WEFT_LAPACK(T, larfb, is_left ? 'L' : 'R', op == Op::none ? 'N' : adjoint, 'F', 'C', part.rows,
                part.columns, count, block, reflectors.stride, triangle.data(), block_size,
                part.data, part.stride, work.data(), breadth);
  }
}

#define WEFT_INSTANTIATE(T)                         \
  template void qr(Matrix<T>, T*);                  \
  template void form_q(Matrix<T>, Index, const T*); \
  template void multiply_by_q(Side, Op, MatrixIn<T>, const T*, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
