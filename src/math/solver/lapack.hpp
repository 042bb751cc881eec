#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <memory>
#include <tuple>

// NOLINTBEGIN(readability-identifier-naming)
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

#include "math/solver/types.hpp"

/// What the routines that call LAPACK have in common.
namespace weft::math::solver {

template <class T>
inline constexpr std::size_t type_index =
    (math::Complex<T> ? 2 : 0) + (std::is_same_v<Real<T>, double> ? 1 : 0);

/// Calls the routine for T, which has one name for real types and maybe another for complex ones.
#define WEFT_LAPACK_EITHER(T, real, complex, ...)                                                 \
  std::get<type_index<T>>(std::make_tuple(LAPACKE_s##real##_work, LAPACKE_d##real##_work,         \
                                          LAPACKE_c##complex##_work, LAPACKE_z##complex##_work))( \
      LAPACK_COL_MAJOR, __VA_ARGS__)
#define WEFT_LAPACK(T, name, ...) WEFT_LAPACK_EITHER(T, name, name, __VA_ARGS__)

inline char letter_of(Fill fill) { return fill == Fill::lower ? 'L' : 'U'; }

/// Scratch memory, whose pages cost nothing until they are used.
template <class T>
class Workspace {
 public:
  explicit Workspace(Index size)
      : size_(std::max<Index>(size, 1)),
        bytes_(std::make_unique_for_overwrite<std::byte[]>(size_ * sizeof(T))) {}

  /// LAPACK gives the size that it wants as a T, which may have rounded it down.
  static Workspace as_asked(T size) {
    const double enough = std::real(size) * (1.0 + std::numeric_limits<Real<T>>::epsilon());
    return Workspace(static_cast<Index>(std::min<double>(std::ceil(enough), dense::longest_side)));
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.get()); }
  [[nodiscard]] Index size() const { return size_; }

 private:
  Index size_;
  std::unique_ptr<std::byte[]> bytes_;
};

/// Calls `routine(work, size)` to ask for the size of its workspace, and then again with one.
template <class T, class Routine>
int with_workspace(Routine routine) {
  T size{};
  routine(&size, -1);
  const auto work = Workspace<T>::as_asked(size);
  return routine(work.data(), work.size());
}

/// LAPACK's iterations promise nothing for NaN or infinity, not even that they end.
template <class T>
bool all_finite(const T* values, Index count) {
  return std::all_of(values, values + count, [](T value) {
    return std::isfinite(std::real(value)) && std::isfinite(std::imag(value));
  });
}

template <class T>
inline constexpr T not_a_number = std::numeric_limits<Real<T>>::quiet_NaN();

template <class T>
void fill_with_nan(Matrix<T> a) {
  for (Index column = 0; column < a.columns; ++column) {
    std::fill_n(&a(0, column), a.rows, not_a_number<T>);
  }
}

}  // namespace weft::math::solver
