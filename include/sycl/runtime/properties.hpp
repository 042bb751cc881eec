// Properties, and lists of them. Each is a flag, and a few bring an object along.
#pragma once

#include <mutex>
#include <sycl/memory/access.hpp>
#include <sycl/runtime/exception.hpp>

#define SYCL_EXT_ONEAPI_QUEUE_PRIORITY 1

namespace sycl {

class queue;
template <class T, int Dimensions, class AllocatorT>
class buffer;

namespace detail {

/// The kinds of object that a property can be for.
enum class Owner { other, queue, buffer, accessor };

struct PropertyValues {
  std::uint64_t flags = 0;
  void* mutex = nullptr;
  std::vector<Handle> objects;
};

template <abi::Flag Flag, Owner Of>
struct Property {
  static constexpr abi::Flag weft_flag = Flag;
  static constexpr Owner weft_owner = Of;

  void weft_add_to(PropertyValues&) const {}
  template <class Self>
  static Self weft_from(const abi::Properties&) {
    return {};
  }
};

template <class T>
inline constexpr Owner owner_kind = Owner::other;
template <>
inline constexpr Owner owner_kind<queue> = Owner::queue;
template <class T, int Dimensions, class AllocatorT>
inline constexpr Owner owner_kind<buffer<T, Dimensions, AllocatorT>> = Owner::buffer;
template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
inline constexpr Owner owner_kind<accessor<T, Dimensions, Mode, Target, Placeholder>> =
    Owner::accessor;
template <class T, int Dimensions, access_mode Mode>
inline constexpr Owner owner_kind<host_accessor<T, Dimensions, Mode>> = Owner::accessor;

template <class T, class = void>
inline constexpr std::uint64_t flag_of = 0;
template <class T>
inline constexpr std::uint64_t flag_of<T, std::void_t<decltype(T::weft_flag)>> = T::weft_flag;

template <class T, class Object>
constexpr bool is_for() {
  if constexpr (flag_of<T> != 0) {
    return T::weft_owner != Owner::other && T::weft_owner == owner_kind<Object>;
  }
  return false;
}

template <class T>
T property_in(const abi::Properties& properties) {
  if ((properties.flags & flag_of<T>) == 0) {
    raise(errc::invalid, "the object was not made with this property");
  }
  return T::template weft_from<T>(properties);
}

/// A list as the library takes it, until the end of the expression.
class LentProperties {
 public:
  explicit LentProperties(const PropertyValues& values)
      : list_{values.flags, values.mutex, nullptr, values.objects.size()} {
    for (const Handle& handle : values.objects) objects_.push_back(handle.get());
    list_.objects = objects_.data();
  }
  const abi::Properties* get() const { return &list_; }

 private:
  std::vector<abi::Object*> objects_;
  abi::Properties list_;
};

/// For a class whose object in the library remembers its properties.
template <class Derived>
class WithProperties {
 public:
  template <class T>
  bool has_property() const noexcept {
    return (properties().flags & flag_of<T>) != 0;
  }
  template <class T>
  T get_property() const {
    return property_in<T>(properties());
  }

 private:
  abi::Properties properties() const {
    abi::Object* const object = object_of(static_cast<const Derived&>(*this));
    return object ? *ask<const abi::Properties*>(object, "properties") : abi::Properties{};
  }
};

}  // namespace detail

template <class T>
struct is_property : std::bool_constant<detail::flag_of<T> != 0> {};
template <class T>
inline constexpr bool is_property_v = is_property<T>::value;

template <class T, class Object>
struct is_property_of : std::bool_constant<detail::is_for<T, Object>()> {};
template <class T, class Object>
inline constexpr bool is_property_of_v = is_property_of<T, Object>::value;

class property_list {
 public:
  template <class... Properties, class = std::enable_if_t<(is_property_v<Properties> && ...)>>
  property_list(const Properties&... properties) {
    values_.flags = (detail::flag_of<Properties> | ... | 0U);
    (properties.weft_add_to(values_), ...);
  }

  template <class T>
  bool has_property() const noexcept {
    return (values_.flags & detail::flag_of<T>) != 0;
  }
  template <class T>
  T get_property() const {
    return detail::property_in<T>(*lend(*this).get());
  }

 private:
  friend detail::LentProperties lend(const property_list& list) {
    return detail::LentProperties(list.values_);
  }

  detail::PropertyValues values_;
};

namespace property {

struct no_init : detail::Property<detail::abi::no_init, detail::Owner::accessor> {};

namespace queue {
struct in_order : detail::Property<detail::abi::in_order, detail::Owner::queue> {};
struct enable_profiling : detail::Property<detail::abi::enable_profiling, detail::Owner::queue> {};
}  // namespace queue

namespace reduction {
struct initialize_to_identity
    : detail::Property<detail::abi::initialize_to_identity, detail::Owner::other> {};
}  // namespace reduction

namespace buffer {

struct use_host_ptr : detail::Property<detail::abi::use_host_ptr, detail::Owner::buffer> {};

class use_mutex : public detail::Property<detail::abi::use_mutex, detail::Owner::buffer> {
 public:
  use_mutex(std::mutex& mutex) : mutex_(&mutex) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }

  void weft_add_to(detail::PropertyValues& values) const { values.mutex = mutex_; }
  template <class>
  static use_mutex weft_from(const detail::abi::Properties& properties) {
    return *static_cast<std::mutex*>(properties.mutex);
  }

 private:
  std::mutex* mutex_;
};

}  // namespace buffer
}  // namespace property

inline constexpr property::no_init no_init{};

namespace ext::oneapi::property::queue {
using ::sycl::detail::Owner;
using ::sycl::detail::Property;

struct priority_low : Property<::sycl::detail::abi::priority_low, Owner::queue> {};
struct priority_normal : Property<::sycl::detail::abi::priority_normal, Owner::queue> {};
struct priority_high : Property<::sycl::detail::abi::priority_high, Owner::queue> {};
}  // namespace ext::oneapi::property::queue

}  // namespace sycl
