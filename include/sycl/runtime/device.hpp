// Devices, and the platforms that have them.
#pragma once

#include <sycl/runtime/info.hpp>

#define SYCL_EXT_ONEAPI_PEER_ACCESS 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_KHR_DEFAULT_CONTEXT 1

namespace sycl {
namespace detail {

template <class Selector>
using IfSelector = std::enable_if_t<std::is_invocable_r_v<int, const Selector&, const device&>>;

template <class Selector>
device select_from(const std::vector<device>& devices, const Selector& selector);

template <class T>
bool contains(const std::vector<T>& values, const T& wanted) {
  for (const T& value : values) {
    if (value == wanted) return true;
  }
  return false;
}

}  // namespace detail

class device : public detail::Described<device> {
 public:
  device() : device(detail::ask<device>(nullptr, "default_device")) {}
  template <class Selector, class = detail::IfSelector<Selector>>
  explicit device(const Selector& selector)
      : device(detail::select_from(get_devices(), selector)) {}

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  platform get_platform() const;
  bool has(aspect wanted) const {
    return detail::contains(get_info<info::device::aspects>(), wanted);
  }
  __WEFT_ON_DEMAND
  bool has_extension(const std::string& name) const {
    return detail::contains(get_info<info::device::extensions>(), name);
  }

  template <info::partition_property Property, class Parts = std::vector<size_t>>
  std::vector<device> create_sub_devices(const Parts&) const {
    detail::raise(errc::feature_not_supported,
                  "devices cannot be partitioned. WEFT_CPU_DEVICES gives several CPU devices");
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all) {
    return of_type(type, detail::ask<std::vector<device>>(nullptr, "devices"));
  }

  bool ext_oneapi_can_access_peer(
      const device& peer,
      ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const {
    const bool is_plain = kind == ext::oneapi::peer_access::access_supported;
    return ask<bool>(is_plain ? "reaches_peer" : "has_atomics_on_peer", peer.object());
  }
  void ext_oneapi_enable_peer_access(const device& peer) {
    detail::check(detail::abi::weft_sycl_set_peer_access(object(), peer.object(), true));
  }
  void ext_oneapi_disable_peer_access(const device& peer) {
    detail::check(detail::abi::weft_sycl_set_peer_access(object(), peer.object(), false));
  }
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const {
    return get_info<ext::oneapi::experimental::info::device::architecture>() == wanted;
  }

 private:
  friend detail::Inside;
  friend platform;

  explicit device(detail::Handle handle) : Described(std::move(handle)) {}

  static std::vector<device> of_type(info::device_type wanted, const std::vector<device>& all) {
    std::vector<device> found;
    for (const device& each : all) {
      if (wanted == info::device_type::all ||
          wanted == each.get_info<info::device::device_type>() ||
          (wanted == info::device_type::automatic && found.empty())) {
        found.push_back(each);
      }
    }
    return found;
  }
};

class platform : public detail::Described<platform> {
 public:
  platform() : platform(device().get_platform()) {}
  template <class Selector, class = detail::IfSelector<Selector>>
  explicit platform(const Selector& selector) : platform(device(selector).get_platform()) {}

  std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    return device::of_type(type, ask<std::vector<device>>("devices"));
  }
  bool has(aspect wanted) const {
    for (const device& each : get_devices()) {
      if (!each.has(wanted)) return false;
    }
    return true;
  }
  __WEFT_ON_DEMAND
  bool has_extension(const std::string& name) const {
    return detail::contains(get_info<info::platform::extensions>(), name);
  }
  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

  static std::vector<platform> get_platforms() {
    return detail::ask<std::vector<platform>>(nullptr, "platforms");
  }

 private:
  friend detail::Inside;

  explicit platform(detail::Handle handle) : Described(std::move(handle)) {}
};

inline platform device::get_platform() const { return get_info<info::device::platform>(); }

template <class Selector>
device detail::select_from(const std::vector<device>& devices, const Selector& selector) {
  const device* best = nullptr;
  int best_score = -1;
  for (const device& each : devices) {
    if (const int score = selector(each); score > best_score) {
      best = &each;
      best_score = score;
    }
  }
  if (best == nullptr) raise(errc::runtime, ask<const char*>(nullptr, "why_no_device"));
  return *best;
}

}  // namespace sycl

template <>
struct std::hash<sycl::device> : sycl::detail::HashByObject<sycl::device> {};
template <>
struct std::hash<sycl::platform> : sycl::detail::HashByObject<sycl::platform> {};
