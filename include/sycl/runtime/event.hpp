#pragma once

#include <initializer_list>
#include <sycl/runtime/info.hpp>

namespace sycl {

class event : public detail::Described<event> {
 public:
  event() : event(detail::Handle::make(detail::abi::weft_sycl_make_event)) {}

  __WEFT_ON_DEMAND
  std::vector<event> get_wait_list() const { return ask<std::vector<event>>("wait_list"); }

  void wait() const { detail::check(detail::abi::weft_sycl_wait(object())); }
  void wait_and_throw() const {
    detail::check(detail::abi::weft_sycl_wait_quietly(object()));
    detail::deliver_errors(object());
  }
  static void wait(const std::vector<event>& events) {
    for (const event& each : events) each.wait();
  }
  static void wait_and_throw(const std::vector<event>& events) {
    for (const event& each : events)
      detail::check(detail::abi::weft_sycl_wait_quietly(each.object()));
    for (const event& each : events) detail::deliver_errors(each.object());
  }

  template <class Param>
  typename Param::return_type get_profiling_info() const {
    return get_info<Param>();
  }

  /// For <weft/...>, which does not include these headers.
  void* weft_event() const { return object(); }
  static event weft_adopt(void* handle) {
    return event(detail::Handle::adopt(static_cast<detail::abi::Object*>(handle)));
  }

 private:
  friend detail::Inside;

  explicit event(detail::Handle handle) : Described(std::move(handle)) {}

  const void* identity() const { return detail::identity_of(object()); }
};

namespace detail {

/// The events that a queue's shortcut takes, in any of their forms. It lasts only for the call.
class After {
 public:
  After() = default;
  After(const event& one) : After(&one, 1) {}
  After(const std::vector<event>& several) : After(several.data(), several.size()) {}
  After(std::initializer_list<event> several) : After(several.begin(), several.size()) {}

  const event* begin() const { return first_; }
  const event* end() const { return first_ + count_; }
  size_t size() const { return count_; }
  void* const* handles() const {
    static_assert(sizeof(event) == sizeof(void*), "an event is nothing but its handle");
    return reinterpret_cast<void* const*>(first_);
  }

 private:
  After(const event* first, size_t count) : first_(first), count_(count) {}

  const event* first_ = nullptr;
  size_t count_ = 0;
};

}  // namespace detail
}  // namespace sycl

template <>
struct std::hash<sycl::event> : sycl::detail::HashByIdentity<sycl::event> {};
