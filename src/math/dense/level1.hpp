#pragma once

#include <array>

#include "math/dense/views.hpp"
#include "math/short_floats.hpp"

/// Routines on vectors of any length, of the four types of BLAS or of short floats. Their results
/// do not depend on the number of threads.
namespace weft::math::dense {

/// y += alpha x
template <class T>
void axpy(Wide<T> alpha, VectorIn<T> x, Vector<T> y);

/// x *= alpha, where a complex x may have a real factor. 0 times NaN is NaN.
template <class T, class Factor>
void scale(Factor alpha, Vector<T> x);

/// The same for the output of a product, which a beta of 0 does not read.
template <class T>
void scale_output(Given<T> beta, Vector<T> y);

template <class T>
void copy(VectorIn<T> x, Vector<T> y);

template <class T>
void swap(Vector<T> x, Vector<T> y);

/// Multiplies each pair of an x and a y by a 2 by 2 matrix, which is given by columns.
template <class T>
void transform_pairs(const std::array<Wide<T>, 4>& matrix, Vector<T> x, Vector<T> y);

template <class T>
Wide<T> dot(bool conjugates_x, Vector<const T> x, VectorIn<T> y);

/// The sum of the magnitudes.
template <class T>
Real<Wide<T>> asum(Vector<const T> x);

/// The Euclidean norm, which overflows or underflows only if the result does.
template <class T>
Real<Wide<T>> norm(Vector<const T> x);

enum class Extreme : std::uint8_t { largest, smallest };

/// The first element of that magnitude, or -1 if there are none. NaNs are passed over.
template <class T>
Index find_extreme(Extreme extreme, Vector<const T> x);

}  // namespace weft::math::dense
