// Unified shared memory. Each function has a plain form, which counts bytes, and a typed one.
#pragma once

#include <sycl/commands/queue.hpp>

namespace sycl {
namespace detail {

/// For whom memory is. `on` is null for the host's.
template <class T>
T* allocate(usm::alloc kind, size_t alignment, size_t count, const device* on, const context& in) {
  using Unit = std::conditional_t<std::is_void_v<T>, char, T>;
  if ((alignment & (alignment - 1)) != 0) return nullptr;
  return static_cast<T*>(get<void*>(abi::weft_sycl_allocate, static_cast<abi::Usm>(kind),
                                    bytes_of(range<1>(count), sizeof(Unit)),
                                    alignment > alignof(Unit) ? alignment : alignof(Unit),
                                    on != nullptr ? object_of(*on) : nullptr, object_of(in)));
}

}  // namespace detail

template <class T = void>
T* aligned_alloc(size_t alignment, size_t count, const device& on, const context& in,
                 usm::alloc kind, const property_list& = {}) {
  return detail::allocate<T>(kind, alignment, count, &on, in);
}
template <class T = void>
T* aligned_alloc(size_t alignment, size_t count, const queue& of, usm::alloc kind,
                 const property_list& = {}) {
  return sycl::aligned_alloc<T>(alignment, count, of.get_device(), of.get_context(), kind);
}
template <class T = void>
T* malloc(size_t count, const device& on, const context& in, usm::alloc kind,
          const property_list& = {}) {
  return sycl::aligned_alloc<T>(0, count, on, in, kind);
}
template <class T = void>
T* malloc(size_t count, const queue& of, usm::alloc kind, const property_list& = {}) {
  return sycl::aligned_alloc<T>(0, count, of, kind);
}

#define __WEFT_FOR_QUEUE(kind)                                                 \
  template <class T = void>                                                    \
  T* aligned_alloc_##kind(size_t alignment, size_t count, const queue& of,     \
                          const property_list& = {}) {                         \
    return sycl::aligned_alloc<T>(alignment, count, of, usm::alloc::kind);     \
  }                                                                            \
  template <class T = void>                                                    \
  T* malloc_##kind(size_t count, const queue& of, const property_list& = {}) { \
    return sycl::aligned_alloc<T>(0, count, of, usm::alloc::kind);             \
  }
#define __WEFT_FOR_DEVICE(kind)                                                                    \
  template <class T = void>                                                                        \
  T* aligned_alloc_##kind(size_t alignment, size_t count, const device& on, const context& in,     \
                          const property_list& = {}) {                                             \
    return sycl::aligned_alloc<T>(alignment, count, on, in, usm::alloc::kind);                     \
  }                                                                                                \
  template <class T = void>                                                                        \
  T* malloc_##kind(size_t count, const device& on, const context& in, const property_list& = {}) { \
    return sycl::aligned_alloc<T>(0, count, on, in, usm::alloc::kind);                             \
  }
__WEFT_FOR_QUEUE(host)
__WEFT_FOR_QUEUE(device)
__WEFT_FOR_QUEUE(shared)
__WEFT_FOR_DEVICE(device)
__WEFT_FOR_DEVICE(shared)
#undef __WEFT_FOR_DEVICE
#undef __WEFT_FOR_QUEUE

template <class T = void>
T* aligned_alloc_host(size_t alignment, size_t count, const context& in,
                      const property_list& = {}) {
  return detail::allocate<T>(usm::alloc::host, alignment, count, nullptr, in);
}
template <class T = void>
T* malloc_host(size_t count, const context& in, const property_list& = {}) {
  return aligned_alloc_host<T>(0, count, in);
}

inline void free(void* memory, const context& in) {
  detail::check(detail::abi::weft_sycl_free(memory, detail::object_of(in)));
}
inline void free(void* memory, const queue& of) { sycl::free(memory, of.get_context()); }

inline usm::alloc get_pointer_type(const void* memory, const context& in) {
  detail::abi::Usm kind{};
  detail::check(detail::abi::weft_sycl_find_memory(memory, detail::object_of(in), &kind, nullptr));
  return static_cast<usm::alloc>(kind);
}

inline device get_pointer_device(const void* memory, const context& in) {
  detail::abi::Usm kind{};
  return detail::Inside::make<device>(detail::Handle::share(
      detail::get(detail::abi::weft_sycl_find_memory, memory, detail::object_of(in), &kind)));
}

}  // namespace sycl
