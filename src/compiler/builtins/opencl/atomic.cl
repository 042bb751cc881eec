// Atomic functions, of OpenCL C 1.x and of 3.0.

#include "overloads.h"

// One thread runs a whole group, so local memory needs no ordering. In global memory the strongest
// order serves every request, and programs that build locks from 1.x atomics rely on it.
#define ORDER_local __ATOMIC_RELAXED
#define ORDER_global __ATOMIC_SEQ_CST
// Kernel IR has one space for private and generic pointers, and so one name for their functions.
#define ORDER_private ORDER_global

// clang-format off
#define EACH_INTEGER(F, ...) F(int, __VA_ARGS__) F(uint, __VA_ARGS__) \
                             F(long, __VA_ARGS__) F(ulong, __VA_ARGS__)
#define EACH_UPDATE(F, ...) F(add, __VA_ARGS__) F(sub, __VA_ARGS__) F(and, __VA_ARGS__) \
                            F(or, __VA_ARGS__) F(xor, __VA_ARGS__) F(min, __VA_ARGS__) \
                            F(max, __VA_ARGS__)
// clang-format on

#define PLAIN_UPDATE(operation, prefix, T, space)                         \
  BUILTIN T prefix##operation(volatile space T* p, T value) {             \
    return __atomic_fetch_##operation((space T*)p, value, ORDER_##space); \
  }

#define PLAIN_ATOMICS(T, prefix, space)                                              \
  EACH_UPDATE(PLAIN_UPDATE, prefix, T, space)                                        \
  BUILTIN T prefix##inc(volatile space T* p) { return prefix##add(p, (T)1); }        \
  BUILTIN T prefix##dec(volatile space T* p) { return prefix##sub(p, (T)1); }        \
  BUILTIN T prefix##xchg(volatile space T* p, T value) {                             \
    return __atomic_exchange_n((space T*)p, value, ORDER_##space);                   \
  }                                                                                  \
  BUILTIN T prefix##cmpxchg(volatile space T* p, T expected, T value) {              \
    __atomic_compare_exchange_n((space T*)p, &expected, value, false, ORDER_##space, \
                                ORDER_##space);                                      \
    return expected;                                                                 \
  }

// A function of 3.0 in its three forms. `parameters` and `orders` are lists in parentheses.
#define DEFINE(Result, name, parameters, ...) BUILTIN Result name parameters __VA_ARGS__
#define WITH_ORDERS(Result, name, parameters, orders, ...)                     \
  DEFINE(Result, name, parameters, __VA_ARGS__)                                \
  DEFINE(Result, name##_explicit, (LIST parameters, LIST orders), __VA_ARGS__) \
  DEFINE(Result, name##_explicit, (LIST parameters, LIST orders, memory_scope scope), __VA_ARGS__)
#define ORDERED(Result, name, parameters, ...) \
  WITH_ORDERS(Result, name, parameters, (memory_order order), __VA_ARGS__)

#define ATOMIC(T, space) volatile space atomic_##T* p

#define FETCH(operation, T, Operand, space)                               \
  ORDERED(T, atomic_fetch_##operation, (ATOMIC(T, space), Operand value), \
          { return __atomic_fetch_##operation((space T*)p, value, ORDER_##space); })
#define FETCHES(T, space) EACH_UPDATE(FETCH, T, T, space)

#define COMPARE_EXCHANGE(expected_space, strength, T, Bits, space)                              \
  WITH_ORDERS(bool, atomic_compare_exchange_##strength,                                         \
              (ATOMIC(T, space), expected_space T * expected, T value),                         \
              (memory_order success, memory_order failure), {                                   \
                Bits seen = as_##Bits(*expected);                                               \
                if (__atomic_compare_exchange_n((space Bits*)p, &seen, as_##Bits(value), false, \
                                                ORDER_##space, ORDER_##space)) {                \
                  return true;                                                                  \
                }                                                                               \
                *expected = as_##T(seen);                                                       \
                return false;                                                                   \
              })

// Only a store costs more in the strongest order, so only it looks at the order asked for.
#define STORE(Bits, space, bits, order)                       \
  if (ORDER_##space == __ATOMIC_RELAXED) {                    \
    __atomic_store_n((space Bits*)p, bits, __ATOMIC_RELAXED); \
  } else if (order != memory_order_seq_cst) {                 \
    __atomic_store_n((space Bits*)p, bits, __ATOMIC_RELEASE); \
  } else {                                                    \
    __atomic_store_n((space Bits*)p, bits, __ATOMIC_SEQ_CST); \
  }

#define ACCESSES(T, Bits, space)                                                         \
  BUILTIN void atomic_init(ATOMIC(T, space), T value) { *(space T*)p = value; }          \
  BUILTIN void atomic_store_explicit(ATOMIC(T, space), T value, memory_order order) {    \
    STORE(Bits, space, as_##Bits(value), order);                                         \
  }                                                                                      \
  BUILTIN void atomic_store_explicit(ATOMIC(T, space), T value, memory_order order,      \
                                     memory_scope scope) {                               \
    atomic_store_explicit(p, value, order);                                              \
  }                                                                                      \
  BUILTIN void atomic_store(ATOMIC(T, space), T value) {                                 \
    atomic_store_explicit(p, value, memory_order_seq_cst);                               \
  }                                                                                      \
  ORDERED(T, atomic_load, (ATOMIC(T, space)),                                            \
          { return as_##T(__atomic_load_n((space Bits*)p, ORDER_##space)); })            \
  ORDERED(T, atomic_exchange, (ATOMIC(T, space), T value), {                             \
    return as_##T(__atomic_exchange_n((space Bits*)p, as_##Bits(value), ORDER_##space)); \
  })                                                                                     \
  EACH_SPACE(COMPARE_EXCHANGE, strong, T, Bits, space)                                   \
  EACH_SPACE(COMPARE_EXCHANGE, weak, T, Bits, space)
#define INTEGER_ACCESSES(T, space) ACCESSES(T, T, space)

#define ATOMICS(space)                                                           \
  PLAIN_ATOMICS(int, atomic_, space)                                             \
  PLAIN_ATOMICS(uint, atomic_, space)                                            \
  EACH_INTEGER(PLAIN_ATOMICS, atom_, space)                                      \
  BUILTIN float atomic_xchg(volatile space float* p, float value) {              \
    return as_float(atomic_xchg((volatile space uint*)p, as_uint(value)));       \
  }                                                                              \
  EACH_INTEGER(INTEGER_ACCESSES, space)                                          \
  ACCESSES(float, uint, space)                                                   \
  ACCESSES(double, ulong, space)                                                 \
  EACH_INTEGER(FETCHES, space)                                                   \
  FETCH(add, ulong, ptrdiff_t, space)                                            \
  FETCH(sub, ulong, ptrdiff_t, space)                                            \
  ORDERED(bool, atomic_flag_test_and_set, (ATOMIC(flag, space)),                 \
          { return __atomic_exchange_n((space int*)p, 1, ORDER_##space) != 0; }) \
  ORDERED(void, atomic_flag_clear, (ATOMIC(flag, space)),                        \
          { __atomic_store_n((space int*)p, 0, ORDER_##space); })

ATOMICS(global)
ATOMICS(local)
ATOMICS(private)
