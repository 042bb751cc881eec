// What a host task or a native command can learn of the queue that it runs on.
#pragma once

#include <sycl/memory/buffer.hpp>
#include <sycl/runtime/backend_traits.hpp>

namespace sycl {

class interop_handle {
 public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return detail::ask<backend>(object_, "backend"); }

  /// A stream of this command's own, which lasts for the call.
  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    require(Backend);
    return detail::ask<backend_return_t<Backend, queue>>(object_, "native_queue");
  }
  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    require(Backend);
    return detail::ask<backend_return_t<Backend, device>>(object_, "native");
  }

  /// The buffer's address on the queue's device.
  template <backend Backend, class T, int Dimensions, access_mode Mode, target Target,
            access::placeholder Placeholder>
  auto get_native_mem(const accessor<T, Dimensions, Mode, Target, Placeholder>& of) const {
    require(Backend);
    return detail::ask<detail::ValueIn<T, Mode>*>(object_, "address_of", detail::object_of(of));
  }

 private:
  friend detail::Inside;

  explicit interop_handle(detail::abi::Object* object) : object_(object) {}
  detail::abi::Object* object() const { return object_; }

  void require(backend wanted) const {
    if (wanted != get_backend()) {
      detail::raise(errc::backend_mismatch, "the queue belongs to another backend");
    }
  }

  detail::abi::Object* object_;
};

}  // namespace sycl
