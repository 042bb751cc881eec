#pragma once

#include <sycl/runtime/properties.hpp>
#include <sycl/runtime/selectors.hpp>

namespace sycl {

class context : public detail::Described<context>, public detail::WithProperties<context> {
 public:
  explicit context(const property_list& properties = {}) : context(device(), properties) {}
  explicit context(const async_handler& handler, const property_list& properties = {})
      : context(device(), handler, properties) {}
  explicit context(const device& one, const property_list& properties = {})
      : context(one, async_handler(), properties) {}
  explicit context(const device& one, const async_handler& handler,
                   const property_list& properties = {})
      : context(std::vector<device>{one}, handler, properties) {}
  explicit context(const platform& whole, const property_list& properties = {})
      : context(whole.get_devices(), properties) {}
  explicit context(const platform& whole, const async_handler& handler,
                   const property_list& properties = {})
      : context(whole.get_devices(), handler, properties) {}
  explicit context(const std::vector<device>& devices, const property_list& properties = {})
      : context(devices, async_handler(), properties) {}
  explicit context(const std::vector<device>& devices, const async_handler& handler,
                   const property_list& properties = {})
      : context(detail::Handle::make(detail::abi::weft_sycl_make_context,
                                     detail::objects_of(devices).data(), devices.size(),
                                     detail::callback_for(handler), lend(properties).get())) {}

  platform get_platform() const { return get_info<info::context::platform>(); }
  std::vector<device> get_devices() const { return get_info<info::context::devices>(); }

 private:
  friend detail::Inside;

  explicit context(detail::Handle handle) : Described(std::move(handle)) {}
};

inline context platform::khr_get_default_context() const { return ask<context>("default_context"); }
inline context platform::ext_oneapi_get_default_context() const {
  return khr_get_default_context();
}

inline context exception::get_context() const {
  if (!has_context()) detail::raise(errc::invalid, "this exception has no context");
  return detail::Inside::make<context>(context_);
}

namespace property::buffer {

class context_bound : public detail::Property<detail::abi::context_bound, detail::Owner::buffer> {
 public:
  context_bound(context bound) : context_(std::move(bound)) {}
  context get_context() const { return context_; }

  void weft_add_to(detail::PropertyValues& values) const {
    values.objects = {detail::Handle::share(detail::object_of(context_))};
  }
  template <class>
  static context_bound weft_from(const detail::abi::Properties& properties) {
    return detail::Inside::make<context>(detail::Handle::share(*properties.objects));
  }

 private:
  context context_;
};

}  // namespace property::buffer
}  // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::HashByObject<sycl::context> {};
