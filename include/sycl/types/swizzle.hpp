// A view of some elements of a vector, in any order.
#pragma once

#include <sycl/types/components.hpp>
#include <type_traits>

namespace sycl::detail {

template <class T, int... Indices>
inline constexpr bool is_writable_view =
    !std::is_const_v<T> && ((1U << Indices) + ...) == ((1U << Indices) | ...);

template <class T, int... Indices>
struct Assigned<Swizzle<T, Indices...>>
    : std::enable_if<is_writable_view<T, Indices...>, const Swizzle<T, Indices...>&> {};

namespace elementwise {

template <class T, int... Indices>
class Swizzle
    : public Components<Swizzle<T, Indices...>, std::remove_const_t<T>, sizeof...(Indices)> {
  static constexpr int count = sizeof...(Indices);
  static constexpr bool is_writable = is_writable_view<T, Indices...>;
  using Element = std::remove_const_t<T>;
  using Value = vec<Element, count>;
  using Base = Components<Swizzle, Element, count>;

  // If the view cannot be written, its own assignment takes this, and the implicit one is deleted.
  struct Nothing;

 public:
  Swizzle(const Swizzle&) = default;

  __WEFT_THIN constexpr T& operator[](int index) const { return elements_[position(index)]; }

  template <int... Chosen, When<Base::template can_swizzle<Chosen...>> = 0>
  __WEFT_THIN constexpr auto swizzle() const {
    return view<Chosen...>();
  }

  __WEFT_THIN constexpr const Swizzle& operator=(
      const std::conditional_t<is_writable, Swizzle, Nothing>& other) const {
    return *this = Value(other);
  }

  template <class Other = Value, When<is_writable && fits<Value, Other>> = 0>
  __WEFT_THIN constexpr const Swizzle& operator=(const Other& other) const {
    const Value value = spread<Value>(other);
    for (int at = 0; at < count; ++at) (*this)[at] = value[at];
    return *this;
  }

  template <bool Writable = is_writable, When<Writable> = 0>
  __WEFT_THIN void load(size_t offset, const Element* ptr) const {
    Value value{};
    value.load(offset, ptr);
    *this = value;
  }

 private:
  friend Base;
  template <class, int>
  friend class sycl::vec;
  template <class, int...>
  friend class Swizzle;

  __WEFT_THIN constexpr explicit Swizzle(T* elements) : elements_(elements) {}

  /// The indices are packed in one number, four bits each, since a kernel would have to load from
  /// a table. The fourth of three is undefined, and comes out as 0.
  static __WEFT_THIN constexpr int position(int index) {
    constexpr std::uint64_t packed = [] {
      std::uint64_t all = 0;
      int shift = -4;
      return ((all |= std::uint64_t{Indices} << (shift += 4)), ...);
    }();
    return static_cast<int>(packed >> (4 * index) & 15);
  }

  template <int... Chosen>
  __WEFT_THIN constexpr auto view() const {
    return Swizzle<T, position(Chosen)...>(elements_);
  }

  T* const elements_;
};

}  // namespace elementwise
}  // namespace sycl::detail
