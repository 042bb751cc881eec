#pragma once

#include <sycl/parallelism/coordinates.hpp>

namespace sycl {

template <int Dimensions = 1>
class range : public detail::CoordinatesOf<range<Dimensions>, Dimensions> {
  static_assert(Dimensions >= 1 && Dimensions <= 3, "a sycl::range has 1, 2 or 3 dimensions");
  using Base = detail::CoordinatesOf<range, Dimensions>;

 public:
  constexpr range() noexcept = default;
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  __WEFT_THIN constexpr range(size_t dim0) noexcept : Base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  __WEFT_THIN constexpr range(size_t dim0, size_t dim1) noexcept : Base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  __WEFT_THIN constexpr range(size_t dim0, size_t dim1, size_t dim2) noexcept
      : Base(dim0, dim1, dim2) {}

  __WEFT_THIN constexpr size_t size() const noexcept { return this->product(); }
};

range(size_t) -> range<1>;
range(size_t, size_t) -> range<2>;
range(size_t, size_t, size_t) -> range<3>;

}  // namespace sycl
