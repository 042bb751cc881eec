// From SYCL's objects to native handles, and back.
#pragma once

#include <sycl/commands/queue.hpp>
#include <sycl/runtime/backend_traits.hpp>

namespace sycl {
namespace detail {

template <class T>
T on_backend(backend wanted, T object) {
  if (object.get_backend() != wanted) {
    raise(errc::backend_mismatch, "the object belongs to another backend");
  }
  return object;
}

}  // namespace detail

/// The handle is the object's, and lasts as long. A queue has one only if it is in order.
template <backend Backend, class T>
backend_return_t<Backend, T> get_native(const T& of) {
  return detail::ask<backend_return_t<Backend, T>>(
      detail::object_of(detail::on_backend(Backend, of)), "native");
}

template <backend Backend>
device make_device(const backend_input_t<Backend, device>& ordinal) {
  const std::vector<device> devices = detail::on_backend(Backend, platform()).get_devices();
  if (static_cast<size_t>(ordinal) >= devices.size()) {
    detail::raise(errc::invalid, "CUDA has no device with this ordinal");
  }
  return devices[static_cast<size_t>(ordinal)];
}

/// These two do not need the native handle to last.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& stream, const context& in,
                 const async_handler& on_errors = {}) {
  const context checked = detail::on_backend(Backend, in);
  return detail::Inside::make<queue>(
      detail::Handle::make(detail::abi::weft_sycl_view_stream, static_cast<void*>(stream),
                           detail::object_of(checked), detail::callback_for(on_errors)));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& in) {
  return detail::Inside::make<event>(
      detail::Handle::make(detail::abi::weft_sycl_view_event, static_cast<void*>(native),
                           detail::object_of(detail::on_backend(Backend, in))));
}

}  // namespace sycl
