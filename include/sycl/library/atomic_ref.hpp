#pragma once

#include <sycl/library/atomic_operations.hpp>
#include <sycl/memory/access.hpp>

namespace sycl {

template <memory_order ReadModifyWriteOrder>
struct memory_order_traits;

template <>
struct memory_order_traits<memory_order::relaxed> {
  static constexpr memory_order read_order = memory_order::relaxed;
  static constexpr memory_order write_order = memory_order::relaxed;
};

template <>
struct memory_order_traits<memory_order::acq_rel> {
  static constexpr memory_order read_order = memory_order::acquire;
  static constexpr memory_order write_order = memory_order::release;
};

template <>
struct memory_order_traits<memory_order::seq_cst> {
  static constexpr memory_order read_order = memory_order::seq_cst;
  static constexpr memory_order write_order = memory_order::seq_cst;
};

namespace detail {

// The members of an atomic_ref, in layers by the types that have them.

template <class T, memory_order Order, memory_scope Scope>
class AtomicValue {
 public:
  using value_type = T;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = memory_order_traits<Order>::read_order;
  static constexpr memory_order default_write_order = memory_order_traits<Order>::write_order;
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  __WEFT_THIN explicit AtomicValue(T& object) : at_(&object) {}

  __WEFT_THIN bool is_lock_free() const noexcept { return true; }

  __WEFT_THIN void store(T operand, memory_order order = default_write_order,
                         memory_scope scope = Scope) const noexcept {
    atomically::store(at_, operand, order, scope);
  }
  __WEFT_THIN T load(memory_order order = default_read_order,
                     memory_scope scope = Scope) const noexcept {
    return atomically::load(at_, order, scope);
  }
  __WEFT_THIN operator T() const noexcept { return load(); }
  __WEFT_THIN T exchange(T operand, memory_order order = Order,
                         memory_scope scope = Scope) const noexcept {
    return atomically::exchange(at_, operand, order, scope);
  }

#define __WEFT_COMPARE(name)                                                                \
  __WEFT_THIN bool name(T& expected, T desired, memory_order success, memory_order failure, \
                        memory_scope scope = Scope) const noexcept {                        \
    return atomically::compare_exchange(at_, &expected, desired, success, failure, scope);  \
  }                                                                                         \
  __WEFT_THIN bool name(T& expected, T desired, memory_order order = Order,                 \
                        memory_scope scope = Scope) const noexcept {                        \
    return atomically::compare_exchange(at_, &expected, desired, order, order, scope);      \
  }
  __WEFT_COMPARE(compare_exchange_weak)
  __WEFT_COMPARE(compare_exchange_strong)
#undef __WEFT_COMPARE

 protected:
  T* at_;
};

#define __WEFT_FETCH(name, Operand, value)                                                    \
  __WEFT_THIN T name(Operand operand, memory_order order = Order, memory_scope scope = Scope) \
      const noexcept {                                                                        \
    return atomically::name(this->at_, value, order, scope);                                  \
  }
#define __WEFT_ASSIGN(OP, name, Operand)                           \
  __WEFT_THIN T operator OP## = (Operand operand) const noexcept { \
    return this->name(operand) OP operand;                         \
  }
#define __WEFT_STEPS                                                          \
  __WEFT_THIN T operator++(int) const noexcept { return this->fetch_add(1); } \
  __WEFT_THIN T operator--(int) const noexcept { return this->fetch_sub(1); } \
  __WEFT_THIN T operator++() const noexcept { return *this += 1; }            \
  __WEFT_THIN T operator--() const noexcept { return *this -= 1; }

template <class T, memory_order Order, memory_scope Scope>
class AtomicNumber : public AtomicValue<T, Order, Scope> {
  /// Sums of integers wrap around.
  using Sum = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                          std::remove_cv<T>>::type;

 public:
  using difference_type = T;
  using AtomicValue<T, Order, Scope>::AtomicValue;

  __WEFT_FETCH(fetch_add, T, operand)
  __WEFT_FETCH(fetch_sub, T, operand)
  __WEFT_FETCH(fetch_min, T, operand)
  __WEFT_FETCH(fetch_max, T, operand)
  __WEFT_THIN T operator+=(T operand) const noexcept {
    return static_cast<T>(static_cast<Sum>(fetch_add(operand)) + static_cast<Sum>(operand));
  }
  __WEFT_THIN T operator-=(T operand) const noexcept {
    return static_cast<T>(static_cast<Sum>(fetch_sub(operand)) - static_cast<Sum>(operand));
  }
};

template <class T, memory_order Order, memory_scope Scope>
class AtomicInteger : public AtomicNumber<T, Order, Scope> {
 public:
  using AtomicNumber<T, Order, Scope>::AtomicNumber;

  __WEFT_FETCH(fetch_and, T, operand)
  __WEFT_FETCH(fetch_or, T, operand)
  __WEFT_FETCH(fetch_xor, T, operand)
  __WEFT_ASSIGN(&, fetch_and, T)
  __WEFT_ASSIGN(|, fetch_or, T)
  __WEFT_ASSIGN(^, fetch_xor, T)
  __WEFT_STEPS
};

template <class T, memory_order Order, memory_scope Scope>
class AtomicPointer : public AtomicValue<T, Order, Scope> {
 public:
  using difference_type = std::ptrdiff_t;
  using AtomicValue<T, Order, Scope>::AtomicValue;

  __WEFT_FETCH(fetch_add, difference_type, bytes_of(operand))
  __WEFT_FETCH(fetch_sub, difference_type, bytes_of(operand))
  __WEFT_ASSIGN(+, fetch_add, difference_type)
  __WEFT_ASSIGN(-, fetch_sub, difference_type)
  __WEFT_STEPS

 private:
  static __WEFT_THIN difference_type bytes_of(difference_type elements) noexcept {
    return elements * static_cast<difference_type>(sizeof(std::remove_pointer_t<T>));
  }
};

#undef __WEFT_STEPS
#undef __WEFT_ASSIGN
#undef __WEFT_FETCH

template <class T, memory_order Order, memory_scope Scope>
using AtomicMembers =
    std::conditional_t<std::is_pointer_v<T>, AtomicPointer<T, Order, Scope>,
                       std::conditional_t<std::is_integral_v<T>, AtomicInteger<T, Order, Scope>,
                                          AtomicNumber<T, Order, Scope>>>;

}  // namespace detail

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref : public detail::AtomicMembers<T, DefaultOrder, DefaultScope> {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "sycl::atomic_ref takes integers of 32 or 64 bits, float, double and pointers");
  static_assert(AddressSpace != access::address_space::private_space &&
                    AddressSpace != access::address_space::constant_space,
                "sycl::atomic_ref takes global_space, local_space or generic_space");

 public:
  __WEFT_THIN explicit atomic_ref(T& object)
      : detail::AtomicMembers<T, DefaultOrder, DefaultScope>(object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  __WEFT_THIN T operator=(T desired) const noexcept {
    this->store(desired);
    return desired;
  }
};

}  // namespace sycl
