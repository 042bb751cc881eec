// Lengths and directions, in one to four dimensions.
#pragma once

#include <limits>
#include <sycl/builtins/math.hpp>
#include <type_traits>

namespace sycl {
namespace detail {

/// The coordinates of a point, at the precision in which they are worked on.
template <class Value>
struct Point {
  static constexpr size_t size = Shape<Value>::size;
  static_assert(size <= 4, "geometric functions take at most four elements");
  using Real = Widened<ElementOf<Value>>;
  using Limits = std::numeric_limits<Real>;

  template <class T>
  __WEFT_THIN explicit Point(T& argument) {
    for (size_t at = 0; at < size; ++at) axes[at] = lane<Value>(argument, at);
  }

  /// The way from one point to another.
  template <class From, class To>
  __WEFT_THIN Point(From& from, To& to) : Point(to) {
    for (size_t at = 0; at < size; ++at) axes[at] -= Real(lane<Value>(from, at));
  }

  __WEFT_THIN Real dot(const Point& other) const {
    Real sum = axes[0] * other.axes[0];
    for (size_t at = 1; at < size; ++at) sum += axes[at] * other.axes[at];
    return sum;
  }

  __WEFT_THIN Real square() const { return dot(*this); }

  __WEFT_THIN Value cross(const Point& other) const {
    static_assert(size >= 3, "a cross product needs three or four elements");
    Value result{};
    for (size_t at = 0; at < 3; ++at) {
      const size_t next = (at + 1) % 3;
      const size_t last = (at + 2) % 3;
      result[at] = axes[next] * other.axes[last] - axes[last] * other.axes[next];
    }
    return result;
  }

  /// If the square would overflow or lose bits, scales by a power of two. Returns the factor.
  __WEFT_THIN Real bring_into_range() {
    const Real before = square();
    if (before >= Limits::min() / Limits::epsilon() && before <= Limits::max()) return 1;
    constexpr auto large = static_cast<Real>(sizeof(Real) == 4 ? 0x1p95 : 0x1p572);
    const Real factor = before < 1 ? large : 1 / large;
    for (Real& axis : axes) axis *= factor;
    return factor;
  }

  __WEFT_THIN Real length() {
    const Real factor = bring_into_range();
    return factor == 1 ? fast_length() : fast_length() / factor;
  }

  __WEFT_THIN Real fast_length() const { return scalar::sqrt(square()); }

  __WEFT_THIN Value direction() {
    if (bring_into_range() != 1 && scalar::isinf(square())) {
      for (Real& axis : axes) axis = scalar::copysign(Real(scalar::isinf(axis)), axis);
    }
    return fast_direction();
  }

  __WEFT_THIN Value fast_direction() const {
    const Real factor = scalar::rsqrt(square() == 0 ? 1 : square());
    __WEFT_RETURN_EACH(Value, axes[at] * factor);
  }

  Real axes[size];
};

}  // namespace detail

#define __WEFT_GEOMETRIC(Result, name, Rule, count, method) \
  __WEFT_BUILTIN_HEAD(Rule, count) Result name(A... a) {    \
    return detail::Point<Value>(a...).method();             \
  }
__WEFT_GEOMETRIC(detail::ElementOf<Value>, length, Reals, 1, length)
__WEFT_GEOMETRIC(detail::ElementOf<Value>, distance, Reals, 2, length)
__WEFT_GEOMETRIC(Value, normalize, Reals, 1, direction)
__WEFT_GEOMETRIC(float, fast_length, Floats, 1, fast_length)
__WEFT_GEOMETRIC(float, fast_distance, Floats, 2, fast_length)
__WEFT_GEOMETRIC(Value, fast_normalize, Floats, 1, fast_direction)
#undef __WEFT_GEOMETRIC

__WEFT_BUILTIN_HEAD(Reals, 2) detail::ElementOf<Value> dot(A... a) {
  const detail::Point<Value> points[] = {detail::Point<Value>(a)...};
  return points[0].dot(points[1]);
}

__WEFT_BUILTIN_HEAD(Reals, 2) Value cross(A... a) {
  const detail::Point<Value> points[] = {detail::Point<Value>(a)...};
  return points[0].cross(points[1]);
}

}  // namespace sycl
