// Getting, joining and building kernel bundles.
#pragma once

#include <sycl/bundles/kernel_bundle.hpp>

namespace sycl {
namespace detail {

using Devices = std::vector<device>;
using KernelIds = std::vector<kernel_id>;

template <class First, class Second>
std::vector<abi::Object*> objects_of(const std::vector<First>& first,
                                     const std::vector<Second>& second) {
  std::vector<abi::Object*> objects = objects_of(first);
  for (const Second& each : second) objects.push_back(object_of(each));
  return objects;
}

template <bundle_state State, class Kernel>
kernel_bundle<State> make_bundle(const context& in, const Devices& devices,
                                 const std::vector<Kernel>& kernels, bool takes_all) {
  const std::vector<abi::Object*> parts = objects_of(devices, kernels);
  return Inside::make<kernel_bundle<State>>(Handle::make(abi::weft_sycl_make_bundle, object_of(in),
                                                         static_cast<int>(State), parts.data(),
                                                         parts.size(), takes_all));
}

template <bundle_state State, bundle_state Before>
kernel_bundle<State> build_bundle(const std::vector<kernel_bundle<Before>>& bundles,
                                  const Devices* devices) {
  const std::vector<abi::Object*> parts = objects_of(bundles, devices ? *devices : Devices());
  return Inside::make<kernel_bundle<State>>(
      Handle::make(abi::weft_sycl_build_bundle, static_cast<int>(State), parts.data(), parts.size(),
                   devices != nullptr, State == Before));
}

template <class Selector, bundle_state State>
using IfImageSelector = std::enable_if_t<std::is_invocable_v<Selector, const device_image<State>&>>;

using InputBundle = kernel_bundle<bundle_state::input>;
using ObjectBundle = kernel_bundle<bundle_state::object>;
using ExecutableBundle = kernel_bundle<bundle_state::executable>;

}  // namespace detail

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in, const detail::Devices& devices) {
  return detail::make_bundle<State>(in, devices, detail::KernelIds(), /*takes_all=*/true);
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in, const detail::Devices& devices,
                                       const detail::KernelIds& ids) {
  return detail::make_bundle<State>(in, devices, ids, /*takes_all=*/false);
}
template <bundle_state State, class Selector, class = detail::IfImageSelector<Selector, State>>
kernel_bundle<State> get_kernel_bundle(const context& in, const detail::Devices& devices,
                                       Selector selector) {
  std::vector<device_image<State>> chosen;
  for (const kernel_id& each :
       get_kernel_bundle<bundle_state::input>(in, devices).get_kernel_ids()) {
    const auto image =
        detail::Inside::make<device_image<State>>(detail::Handle::share(detail::object_of(each)));
    if (selector(image)) chosen.push_back(image);
  }
  return detail::make_bundle<State>(in, devices, chosen, /*takes_all=*/false);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in, const detail::Devices& devices) {
  return get_kernel_bundle<State>(in, devices, detail::KernelIds{get_kernel_id<KernelName>()});
}

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in) {
  return get_kernel_bundle<State>(in, in.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in, const detail::KernelIds& ids) {
  return get_kernel_bundle<State>(in, in.get_devices(), ids);
}
template <bundle_state State, class Selector, class = detail::IfImageSelector<Selector, State>>
kernel_bundle<State> get_kernel_bundle(const context& in, Selector selector) {
  return get_kernel_bundle<State>(in, in.get_devices(), selector);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& in) {
  return get_kernel_bundle<KernelName, State>(in, in.get_devices());
}

// Every kernel can be had in every state, and an input bundle costs no build.
template <bundle_state State>
bool has_kernel_bundle(const context& in, const detail::Devices& devices) {
  return !get_kernel_bundle<bundle_state::input>(in, devices).empty();
}
template <bundle_state State>
bool has_kernel_bundle(const context& in, const detail::Devices& devices,
                       const detail::KernelIds& ids) {
  const auto all = get_kernel_bundle<bundle_state::input>(in, devices);
  for (const kernel_id& each : ids) {
    if (!all.has_kernel(each)) return false;
  }
  return true;
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context& in, const detail::Devices& devices) {
  return has_kernel_bundle<State>(in, devices, detail::KernelIds{get_kernel_id<KernelName>()});
}
template <bundle_state State>
bool has_kernel_bundle(const context& in) {
  return has_kernel_bundle<State>(in, in.get_devices());
}
template <bundle_state State>
bool has_kernel_bundle(const context& in, const detail::KernelIds& ids) {
  return has_kernel_bundle<State>(in, in.get_devices(), ids);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context& in) {
  return has_kernel_bundle<KernelName, State>(in, in.get_devices());
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles) {
  return detail::build_bundle<State>(bundles, nullptr);
}

__WEFT_ON_DEMAND
detail::ObjectBundle compile(const detail::InputBundle& input, const detail::Devices& devices,
                             const property_list& = {}) {
  return detail::build_bundle<bundle_state::object>(std::vector{input}, &devices);
}
__WEFT_ON_DEMAND
detail::ObjectBundle compile(const detail::InputBundle& input, const property_list& = {}) {
  return compile(input, input.get_devices());
}

__WEFT_ON_DEMAND
detail::ExecutableBundle link(const std::vector<detail::ObjectBundle>& objects,
                              const detail::Devices& devices, const property_list& = {}) {
  return detail::build_bundle<bundle_state::executable>(objects, &devices);
}
__WEFT_ON_DEMAND
detail::ExecutableBundle link(const std::vector<detail::ObjectBundle>& objects,
                              const property_list& = {}) {
  return detail::build_bundle<bundle_state::executable>(objects, nullptr);
}
__WEFT_ON_DEMAND
detail::ExecutableBundle link(const detail::ObjectBundle& object, const detail::Devices& devices,
                              const property_list& = {}) {
  return link(std::vector{object}, devices);
}
__WEFT_ON_DEMAND
detail::ExecutableBundle link(const detail::ObjectBundle& object, const property_list& = {}) {
  return link(std::vector{object});
}

__WEFT_ON_DEMAND
detail::ExecutableBundle build(const detail::InputBundle& input, const detail::Devices& devices,
                               const property_list& = {}) {
  return detail::build_bundle<bundle_state::executable>(std::vector{input}, &devices);
}
__WEFT_ON_DEMAND
detail::ExecutableBundle build(const detail::InputBundle& input, const property_list& = {}) {
  return build(input, input.get_devices());
}

}  // namespace sycl
