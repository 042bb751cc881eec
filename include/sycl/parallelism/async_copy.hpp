// Copies between global and local memory that a whole group shares.
#pragma once

#include <sycl/memory/access.hpp>
#include <sycl/parallelism/position.hpp>

namespace sycl {

template <class T, access::address_space Space, access::decorated IsDecorated>
class multi_ptr;

namespace detail {
template <int D>
class AsyncCopies;
}

/// Each work-item has done its share by the time it gets one, so waiting is a barrier.
class device_event {
 public:
  __WEFT_THIN void wait() noexcept { __weft_barrier(); }

 private:
  template <int D>
  friend class detail::AsyncCopies;

  __WEFT_THIN device_event() noexcept {}
};

namespace detail {

template <int D>
class AsyncCopies {
  template <class T, access::decorated IsDecorated>
  using Local = multi_ptr<T, access::address_space::local_space, IsDecorated>;
  template <class T, access::decorated IsDecorated>
  using Global = multi_ptr<T, access::address_space::global_space, IsDecorated>;
  template <class To, class From>
  using EventIfAlike =
      std::enable_if_t<std::is_same_v<To, std::remove_const_t<From>>, device_event>;

 public:
  template <class To, class From, access::decorated A, access::decorated B>
  __WEFT_THIN EventIfAlike<To, From> async_work_group_copy(Local<To, A> to, Global<From, B> from,
                                                           size_t count,
                                                           size_t from_stride = 1) const noexcept {
    return copy<To>(to.get(), 1, from.get(), from_stride, count);
  }
  template <class To, class From, access::decorated A, access::decorated B>
  __WEFT_THIN EventIfAlike<To, From> async_work_group_copy(Global<To, A> to, Local<From, B> from,
                                                           size_t count,
                                                           size_t to_stride = 1) const noexcept {
    return copy<To>(to.get(), to_stride, from.get(), 1, count);
  }

  template <class... Events>
  __WEFT_THIN void wait_for(Events...) const noexcept {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device_events");
    __weft_barrier();
  }

 private:
  template <class T>
  static __WEFT_THIN device_event copy(T* to, size_t to_stride, const T* from, size_t from_stride,
                                       size_t count) noexcept {
    for (size_t at = Here<D>::rank(); at < count; at += Here<D>::items()) {
      to[at * to_stride] = from[at * from_stride];
    }
    return {};
  }
};

}  // namespace detail
}  // namespace sycl
