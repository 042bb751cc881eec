// Which types may be passed to a kernel as their bytes.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

template <class T>
struct is_device_copyable;

template <class T>
inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

namespace detail {

template <class T>
struct Copyable : std::is_trivially_copyable<T> {};
template <class T>
struct Copyable<const T> : is_device_copyable<T> {};
template <class T, std::size_t Size>
struct Copyable<std::array<T, Size>> : std::bool_constant<Size == 0 || is_device_copyable_v<T>> {};
template <class T>
struct Copyable<std::optional<T>> : is_device_copyable<T> {};
template <class First, class Second>
struct Copyable<std::pair<First, Second>>
    : std::conjunction<is_device_copyable<First>, is_device_copyable<Second>> {};
template <class... Parts>
struct Copyable<std::tuple<Parts...>> : std::conjunction<is_device_copyable<Parts>...> {};
template <class... Parts>
struct Copyable<std::variant<Parts...>> : std::conjunction<is_device_copyable<Parts>...> {};

}  // namespace detail

template <class T>
struct is_device_copyable : std::bool_constant<detail::Copyable<T>::value> {};

}  // namespace sycl
