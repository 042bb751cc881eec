// The atomics of SYCL 1.2.1.
#pragma once

#include <sycl/library/atomic_operations.hpp>
#include <sycl/memory/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space AddressSpace = access::address_space::global_space>
class atomic {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "sycl::atomic takes integers of 32 or 64 bits, and float");

  static constexpr memory_order relaxed = memory_order::relaxed;
  static constexpr memory_scope scope = AddressSpace == access::address_space::local_space
                                            ? memory_scope::work_group
                                            : memory_scope::device;
  template <class U>
  using IfInteger = std::enable_if_t<std::is_integral_v<U>, int>;

 public:
  template <class Pointee, access::decorated IsDecorated>
  __WEFT_THIN atomic(multi_ptr<Pointee, AddressSpace, IsDecorated> pointer)
      : at_(reinterpret_cast<T*>(pointer.get())) {}

  __WEFT_THIN void store(T operand, memory_order order = relaxed) {
    detail::atomically::store(at_, operand, order, scope);
  }
  __WEFT_THIN T load(memory_order order = relaxed) const {
    return detail::atomically::load(at_, order, scope);
  }
  __WEFT_THIN T exchange(T operand, memory_order order = relaxed) {
    return detail::atomically::exchange(at_, operand, order, scope);
  }
  template <class U = T, IfInteger<U> = 0>
  __WEFT_THIN bool compare_exchange_strong(T& expected, T desired, memory_order success = relaxed,
                                           memory_order failure = relaxed) {
    return detail::atomically::compare_exchange(at_, &expected, desired, success, failure, scope);
  }

#define __WEFT_EACH_FETCH(DEFINE) \
  DEFINE(fetch_add)               \
  DEFINE(fetch_sub)               \
  DEFINE(fetch_and)               \
  DEFINE(fetch_or)                \
  DEFINE(fetch_xor)               \
  DEFINE(fetch_min)               \
  DEFINE(fetch_max)
#define __WEFT_MEMBER(name)                                      \
  template <class U = T, IfInteger<U> = 0>                       \
  __WEFT_THIN T name(T operand, memory_order order = relaxed) {  \
    return detail::atomically::name(at_, operand, order, scope); \
  }
  __WEFT_EACH_FETCH(__WEFT_MEMBER)
#undef __WEFT_MEMBER

 private:
  T* at_;
};

template <class T, access::address_space Space>
__WEFT_THIN T atomic_load(atomic<T, Space> object, memory_order order = memory_order::relaxed) {
  return object.load(order);
}

template <class T, access::address_space Space>
__WEFT_THIN void atomic_store(atomic<T, Space> object, std::remove_cv_t<T> operand,
                              memory_order order = memory_order::relaxed) {
  object.store(operand, order);
}

template <class T, access::address_space Space>
__WEFT_THIN bool atomic_compare_exchange_strong(atomic<T, Space> object, T& expected,
                                                std::remove_cv_t<T> desired,
                                                memory_order success = memory_order::relaxed,
                                                memory_order failure = memory_order::relaxed) {
  return object.compare_exchange_strong(expected, desired, success, failure);
}

#define __WEFT_NON_MEMBER(name)                                                     \
  template <class T, access::address_space Space>                                   \
  __WEFT_THIN T atomic_##name(atomic<T, Space> object, std::remove_cv_t<T> operand, \
                              memory_order order = memory_order::relaxed) {         \
    return object.name(operand, order);                                             \
  }
__WEFT_NON_MEMBER(exchange)
__WEFT_EACH_FETCH(__WEFT_NON_MEMBER)
#undef __WEFT_NON_MEMBER
#undef __WEFT_EACH_FETCH

}  // namespace sycl
