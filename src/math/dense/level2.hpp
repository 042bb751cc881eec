#pragma once

#include <algorithm>

#include "math/dense/views.hpp"

/// Routines on a matrix and vectors, for the four types of BLAS. Nothing is read that a factor of 0
/// multiplies.
namespace weft::math::dense {

enum class Storage : std::uint8_t { full, banded, packed };

/// The diagonals of a matrix from `below` under the main one to `above` over it, which may be all
/// of them, or a triangle. However they are stored, each column is one run of memory.
template <class T>
struct Band {
  T* data;
  Storage storage;
  Index rows;
  Index columns;
  Index below;
  Index above;
  Index stride;

  [[nodiscard]] Index first_row(Index column) const {
    return std::clamp<Index>(column - above, 0, rows);
  }

  /// What there is of a column, from its first row on.
  [[nodiscard]] Vector<T> column(Index index) const {
    const Index first = first_row(index);
    const Index size = std::min(rows, index + below + 1) - first;
    switch (storage) {
      case Storage::full:
        return {data + index * stride + first, size};
      case Storage::banded:
        return {data + index * stride + above + first - index, size};
      case Storage::packed:
        return {data + index * (below == 0 ? index + 1 : 2 * rows - index + 1) / 2, size};
    }
    return {};
  }

  [[nodiscard]] double elements() const {
    return static_cast<double>(columns) * std::min(rows, below + above + 1);
  }
};

/// y = alpha op(a) x + beta y
template <class T>
void gemv(Op op, Given<T> alpha, MatrixIn<T> a, VectorIn<T> x, Given<T> beta, Vector<T> y);

/// The same for a band.
template <class T>
void band_product(Op op, Given<T> alpha, Band<const T> a, VectorIn<T> x, Given<T> beta,
                  Vector<T> y);

/// y = alpha a x + beta y, where the band is one half of a.
template <class T>
void symmetric_product(Symmetry symmetry, Given<T> alpha, Band<const T> a, VectorIn<T> x,
                       Given<T> beta, Vector<T> y);

/// x = op(a) x
template <class T>
void triangular_product(Op op, Diagonal diagonal, Band<const T> a, Vector<T> x);

/// The same with the inverse of op(a), on one thread.
template <class T>
void triangular_solve(Op op, Diagonal diagonal, Band<const T> a, Vector<T> x);

/// a += alpha x y' within the band, where ' may also conjugate.
template <class T>
void add_outer_product(bool conjugates_y, Given<T> alpha, VectorIn<T> x, VectorIn<T> y, Band<T> a);

/// a += alpha x x' in one half of a, or with a y, alpha x y' and its mirror image.
template <class T>
void symmetric_update(Symmetry symmetry, Given<T> alpha, VectorIn<T> x, const Vector<const T>* y,
                      Band<T> a);

}  // namespace weft::math::dense
