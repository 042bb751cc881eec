// What all of SYCL's atomics rest on. A CPU loses little by serving every request with the
// strongest order. For a GPU, the compiler knows these functions by name, and gives each call the
// orders and the scope in its last arguments.
#pragma once

#include <sycl/library/memory_model.hpp>
#include <type_traits>

#ifdef __SYCL_DEVICE_ONLY__
#define __WEFT_KNOWN_BY_NAME inline __attribute__((nodebug))
#else
#define __WEFT_KNOWN_BY_NAME inline
#endif

template <class T>
__WEFT_KNOWN_BY_NAME T __weft_atomic_load(T* at, sycl::memory_order, sycl::memory_scope) noexcept {
  T value;
  __atomic_load(at, &value, __ATOMIC_SEQ_CST);
  return value;
}

template <class T>
__WEFT_KNOWN_BY_NAME void __weft_atomic_store(T* at, T value, sycl::memory_order order,
                                              sycl::memory_scope) noexcept {
  if (order == sycl::memory_order::seq_cst) {
    __atomic_store(at, &value, __ATOMIC_SEQ_CST);
  } else {
    __atomic_store(at, &value, __ATOMIC_RELEASE);
  }
}

template <class T>
__WEFT_KNOWN_BY_NAME T __weft_atomic_exchange(T* at, T value, sycl::memory_order,
                                              sycl::memory_scope) noexcept {
  T before;
  __atomic_exchange(at, &value, &before, __ATOMIC_SEQ_CST);
  return before;
}

template <class T>
__WEFT_KNOWN_BY_NAME bool __weft_atomic_compare(T* at, T* expected, T value, sycl::memory_order,
                                                sycl::memory_order, sycl::memory_scope) noexcept {
  return __atomic_compare_exchange(at, expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

#define __WEFT_UPDATE(name, ...)                                                          \
  template <class T, class Operand>                                                       \
  __WEFT_KNOWN_BY_NAME T __weft_atomic_##name(T* at, Operand operand, sycl::memory_order, \
                                              sycl::memory_scope) noexcept {              \
    __VA_ARGS__                                                                           \
  }
#define __WEFT_BUILT_IN(name) return __atomic_##name(at, operand, __ATOMIC_SEQ_CST);

__WEFT_UPDATE(fetch_and, __WEFT_BUILT_IN(fetch_and))
__WEFT_UPDATE(fetch_or, __WEFT_BUILT_IN(fetch_or))
__WEFT_UPDATE(fetch_xor, __WEFT_BUILT_IN(fetch_xor))

#ifdef __clang__
__WEFT_UPDATE(fetch_add, __WEFT_BUILT_IN(fetch_add))
__WEFT_UPDATE(fetch_sub, __WEFT_BUILT_IN(fetch_sub))
__WEFT_UPDATE(fetch_min, __WEFT_BUILT_IN(fetch_min))
__WEFT_UPDATE(fetch_max, __WEFT_BUILT_IN(fetch_max))
#else
#define __WEFT_BY_SWAPS(after)                                                \
  T before = __weft_atomic_load(at, {}, {});                                  \
  while (!__weft_atomic_compare<T>(at, &before, after, {}, {}, {})) continue; \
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

__WEFT_KNOWN_BY_NAME void __weft_atomic_fence(sycl::memory_order order,
                                              sycl::memory_scope scope) noexcept {
  if (order == sycl::memory_order::relaxed) return;
  // On a CPU, one thread runs a whole group.
  if (order == sycl::memory_order::seq_cst && scope > sycl::memory_scope::work_group) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  } else {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
  }
}

namespace sycl {

__WEFT_THIN void atomic_fence(memory_order order, memory_scope scope) {
  __weft_atomic_fence(order, scope);
}

}  // namespace sycl
