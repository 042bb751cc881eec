// Short vectors. They are plain arrays, because the compiler vectorises across work-items.
#pragma once

#include <cstddef>
#include <sycl/types/components.hpp>
#include <sycl/types/swizzle.hpp>
#include <type_traits>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <typename DataT, int NumElements>
class vec : public detail::elementwise::Components<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::is_vector_size(NumElements),
                "a vec has 1, 2, 3, 4, 8 or 16 elements: use marray for another number");
  static_assert(detail::is_number<DataT> || std::is_same_v<DataT, std::byte>,
                "the elements of a vec are numbers or bytes: use marray for another type");

  using Base = detail::elementwise::Components<vec, DataT, NumElements>;

 public:
  vec() = default;

  template <int N = NumElements, detail::When<(N > 1)> = 0>
  __WEFT_THIN constexpr explicit vec(const DataT& arg) : elements_{} {
    *this = arg;
  }

  template <int N = NumElements, detail::When<N == 1> = 0>
  __WEFT_THIN constexpr vec(const DataT& arg) : elements_{arg} {}

  template <typename First, typename... Rest,
            detail::When<sizeof...(Rest) != 0 && detail::are_parts_of<vec, First, Rest...>> = 0>
  __WEFT_THIN constexpr vec(const First& first, const Rest&... rest) : elements_{} {
    DataT* next = detail::append(elements_, first);
    ((next = detail::append(next, rest)), ...);
  }

  template <
      class T, int... Indices,
      detail::When<std::is_same_v<const T, const DataT> && sizeof...(Indices) == NumElements> = 0>
  __WEFT_THIN constexpr vec(const detail::Swizzle<T, Indices...>& view)
      : elements_{view.elements_[Indices]...} {}

  template <typename T, detail::When<std::is_convertible_v<const T&, DataT>> = 0>
  __WEFT_THIN constexpr vec& operator=(const T& rhs) {
    const auto value = static_cast<DataT>(rhs);
    for (int at = 0; at < NumElements; ++at) elements_[at] = value;
    return *this;
  }

  __WEFT_THIN constexpr DataT& operator[](int index) { return elements_[index]; }
  __WEFT_THIN constexpr const DataT& operator[](int index) const { return elements_[index]; }

  template <int... Indices, detail::When<Base::template can_swizzle<Indices...>> = 0>
  __WEFT_THIN constexpr auto swizzle() {
    return view<Indices...>();
  }
  template <int... Indices, detail::When<Base::template can_swizzle<Indices...>> = 0>
  __WEFT_THIN constexpr auto swizzle() const {
    return view<Indices...>();
  }

  /// A `multi_ptr` converts to `ptr`.
  __WEFT_THIN void load(size_t offset, const DataT* ptr) {
    for (int at = 0; at < NumElements; ++at) elements_[at] = ptr[offset * NumElements + at];
  }

 private:
  friend Base;

  template <int... Indices>
  __WEFT_THIN constexpr auto view() {
    return detail::Swizzle<DataT, Indices...>(elements_);
  }
  template <int... Indices>
  __WEFT_THIN constexpr auto view() const {
    return detail::Swizzle<const DataT, Indices...>(elements_);
  }

  alignas(Base::byte_size() < 64 ? Base::byte_size()
                                 : 64) DataT elements_[detail::padded(NumElements)];
};

template <class T, class... U, detail::When<(std::is_same_v<T, U> && ...)> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;

template <class T, int... Indices>
vec(detail::Swizzle<T, Indices...>) -> vec<std::remove_const_t<T>, sizeof...(Indices)>;

}  // namespace sycl
