#pragma once

#include <sycl/parallelism/range.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true>
class item;

template <int Dimensions = 1>
class id : public detail::CoordinatesOf<id<Dimensions>, Dimensions> {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "a sycl::id has 1, 2 or 3 dimensions");
  using Base = detail::CoordinatesOf<id, Dimensions>;
  template <class T>
  using IfIndex = std::enable_if_t<Dimensions == 1 && sizeof(T) != 0, detail::IfInteger<T>>;

 public:
  constexpr id() noexcept = default;
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  __WEFT_THIN constexpr id(size_t dim0) noexcept : Base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  __WEFT_THIN constexpr id(size_t dim0, size_t dim1) noexcept : Base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  __WEFT_THIN constexpr id(size_t dim0, size_t dim1, size_t dim2) noexcept
      : Base(dim0, dim1, dim2) {}
  __WEFT_THIN constexpr id(const range<Dimensions>& range) noexcept : Base(range) {}
  template <bool WithOffset>
  __WEFT_THIN constexpr id(const item<Dimensions, WithOffset>& item) noexcept : id(item.get_id()) {}

  __WEFT_THIN constexpr operator detail::IndexIf1D<Dimensions>() const noexcept {
    return this->get(0);
  }

  // Either side of `i == 0` could be converted, which would be ambiguous.
  template <class T, IfIndex<T> = 0>
  friend __WEFT_THIN constexpr bool operator==(const id& a, const T& b) noexcept {
    return a.get(0) == static_cast<size_t>(b);
  }
  template <class T, IfIndex<T> = 0>
  friend __WEFT_THIN constexpr bool operator==(const T& a, const id& b) noexcept {
    return static_cast<size_t>(a) == b.get(0);
  }
  template <class T, IfIndex<T> = 0>
  friend __WEFT_THIN constexpr bool operator!=(const id& a, const T& b) noexcept {
    return !(a == b);
  }
  template <class T, IfIndex<T> = 0>
  friend __WEFT_THIN constexpr bool operator!=(const T& a, const id& b) noexcept {
    return !(b == a);
  }
};

id(size_t) -> id<1>;
id(size_t, size_t) -> id<2>;
id(size_t, size_t, size_t) -> id<3>;

namespace detail {

/// Where `at` comes in `extent`, of which the last dimension varies fastest.
template <int D>
__WEFT_THIN constexpr size_t linear_index(const id<D>& at, const range<D>& extent) noexcept {
  size_t index = at[0];
  if constexpr (D > 1) index = index * extent[1] + at[1];
  if constexpr (D > 2) index = index * extent[2] + at[2];
  return index;
}

/// The reverse of `linear_index`.
template <int D>
__WEFT_THIN constexpr id<D> id_at(size_t index, const range<D>& extent) noexcept {
  if constexpr (D == 1) {
    return {index};
  } else if constexpr (D == 2) {
    return {index / extent[1], index % extent[1]};
  } else {
    return {index / extent[2] / extent[1], index / extent[2] % extent[1], index % extent[2]};
  }
}

}  // namespace detail
}  // namespace sycl
