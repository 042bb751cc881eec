// The atomic built-ins of CUDA 12.8, which name an order and a scope. As in atomics.h, the
// strongest of each serves on a CPU. For a GPU, the compiler reads them from each call.
#pragma once

#include "cache_hints.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __WEFT_ORDERED(Result, name, parameters, ...)              \
  template <class Pointer, class Value = __weft::Pointee<Pointer>> \
  __WEFT_DEVICE Result __nv_atomic_##name parameters {             \
    return __atomic_##name(at, __VA_ARGS__);                       \
  }
#define __WEFT_ORDERED_UPDATE(name)                                                               \
  __WEFT_ORDERED(Value, fetch_##name, (Pointer at, __weft::Pointee<Pointer> value, int, int = 0), \
                 value, __ATOMIC_SEQ_CST)                                                         \
  template <class Pointer>                                                                        \
  __WEFT_DEVICE void __nv_atomic_##name(Pointer at, __weft::Pointee<Pointer> value, int,          \
                                        int = 0) {                                                \
    __atomic_fetch_##name(at, value, __ATOMIC_SEQ_CST);                                           \
  }

__WEFT_ORDERED(void, load, (Pointer at, Value* result, int, int = 0), result, __ATOMIC_SEQ_CST)
__WEFT_ORDERED(Value, load_n, (Pointer at, int, int = 0), __ATOMIC_SEQ_CST)
__WEFT_ORDERED(void, store, (Pointer at, Value* value, int, int = 0), value, __ATOMIC_SEQ_CST)
__WEFT_ORDERED(void, store_n, (Pointer at, __weft::Pointee<Pointer> value, int, int = 0), value,
               __ATOMIC_SEQ_CST)
__WEFT_ORDERED(void, exchange, (Pointer at, Value* value, Value* before, int, int = 0), value,
               before, __ATOMIC_SEQ_CST)
__WEFT_ORDERED(Value, exchange_n, (Pointer at, __weft::Pointee<Pointer> value, int, int = 0), value,
               __ATOMIC_SEQ_CST)
__WEFT_ORDERED(bool, compare_exchange,
               (Pointer at, Value* expected, Value* value, bool, int, int, int = 0), expected,
               value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
__WEFT_ORDERED(bool, compare_exchange_n,
               (Pointer at, Value* expected, __weft::Pointee<Pointer> value, bool, int, int,
                int = 0),
               expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
__WEFT_ORDERED_UPDATE(add)
__WEFT_ORDERED_UPDATE(sub)
__WEFT_ORDERED_UPDATE(and)
__WEFT_ORDERED_UPDATE(or)
__WEFT_ORDERED_UPDATE(xor)
__WEFT_ORDERED_UPDATE(min)
__WEFT_ORDERED_UPDATE(max)

__WEFT_DEVICE void __nv_atomic_thread_fence(int, int = 0) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
