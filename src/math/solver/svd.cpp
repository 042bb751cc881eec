#include "math/solver/svd.hpp"

#include "math/solver/lapack.hpp"

namespace weft::math::solver {
namespace {

/// Divide and conquer, which finds the vectors of both sides or of neither.
template <class T>
bool gesdd(char job, Matrix<T> a, Real<T>* values, Matrix<T> u, Matrix<T> vt) {
  const auto [shorter, longer] = std::minmax(a.rows, a.columns);
  const Workspace<int> integers(8 * shorter);
  const auto call = [&](auto... workspaces) {
    return WEFT_LAPACK(T, gesdd, job, a.rows, a.columns, a.data, a.stride, values, u.data, u.stride,
                       vt.data, vt.stride, workspaces..., integers.data());
  };
  if constexpr (math::Complex<T>) {
    const Workspace<Real<T>> reals(
        job == 'N' ? 7 * shorter : shorter * std::max(5 * shorter + 7, 2 * (longer + shorter) + 1));
    return with_workspace<T>([&](T* work, int size) { return call(work, size, reals.data()); }) ==
           0;
  } else {
    return with_workspace<T>(call) == 0;
  }
}

/// Where LAPACK puts some vectors: in their place if that will do, and otherwise aside.
template <class T>
class Vectors {
 public:
  Vectors(Matrix<T> place, bool will_do, Index rows, Index columns)
      : place_(place),
        aside_(will_do ? 0 : rows * columns),
        found_(will_do ? place
                       : Matrix<T>{aside_.data(), rows, columns, std::max<Index>(rows, 1)}) {}

  [[nodiscard]] Matrix<T> found() const { return found_; }

  void put_in_place(bool as_adjoint) const {
    if (found_.data == place_.data) {
      return;
    }
    for (Index j = 0; j < place_.columns; ++j) {
      for (Index i = 0; i < place_.rows; ++i) {
        place_(i, j) = as_adjoint ? dense::conjugate_if(true, found_(j, i)) : found_(i, j);
      }
    }
  }

 private:
  Matrix<T> place_;
  Workspace<T> aside_;
  Matrix<T> found_;
};

template <class T>
bool is_empty(Matrix<T> a) {
  return a.rows == 0 || a.columns == 0;
}

template <class T>
bool is_finite(Matrix<T> a) {
  for (Index column = 0; column < a.columns; ++column) {
    if (!all_finite(&a(0, column), a.rows)) {
      return false;
    }
  }
  return true;
}

}  // namespace

template <class T>
bool svd(Matrix<T> a, Real<T>* values, Matrix<T> left, Op op_right, Matrix<T> right) {
  const Index shorter = std::min(a.rows, a.columns);
  if (shorter == 0) {
    return true;
  }
  if (!is_finite(a)) {
    std::fill_n(values, shorter, not_a_number<Real<T>>);
    fill_with_nan(left);
    fill_with_nan(right);
    return false;
  }
  if (is_empty(left) && is_empty(right)) {
    const Matrix<T> none{nullptr, 0, 0, 1};
    return gesdd('N', a, values, none, none);
  }
  const bool wants_v = op_right == Op::none;
  const bool wants_all = left.columns > shorter || (wants_v ? right.columns : right.rows) > shorter;
  const auto will_do = [&](Matrix<T> place) { return !is_empty(place) && place.data != a.data; };
  const Vectors<T> u(left, will_do(left), a.rows, wants_all ? a.rows : shorter);
  const Vectors<T> vt(right, will_do(right) && !wants_v, wants_all ? a.columns : shorter,
                      a.columns);
  const bool has_converged = gesdd(wants_all ? 'A' : 'S', a, values, u.found(), vt.found());
  u.put_in_place(false);
  vt.put_in_place(wants_v);
  return has_converged;
}

#define WEFT_INSTANTIATE(T) template bool svd(Matrix<T>, Real<T>*, Matrix<T>, Op, Matrix<T>);
WEFT_EACH_BLAS_TYPE(WEFT_INSTANTIATE)

}  // namespace weft::math::solver
