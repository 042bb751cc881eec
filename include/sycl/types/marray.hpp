// Arrays of any size with arithmetic on each element.
#pragma once

#include <sycl/types/operators.hpp>
#include <type_traits>

namespace sycl {

template <typename DataT, size_t NumElements>
class marray
    : public detail::elementwise::Elements<marray<DataT, NumElements>, marray<DataT, NumElements>> {
  static_assert(NumElements > 0, "an marray has at least one element");

 public:
  using value_type = DataT;
  using reference = DataT&;
  using const_reference = const DataT&;
  using iterator = DataT*;
  using const_iterator = const DataT*;

  marray() = default;

  __WEFT_THIN constexpr explicit marray(const DataT& arg) { *this = arg; }

  template <typename... ArgTN, detail::When<detail::are_parts_of<marray, ArgTN...>> = 0>
  __WEFT_THIN constexpr marray(const ArgTN&... args) {
    DataT* next = elements_;
    ((next = detail::append(next, args)), ...);
  }

  template <typename T, detail::When<std::is_convertible_v<const T&, DataT>> = 0>
  __WEFT_THIN constexpr marray& operator=(const T& rhs) {
    const auto value = static_cast<DataT>(rhs);
    for (size_t at = 0; at < NumElements; ++at) elements_[at] = value;
    return *this;
  }

  static constexpr size_t size() noexcept { return NumElements; }

  __WEFT_THIN constexpr reference operator[](size_t index) { return elements_[index]; }
  __WEFT_THIN constexpr const_reference operator[](size_t index) const { return elements_[index]; }

  __WEFT_THIN constexpr iterator begin() { return elements_; }
  __WEFT_THIN constexpr const_iterator begin() const { return elements_; }
  __WEFT_THIN constexpr iterator end() { return elements_ + NumElements; }
  __WEFT_THIN constexpr const_iterator end() const { return elements_ + NumElements; }

 private:
  DataT elements_[NumElements]{};
};

template <class T, class... U, detail::When<(std::is_same_v<T, U> && ...)> = 0>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

}  // namespace sycl
