// What all of SYCL's atomics rest on.
#pragma once

#include <sycl/detail/intrinsics.hpp>
#include <sycl/library/memory_model.hpp>
#include <type_traits>

namespace sycl {
namespace detail {

__WEFT_THIN constexpr int order_of(memory_order order) {
  return order == memory_order::relaxed ? __ATOMIC_RELAXED : static_cast<int>(order) + 1;
}
static_assert(order_of(memory_order::acquire) == __ATOMIC_ACQUIRE &&
              order_of(memory_order::seq_cst) == __ATOMIC_SEQ_CST);

#ifdef __SYCL_DEVICE_ONLY__
__WEFT_THIN int scope_of(memory_scope scope) {
  return scope <= memory_scope::work_group ? __MEMORY_SCOPE_WRKGRP
         : scope == memory_scope::device   ? __MEMORY_SCOPE_DEVICE
                                           : __MEMORY_SCOPE_SYSTEM;
}

// Each order or scope that is possible at run time costs a copy of the operation, and most are all
// the same to a CPU.
__WEFT_THIN int order_of_update(memory_order order) {
  return __weft_architecture() == 0 && order != memory_order::relaxed ? __ATOMIC_SEQ_CST
                                                                      : order_of(order);
}
__WEFT_THIN int scope_of_access(memory_scope scope) {
  return __weft_architecture() == 0 ? __MEMORY_SCOPE_SYSTEM : scope_of(scope);
}

#define __WEFT_ATOMIC(name, ...) __scoped_atomic_##name(__VA_ARGS__, scope_of_access(scope))
#else
constexpr int order_of_update(memory_order) { return __ATOMIC_SEQ_CST; }

#define __WEFT_ATOMIC(name, ...) (static_cast<void>(scope), __atomic_##name(__VA_ARGS__))
#endif

namespace atomically {

template <class T>
__WEFT_THIN T load(T* at, memory_order order, memory_scope scope) noexcept {
  T value;
  __WEFT_ATOMIC(load, at, &value, order_of_update(order));
  return value;
}

template <class T>
__WEFT_THIN void store(T* at, T value, memory_order order, memory_scope scope) noexcept {
  __WEFT_ATOMIC(store, at, &value, order_of(order));
}

template <class T>
__WEFT_THIN T exchange(T* at, T value, memory_order order, memory_scope scope) noexcept {
  T before;
  __WEFT_ATOMIC(exchange, at, &value, &before, order_of_update(order));
  return before;
}

template <class T>
__WEFT_THIN bool compare_exchange(T* at, T* expected, T value, memory_order success,
                                  memory_order failure, memory_scope scope) noexcept {
  // One that fails only reads.
  if (failure == memory_order::release) failure = memory_order::relaxed;
  if (failure == memory_order::acq_rel) failure = memory_order::acquire;
  return __WEFT_ATOMIC(compare_exchange, at, expected, &value, false, order_of_update(success),
                       order_of_update(failure));
}

#define __WEFT_UPDATE(name, ...)                                                                \
  template <class T, class Operand>                                                             \
  __WEFT_THIN T name(T* at, Operand operand, memory_order order, memory_scope scope) noexcept { \
    __VA_ARGS__                                                                                 \
  }
#define __WEFT_BUILT_IN(name) return __WEFT_ATOMIC(name, at, operand, order_of_update(order));

__WEFT_UPDATE(fetch_and, __WEFT_BUILT_IN(fetch_and))
__WEFT_UPDATE(fetch_or, __WEFT_BUILT_IN(fetch_or))
__WEFT_UPDATE(fetch_xor, __WEFT_BUILT_IN(fetch_xor))

#ifdef __clang__
__WEFT_UPDATE(fetch_add, __WEFT_BUILT_IN(fetch_add))
__WEFT_UPDATE(fetch_sub, __WEFT_BUILT_IN(fetch_sub))
__WEFT_UPDATE(fetch_min, __WEFT_BUILT_IN(fetch_min))
__WEFT_UPDATE(fetch_max, __WEFT_BUILT_IN(fetch_max))
#else
#define __WEFT_BY_SWAPS(after)                                                    \
  T before = load(at, order, scope);                                              \
  while (!compare_exchange<T>(at, &before, after, order, order, scope)) continue; \
  return before;
#define __WEFT_SUM(name, after)                \
  if constexpr (std::is_floating_point_v<T>) { \
    __WEFT_BY_SWAPS(after)                     \
  } else {                                     \
    __WEFT_BUILT_IN(name)                      \
  }

__WEFT_UPDATE(fetch_add, __WEFT_SUM(fetch_add, before + operand))
__WEFT_UPDATE(fetch_sub, __WEFT_SUM(fetch_sub, before - operand))
__WEFT_UPDATE(fetch_min, __WEFT_BY_SWAPS(operand < before ? operand : before))
__WEFT_UPDATE(fetch_max, __WEFT_BY_SWAPS(before < operand ? operand : before))

#undef __WEFT_SUM
#undef __WEFT_BY_SWAPS
#endif

#undef __WEFT_BUILT_IN
#undef __WEFT_UPDATE
#undef __WEFT_ATOMIC

}  // namespace atomically
}  // namespace detail

__WEFT_THIN void atomic_fence(memory_order order, [[maybe_unused]] memory_scope scope) {
#ifdef __SYCL_DEVICE_ONLY__
  __scoped_atomic_thread_fence(detail::order_of(order), detail::scope_of(scope));
#else
  __atomic_thread_fence(detail::order_of(order));
#endif
}

}  // namespace sycl
