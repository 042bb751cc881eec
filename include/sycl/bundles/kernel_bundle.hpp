// Kernels as objects. Each device image of a bundle has one kernel.
#pragma once

#include <memory>
#include <sycl/detail/entry.hpp>
#include <sycl/parallelism/specialisation.hpp>
#include <sycl/runtime/context.hpp>

namespace sycl {

template <bundle_state State>
class kernel_bundle;

class kernel_id : public detail::Reference<kernel_id> {
 public:
  const char* get_name() const noexcept { return detail::ask<const char*>(object(), "name"); }

 private:
  friend detail::Inside;

  explicit kernel_id(detail::Handle handle) : Reference(std::move(handle)) {}
};

template <class KernelName>
kernel_id get_kernel_id() {
  return detail::Inside::make<kernel_id>(detail::Handle::share(detail::get(
      detail::abi::weft_sycl_find_kernel_id, detail::this_unit(), detail::key_of<KernelName>())));
}

__WEFT_ON_DEMAND
std::vector<kernel_id> get_kernel_ids() {
  return detail::ask<std::vector<kernel_id>>(nullptr, "kernel_ids");
}

inline bool is_compatible(const std::vector<kernel_id>& ids, const device& with) {
  for (const kernel_id& each : ids) {
    if (!detail::ask<bool>(detail::object_of(each), "runs_on", detail::object_of(with)))
      return false;
  }
  return true;
}

template <class KernelName>
bool is_compatible(const device& with) {
  return is_compatible({get_kernel_id<KernelName>()}, with);
}

namespace detail {

template <auto& Name>
abi::Constant constant() {
  return {key_of<ConstantKey<Name>>(), &Name, this_unit(), sizeof(ConstantValue<Name>)};
}

template <auto& Name>
void set_constant(abi::Object* holder, const ConstantValue<Name>& value) {
  const abi::Constant which = constant<Name>();
  check(abi::weft_sycl_set_constant(holder, &which, __builtin_addressof(value)));
}

template <auto& Name>
ConstantValue<Name> get_constant(abi::Object* holder) {
  const abi::Constant which = constant<Name>();
  ConstantValue<Name> value = default_of(Name);
  check(abi::weft_sycl_get_constant(holder, &which, __builtin_addressof(value)));
  return value;
}

}  // namespace detail

class kernel : public detail::Described<kernel> {
 public:
  context get_context() const { return ask<context>("context"); }
  __WEFT_ON_DEMAND
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  using Described::get_info;
  template <class Param>
  typename Param::return_type get_info(const device& on) const {
    return ask<typename Param::return_type>(Param::weft_name, detail::object_of(on));
  }

 private:
  friend detail::Inside;

  explicit kernel(detail::Handle handle) : Described(std::move(handle)) {}
};

template <bundle_state State>
class device_image : public detail::Reference<device_image<State>> {
 public:
  bool has_kernel(const kernel_id& wanted) const noexcept {
    return detail::object_of(wanted) == this->object();
  }
  bool has_kernel(const kernel_id& wanted, const device& on) const noexcept {
    return has_kernel(wanted) && is_compatible({wanted}, on);
  }

 private:
  friend detail::Inside;

  explicit device_image(detail::Handle handle) : device_image::Reference(std::move(handle)) {}
};

template <bundle_state State>
class kernel_bundle : public detail::Reference<kernel_bundle<State>> {
  using Images = std::vector<device_image<State>>;
  template <bundle_state Given, bundle_state Wanted>
  using IfIn = std::enable_if_t<Given == Wanted>;

 public:
  using device_image_iterator = const device_image<State>*;

  bool empty() const noexcept { return images_->empty(); }
  device_image_iterator begin() const { return images_->data(); }
  device_image_iterator end() const { return begin() + images_->size(); }

  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept { return ask<context>("context"); }
  std::vector<device> get_devices() const noexcept { return ask<std::vector<device>>("devices"); }
  std::vector<kernel_id> get_kernel_ids() const {
    return ask<std::vector<kernel_id>>("kernel_ids");
  }

  bool has_kernel(const kernel_id& wanted) const noexcept {
    return ask<bool>("has_kernel", detail::object_of(wanted));
  }
  bool has_kernel(const kernel_id& wanted, const device& on) const noexcept {
    return has_kernel(wanted) && is_compatible({wanted}, on);
  }
  template <class KernelName>
  bool has_kernel() const noexcept {
    return has_kernel(get_kernel_id<KernelName>());
  }
  template <class KernelName>
  bool has_kernel(const device& on) const noexcept {
    return has_kernel(get_kernel_id<KernelName>(), on);
  }

  template <bundle_state Now = State, class = IfIn<Now, bundle_state::executable>>
  kernel get_kernel(const kernel_id& wanted) const {
    return ask<kernel>("kernel", detail::object_of(wanted));
  }
  template <class KernelName, bundle_state Now = State, class = IfIn<Now, bundle_state::executable>>
  kernel get_kernel() const {
    return get_kernel(get_kernel_id<KernelName>());
  }

  bool contains_specialization_constants() const noexcept { return ask<bool>("has_constants"); }
  bool native_specialization_constant() const noexcept {
    return contains_specialization_constants();
  }
  template <auto& Name>
  bool has_specialization_constant() const noexcept {
    const detail::abi::Constant which = detail::constant<Name>();
    return detail::get<bool>(detail::abi::weft_sycl_has_constant, this->object(), &which);
  }
  template <auto& Name, bundle_state Now = State, class = IfIn<Now, bundle_state::input>>
  void set_specialization_constant(detail::ConstantValue<Name> value) {
    detail::set_constant<Name>(this->object(), value);
  }
  template <auto& Name>
  detail::ConstantValue<Name> get_specialization_constant() const {
    return detail::get_constant<Name>(this->object());
  }

 private:
  friend detail::Inside;

  explicit kernel_bundle(detail::Handle handle)
      : kernel_bundle::Reference(std::move(handle)),
        images_(std::make_shared<const Images>(ask<Images>("kernel_ids"))) {}

  template <class T>
  T ask(const char* name, detail::abi::Object* other = nullptr) const {
    return detail::ask<T>(this->object(), name, other);
  }

  std::shared_ptr<const Images> images_;
};

template <int>
kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return ask<kernel_bundle<bundle_state::executable>>("bundle");
}

}  // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::HashByObject<sycl::kernel_id> {};
template <>
struct std::hash<sycl::kernel> : sycl::detail::HashByObject<sycl::kernel> {};
template <sycl::bundle_state State>
struct std::hash<sycl::device_image<State>>
    : sycl::detail::HashByObject<sycl::device_image<State>> {};
template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>>
    : sycl::detail::HashByObject<sycl::kernel_bundle<State>> {};
