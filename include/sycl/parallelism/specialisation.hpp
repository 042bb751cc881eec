// Specialisation constants, as kernels see them.
#pragma once

#include <sycl/detail/entry.hpp>
#include <sycl/detail/intrinsics.hpp>

namespace sycl {

template <class T>
class specialization_id;

namespace detail {

template <class T>
constexpr const T& default_of(const specialization_id<T>& constant) noexcept;

/// A type for each constant, from which `key_of` makes its key.
template <auto&>
struct ConstantKey;

template <auto& Constant>
using ConstantValue = typename std::remove_reference_t<decltype(Constant)>::value_type;

}  // namespace detail

template <class T>
class specialization_id {
 public:
  using value_type = T;

  template <class... Arguments, std::enable_if_t<std::is_constructible_v<T, Arguments...>, int> = 0>
  explicit constexpr specialization_id(Arguments&&... arguments)
      : default_(std::forward<Arguments>(arguments)...) {}

  specialization_id(const specialization_id&) = delete;
  specialization_id(specialization_id&&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  specialization_id& operator=(specialization_id&&) = delete;

 private:
  friend constexpr const T& detail::default_of<T>(const specialization_id&) noexcept;

  T default_;
};

template <class T>
constexpr const T& detail::default_of(const specialization_id<T>& constant) noexcept {
  return constant.default_;
}

class kernel_handler {
 public:
  template <auto& Constant>
  __WEFT_THIN detail::ConstantValue<Constant> get_specialization_constant() const {
    detail::ConstantValue<Constant> value = detail::default_of(Constant);
    __weft_specialise(detail::key_of<detail::ConstantKey<Constant>>(), __builtin_addressof(value),
                      sizeof value);
    return value;
  }

 private:
  friend detail::Inside;

  __WEFT_THIN kernel_handler() noexcept {}  // Not defaulted, which would leave it an aggregate.
};

}  // namespace sycl
